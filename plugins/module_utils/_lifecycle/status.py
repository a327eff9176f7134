"""What is installed where, from the records alone."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from .._core import common
from .._core.objects import Object
from .._core.options import Table
from .._core.run import APPLIED, EXTERNAL
from .._kube.record import Record
from .feature import Feature

JSON_FORMAT = 1
_WAYS = {APPLIED: "the playbooks", EXTERNAL: "a GitOps tool"}


def changed_settings(table: Table, given: Mapping[str, Any]) -> Object:
    """Those that differ from their defaults, by their variables' names."""
    found = {}
    for name, value in sorted(given.items()):
        if name not in table.options:  # one for all roles, or one of a later release
            found[name if name.startswith(common.VARIABLES.prefix) else table.prefix + name] = value
        elif value != table.value({}, name):
            found[table.prefix + name] = value
    return found


def of_role(feature: Feature, record: Record) -> Object:
    alike = defaultdict(list)
    for name, node in sorted(feature.nodes(record.state).items()):
        alike[json.dumps(node, sort_keys=True)].append(name)
    return {
        "release": record.release,
        "stack": record.stack,
        "objects": EXTERNAL if record.is_external else APPLIED,
        "is_complete": feature.can_describe(record.state),
        "settings": changed_settings(feature.variables, record.state.get("given", {})),
        "nodes": [{"names": names, **json.loads(node)} for node, names in alike.items()],
    }


def _settings(settings: Mapping[str, Any], indent: str) -> Iterator[str]:
    for name, value in settings.items():
        yield f"{indent}{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


def lines(roles: Mapping[str, Object]) -> Iterator[str]:
    for role, found in roles.items():
        yield f"  {role}: release {found['release']}, stack {found['stack']}, applied by {_WAYS[found['objects']]}"
        yield from () if found["is_complete"] else ["    its installation was interrupted"]
        yield from _settings(found["settings"], "    ")
        for row in found["nodes"]:
            digest = f", SHA-256 {row['sha256']}" if row["sha256"] else ""
            yield f"    {', '.join(row['names'])}: {row['version'] or 'no finished installation'}{digest}"
            yield from (f"      output {one['name']}: {one['type']} at {one['url']}" for one in row["outputs"])
            yield from _settings(row["settings"], "      ")
    yield from () if roles else ["  Nothing of this collection is installed."]
