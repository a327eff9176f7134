"""What `--diff` shows: our part of each object, never a Secret's values."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .._core.objects import SECRET, Object, Ref, annotations_of, dig, digest_of
from .compare import DIGEST, covers, owned_fields
from .program_code import SOURCE

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_PODS = {"DaemonSet": ("spec", "template"), "Deployment": ("spec", "template"), "PrometheusAgent": ("spec",)}


def _our_part(live: Any, wanted: Any, owned: Object) -> Any:
    """`live` without the fields that we neither want nor own, such as the server's defaults."""
    if isinstance(live, Mapping) and (isinstance(wanted, Mapping) or owned):
        wanted = wanted or {}
        return {
            key: _our_part(value, wanted.get(key), owned.get(f"f:{key}", {}))
            for key, value in live.items()
            if key in wanted or f"f:{key}" in owned
        }
    if isinstance(live, list) and isinstance(wanted, list) and len(live) == len(wanted):
        elements = [fields for path, fields in owned.items() if path.startswith("k:")]
        if elements:
            any_element = {path: below for fields in elements for path, below in fields.items()}
            return [_our_part(one, other, any_element) for one, other in zip(live, wanted)]
    return live


def _text(item: Object | None, other: Object | None, label: str) -> str:
    if item is None:
        return ""
    item = json.loads(json.dumps(item))
    item["metadata"].get("annotations", {}).pop(DIGEST, None)
    if not item["metadata"].get("annotations"):
        item["metadata"].pop("annotations", None)
    if Ref.of(item).kind == SECRET:
        for key, value in item.get("data", {}).items():
            same = other is None or other.get("data", {}).get(key) == value
            item["data"][key] = "(hidden)" if same else f"(hidden, {label})"
    for key, value in item.get("binaryData", {}).items():
        item["binaryData"][key] = f"(binary, digest {digest_of(value)[:12]})"
    if SOURCE in annotations_of(item):
        code = {key: item["data"].pop(key) for key in list(item["data"]) if key != "config.json"}
        item["data"]["..."] = f"({len(code)} files, digest {digest_of(code)[:12]})"
    return str(yaml.dump(item, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper)))


def restarts(live: Object | None, wanted: Object | None) -> bool:
    """Whether applying `wanted` replaces a workload's pods."""
    if live is None or wanted is None or not (path := _PODS.get(wanted["kind"])):
        return False
    return not covers(dig(live, *path), dig(wanted, *path))


def of_texts(title: object, before: str, after: str) -> Object:
    return {"before_header": str(title), "after_header": str(title), "before": before, "after": after}


def of_objects(ref: Ref, live: Object | None, wanted: Object | None) -> Object:
    if live is not None:
        identity = {"apiVersion": "", "kind": "", "metadata": {"name": "", "namespace": ""}}
        live = _our_part(live, wanted or identity, owned_fields(live))
    return of_texts(ref, _text(live, wanted, "old"), _text(wanted, live, "new"))
