"""Our settings in the `config.yaml` of the two monitoring ConfigMaps, which others edit too.

Each function takes the text, or None where it is missing. An undo record is JSON: it says how much of the path to
our setting existed, and how an empty or false value there was spelled. It holds nothing else of the text.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Optional

from .._core.errors import InputError
from .yaml_editor import Editor, Path

CLUSTER_CONFIG = "config.yaml in the ConfigMap openshift-monitoring/cluster-monitoring-config"
USER_WORKLOAD_CONFIG = "config.yaml in the ConfigMap openshift-user-workload-monitoring/user-workload-monitoring-config"
FORMAT = 1

Undo = Optional[Mapping[str, Any]]

TELEMETRY_WRITE = "blindspot-telemetry"  # the name of our remote write
EXEMPT = "namespacesWithoutLabelEnforcement"
_ENABLE = ("enableUserWorkload",)
_REMOTE_WRITE = ("prometheus", "remoteWrite")
_SWITCH = re.compile(r"""\s*(["']?)(true|false|yes|no|on|off|y|n|0|1|null|~|)\1""", re.IGNORECASE)


@dataclass(frozen=True)
class Edit:
    text: str
    undo: Undo  # to store, before the text is written, in place of the record that was passed in


def user_workload_switch(text: str | None) -> bool | None:
    """None where the text does not say."""
    value = _lookup(Editor(CLUSTER_CONFIG, text or ""), _ENABLE)
    return None if value is None else value is True


def user_workload_enabled(text: str | None) -> bool:
    return bool(user_workload_switch(text))


def telemetry_enabled(text: str | None) -> bool:
    """False where the cluster's configuration opts out."""
    return _lookup(Editor(CLUSTER_CONFIG, text or ""), ("telemeterClient", "enabled")) is not False


def enable_user_workload(text: str | None, undo: Undo = None) -> Edit:
    """Where it is already on, nothing changes and no new record is made, so it stays on afterwards."""
    editor = Editor(CLUSTER_CONFIG, text or "")
    depth = _depth(editor, _ENABLE)
    if depth < len(_ENABLE):
        return _add(editor, _ENABLE, True, missing=text is None)
    if editor.get(_ENABLE) is True:
        return Edit(editor.text, undo)
    was = editor.source(_ENABLE)
    if not _SWITCH.fullmatch(was):
        raise InputError(f"{editor.name} must have true or false at line {editor.line(_ENABLE)}. Correct it.")
    editor.set_inline(_ENABLE, True)
    return Edit(editor.text, {"format": FORMAT, "depth": depth, "was": was})


def restore_user_workload(text: str | None, undo: Undo) -> str | None:
    """None means that the text was missing before and holds nothing now."""
    if text is None or undo is None:
        return text
    editor = Editor(CLUSTER_CONFIG, text)
    _check_format(undo)
    if _lookup(editor, _ENABLE) is not True:
        return text
    if undo["depth"] < len(_ENABLE):
        return _remove(editor, _ENABLE, undo)
    editor.set_source(_ENABLE, undo["was"])
    return editor.text


def remote_writes(text: str | None) -> list[dict[str, Any]]:
    """Everyone's entries. They may hold secrets."""
    return [entry for entry in _entries(Editor(USER_WORKLOAD_CONFIG, text or "")) if isinstance(entry, dict)]


def set_remote_write(text: str | None, entry: Mapping[str, Any], undo: Undo = None) -> Edit:
    """Add the entry, or replace the one of its name."""
    editor = Editor(USER_WORKLOAD_CONFIG, text or "")
    index = _index(editor, entry["name"])
    if index is None:
        return _add(editor, _REMOTE_WRITE, [dict(entry)], missing=text is None)
    if editor.get([*_REMOTE_WRITE, index]) != entry:
        editor.replace_item(_REMOTE_WRITE, index, dict(entry))
    return Edit(editor.text, undo)


def remove_remote_write(text: str | None, name: str, undo: Undo = None) -> str | None:
    """None means that the text was missing before and holds nothing now. Without a record, the parents stay."""
    if text is None:
        return None
    editor = Editor(USER_WORKLOAD_CONFIG, text)
    undo = undo or {"format": FORMAT, "depth": len(_REMOTE_WRITE)}
    _check_format(undo)
    index = _index(editor, name)
    return text if index is None else _remove(editor, [*_REMOTE_WRITE, index], undo)


def allows_exemptions(text: str | None) -> bool:
    path = ("userWorkload", "rulesWithoutLabelEnforcementAllowed")
    return _lookup(Editor(CLUSTER_CONFIG, text or ""), path) is not False


def exempts(text: str | None, namespace: str) -> bool:
    return namespace in _entries(Editor(USER_WORKLOAD_CONFIG, text or ""), (EXEMPT,))


def exempt(text: str | None, namespace: str, undo: Undo = None) -> Edit:
    """Lets that namespace's rules read every series."""
    editor = Editor(USER_WORKLOAD_CONFIG, text or "")
    if exempts(text, namespace):
        return Edit(editor.text, undo)
    return _add(editor, (EXEMPT,), [namespace], missing=text is None)


def end_exemption(text: str, namespace: str, undo: Mapping[str, Any]) -> str | None:
    """None means that the text was missing before and holds nothing now."""
    editor = Editor(USER_WORKLOAD_CONFIG, text)
    _check_format(undo)
    listed = _entries(editor, (EXEMPT,))
    return _remove(editor, [EXEMPT, listed.index(namespace)], undo) if namespace in listed else text


def _check_format(undo: Mapping[str, Any]) -> None:
    if undo.get("format") != FORMAT:
        raise InputError("The monitoring configuration was changed by a newer release. Use that release to undo it.")


def _depth(editor: Editor, path: Path) -> int:
    """How many keys of the path exist."""
    for depth, key in enumerate(path):
        parent = editor.get(path[:depth])
        if parent is not None and not isinstance(parent, dict):
            raise InputError(f"{editor.name} must have a mapping at line {editor.line(path[:depth])}. Correct it.")
        if key not in (parent or {}):
            return depth
    return len(path)


def _lookup(editor: Editor, path: Path) -> Any:
    return editor.get(path) if _depth(editor, path) == len(path) else None


def _entries(editor: Editor, path: Path = _REMOTE_WRITE) -> list[Any]:
    entries = _lookup(editor, path)
    if entries is not None and not isinstance(entries, list):
        raise InputError(f"{editor.name} must have a list at line {editor.line(path)}. Correct it.")
    return entries or []


def _index(editor: Editor, name: str) -> int | None:
    entries = enumerate(_entries(editor))
    found = [index for index, entry in entries if isinstance(entry, dict) and entry.get("name") == name]
    if len(found) > 1:
        line = editor.line([*_REMOTE_WRITE, found[1]])
        raise InputError(f"{editor.name} repeats the remote write {name} at line {line}. Keep one.")
    return found[0] if found else None


def _add(editor: Editor, path: Path, value: Any, missing: bool) -> Edit:
    depth = _depth(editor, path)
    undo: dict[str, Any] = {"format": FORMAT, "depth": depth}
    if missing:
        undo["missing"] = True
    if editor.get(path[:depth]) is None:
        undo["was"] = editor.source(path[:depth])
    for key in reversed(path[depth:]):
        value = {key: value}
    editor.add(path[:depth], value)
    return Edit(editor.text, undo)


def _remove(editor: Editor, path: Path, undo: Mapping[str, Any]) -> str | None:
    # The parents that we made go too, unless others have put something into them.
    while len(path) - 1 > undo["depth"] and len(editor.get(path[:-1])) == 1:
        path = path[:-1]
    parent = path[:-1]
    was_flow = editor.is_flow(parent)
    editor.remove(path)
    if len(parent) == undo["depth"] and "was" in undo and not editor.get(parent) and (parent or was_flow):
        editor.set_source(parent, undo["was"])
    return None if undo.get("missing") and not editor.text.strip() else editor.text
