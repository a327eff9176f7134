"""Tells, without a write, whether applying an object would change it.

Two facts decide. A digest of what we last applied shows whether our wish has changed. The server's
field ownership shows whether someone else has: whoever edits or removes a field takes it from us.
That never compares values, so the server's defaults and normalised forms cannot look like a change.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._core.objects import KEY_PREFIX, MANAGER, Object, annotations_of, dig, digest_of

DIGEST = KEY_PREFIX + "digest"
_IDENTITY = ("apiVersion", "kind", "name", "namespace")  # nobody owns these


def with_metadata(item: Object, field: str, values: Mapping[str, str]) -> Object:
    metadata = item["metadata"]
    return {**item, "metadata": {**metadata, field: {**metadata.get(field, {}), **values}}}


def stamp(item: Object) -> Object:
    digest = digest_of(item)[:32]
    return with_metadata(item, "annotations", {DIGEST: digest})


def owned_fields(live: Object) -> Object:
    for entry in dig(live, "metadata", "managedFields", default=[]):
        if entry["manager"] == MANAGER and entry["operation"] == "Apply" and not entry.get("subresource"):
            return dict(entry.get("fieldsV1", {}))
    return {}


def is_current(live: Object, stamped: Object) -> bool:
    if annotations_of(live).get(DIGEST) != annotations_of(stamped)[DIGEST]:
        return False
    fields = _without_identity({**stamped, "metadata": _without_identity(stamped["metadata"])})
    owned = owned_fields(live)
    return bool(owned) and _owns(owned, fields, live)


def covers(live: Any, wanted: Any) -> bool:
    """Equal, but for the fields that the server adds."""
    if isinstance(wanted, Mapping):
        return isinstance(live, Mapping) and all(covers(live.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(live, list) and len(live) == len(wanted) and all(map(covers, live, wanted))
    return bool(live == wanted)


def _without_identity(fields: Object) -> Object:
    return {key: value for key, value in fields.items() if key not in _IDENTITY}


def _owns(owned: Object, wanted: Any, live: Any) -> bool:
    if not owned:
        # A scalar or an atomic value, unless others took every member: then what is there tells.
        return _contains(live, wanted)
    if isinstance(wanted, dict):
        return all(
            _owns(owned[f"f:{key}"], value, dig(live, key)) if f"f:{key}" in owned else value in ([], {})
            for key, value in wanted.items()
        )
    return all(_owns_element(owned, element, live or []) for element in wanted)


def _owns_element(owned: Object, element: Any, live: list[Any]) -> bool:
    for path, fields in owned.items():
        if path.startswith("v:") and json.loads(path[2:]) == element:
            return True
        if path.startswith("k:"):
            key = json.loads(path[2:])
            # The server adds defaulted parts of a key, such as a port's protocol.
            if all(element.get(name, value) == value for name, value in key.items()):
                twin = next((other for other in live if all(other.get(name) == key[name] for name in key)), None)
                return _owns(fields, element, twin)
    return False


def _contains(live: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict) and wanted:
        return isinstance(live, dict) and all(key in live or not value for key, value in wanted.items())
    return bool(live) or not wanted
