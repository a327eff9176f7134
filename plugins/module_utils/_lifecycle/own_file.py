"""Merges our keys into the user's own file for a shared ConfigMap, and leaves every other byte alone."""

from __future__ import annotations

import copy
import re
import stat
from pathlib import Path
from typing import Any, Callable

from .._core.errors import InputError
from .._core.objects import Object, Ref, dig
from .._kube.manifests import manifest
from .._kube.yaml_editor import Editor
from . import bare_text, files

Change = Callable[[Object], "Object | None"]
_DOCUMENT_START = re.compile(r"(?m)^(?=---(?:\s|$))")


def read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def write(path: Path, text: str) -> None:
    files.replace(path.resolve(), text.encode(), stat.S_IMODE(path.stat().st_mode))


def merged(name: str, text: str, ref: Ref, key: str, change: Change, in_cluster: str = "") -> str:
    """`text` has the ConfigMap among its manifests, or is the content of its `key` alone, as `in_cluster` is."""
    documents = _DOCUMENT_START.split(text)
    editors, lines = [], 0
    for document in documents:
        editors.append(Editor(f"{name}, in the document at line {lines + 1}," if lines else name, document))
        lines += document.count("\n")
    manifests = [editor for editor in editors if any(dig(editor.get([]), key) for key in ("kind", "metadata"))]
    if not manifests:
        bare_text.require(name, text, ref, key, in_cluster)
        bare = manifest("v1", "ConfigMap", ref.name, ref.namespace, data={key: text})
        return str(dig(_changed(name, bare, change), "data", key, default=""))
    found = [editor for editor in manifests if _is(ref, editor.get([]))]
    if len(found) != 1:
        raise InputError(f"{name} must have {ref} once, but has it {len(found)} times. Correct blindspot_render_merge.")
    _merge(found[0], key, change)
    return "".join(editor.text for editor in editors)


def _is(ref: Ref, item: Any) -> bool:
    namespace = dig(item, "metadata", "namespace", default=ref.namespace)  # a kustomization may add it
    return (item.get("kind"), namespace, dig(item, "metadata", "name")) == (ref.kind.name, ref.namespace, ref.name)


def _changed(name: str, item: Object, change: Change) -> Object | None:
    try:
        return change(copy.deepcopy(item))
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None


def _merge(editor: Editor, key: str, change: Change) -> None:
    item = editor.get([])
    data = item.get("data") or {}
    if not isinstance(data, dict) or not isinstance(data.get(key) or "", str):
        raise InputError(f"{editor.name} must have text under data.{key}. Write `{key}: |` before its lines.")
    text = dig(_changed(editor.name, {**item, "data": data}, change), "data", key)
    if text == data.get(key):
        return
    if text is None:
        editor.remove(["data", key])
        return
    if "data" not in item:
        editor.add([], {"data": {key: ""}})
    elif key not in data:
        editor.add(["data"], {key: ""})
    editor.set_lines(["data", key], text)
