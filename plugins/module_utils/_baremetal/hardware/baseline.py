"""The baseline as it is stored: all hosts' histories, spread over a fixed set of ConfigMaps.

The role makes the ConfigMaps and owns only their metadata, so no upgrade or rollback touches the data. Their
number and names, and `shard_of`, are part of the format.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import zlib
from collections.abc import Mapping

from ..._core.objects import KEY_PREFIX, Object, annotations_of, dig
from . import inventory
from .history import History

FORMAT = 1
SHARDS = tuple(f"baremetal-hw-baseline-{number:x}" for number in range(16))
LABEL = KEY_PREFIX + "hardware-baseline"
_WRITTEN = KEY_PREFIX + "written"  # tells a ConfigMap that was emptied from a new one
_KEY = "hosts.json.gz"


class UnreadableError(ValueError):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


def key_of(namespace: str, host: str) -> str:
    return f"{namespace}/{host}"


def shard_of(key: str) -> str:
    return SHARDS[hashlib.sha256(key.encode()).digest()[0] % len(SHARDS)]


def decode(item: Object | None) -> dict[str, str]:
    """Each host's history as text, by its key."""
    if item is None:
        raise UnreadableError("missing", "is missing")
    if not item.get("data") and not item.get("binaryData") and _WRITTEN not in annotations_of(item):
        return {}
    version = dig(item, "data", "format", default="")
    if version.isdecimal() and int(version) > FORMAT:
        raise UnreadableError("newer_format", f"has format {version}, and this release reads only up to {FORMAT}")
    try:
        if version != str(FORMAT):
            raise ValueError("no format version")
        hosts = json.loads(gzip.decompress(base64.b64decode(item["binaryData"][_KEY])))
        for entry in hosts.values():
            History(entry).validate()
        return {key: inventory.compact(entry) for key, entry in hosts.items()}
    except (AttributeError, EOFError, KeyError, OSError, TypeError, ValueError, zlib.error) as error:
        raise UnreadableError("damaged", f"is damaged ({type(error).__name__}: {str(error)[:80]})") from None


def patch(hosts: Mapping[str, str], resource_version: str) -> Object:
    """The merge patch that stores these histories, unless someone else has written since."""
    text = "{" + ",".join(f"{json.dumps(key)}:{hosts[key]}" for key in sorted(hosts)) + "}"
    return {
        "metadata": {"resourceVersion": resource_version, "annotations": {_WRITTEN: "true"}},
        "data": {"format": str(FORMAT)},
        "binaryData": {_KEY: base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()},
    }


def copy_of(item: Object) -> Object:
    """The merge patch that gives another ConfigMap this one's content, readable or not."""
    return {
        "metadata": {"annotations": {_WRITTEN: annotations_of(item).get(_WRITTEN)}},
        **{section: item.get(section) for section in ("data", "binaryData")},
    }
