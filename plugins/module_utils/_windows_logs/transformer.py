"""Reads an admin's entries for record_transformer, and makes the sections that the plugin gets."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._core import inputs
from .._core.errors import InputError
from .._core.objects import Object
from . import readers

SOURCES = ("kubelet", "node", "pods", "events", "extra_files")
# fluentd/records/blindspot_transformer.rb gives the plugin these, and moves the kubelet's names to their place.
PLACEHOLDERS = ("message", "level", "hostname", "log_type", "log_source", "file")
_KUBELET = {"SYSLOG_IDENTIFIER": "kubelet", "SYSTEMD_UNIT": "kubelet.service"}
_ROUTING = ("log_type", "log_source", "hostname", "kubernetes", "openshift", "level", "timestamp", "viaq_msg_id")
_WRITTEN_LATER = ("structured", "docker", "pipeline_metadata", *_KUBELET)
_OBJECTS = ("systemd", "w3c", "windows_event")
_HOSTNAME = "${hostname}"  # the plugin's own would be the machine's name, which may differ from the Node's
_EXPANDED = re.compile(r"\$\{[^}]+\}|__[A-Z_]+__")
_MOST = 100


class Section(NamedTuple):
    source: str
    record: Mapping[str, str]
    remove_keys: Sequence[str] = ()


def _placeholder(field: str) -> str:
    return f'${{record["{field}"]}}'


def _field(name: str, value: Any) -> str:
    field = inputs.text(name, value)
    if re.split(r"[.\[]", field.lstrip("$.@"))[0] in _ROUTING:
        raise InputError(f"{name} names {field:.100}, on which routing or access rules depend. Take it out.")
    if field in _WRITTEN_LATER:
        raise InputError(f"{name} names {field}, which the role itself writes. Take it out, or use a prune filter.")
    if not re.fullmatch(r"[A-Za-z][\w-]{0,99}", field, re.A) or _EXPANDED.search(field):
        raise InputError(
            f"{name} names {field!r:.100}. A field at the top of the record starts with a letter, and has letters, "
            "digits, dashes and single underscores."
        )
    return field


def _is_json(text: str) -> bool:
    """Ruby also takes comments, and tries only what starts with a bracket."""
    try:
        return text.startswith(("{", "[")) and json.loads(re.sub(r"/\*.*?\*/", "", text)) is not None
    except (ValueError, RecursionError):
        return False


def _text(name: str, value: Any) -> str:
    if isinstance(value, (Mapping, list)) or _is_json(text := "" if value == "" else inputs.literal(name, value)):
        raise InputError(f"{name} is a JSON object or array, and only text can be set. Give each part its own field.")
    if text.strip():
        readers.line(name, f".{text}.")
    allowed = [_HOSTNAME, *map(_placeholder, PLACEHOLDERS)]
    if wrong := [one for one in _EXPANDED.findall(text) if one not in allowed]:
        raise InputError(
            f"{name} holds {wrong[0]:.100}, which the plugin would alter. It may hold {', '.join(allowed)}."
        )
    return text


def _record(name: str, value: Any) -> dict[str, str]:
    fields = {_field(name, key): text for key, text in inputs.mapping(name, value).items()}
    if taken := [field for field in _OBJECTS if field in fields]:
        raise InputError(f"{name} sets {taken[0]}, which holds other fields. Choose another name.")
    return {field: _text(f"{name}.{field}", text) for field, text in fields.items()}


def _entry(name: str, value: Any) -> Object:
    known: dict[str, inputs.Reader[Any]] = {
        "record": _record,
        "remove_keys": inputs.list_of(_field),
        "sources": inputs.list_of(inputs.choice(*SOURCES)),
    }
    entry = inputs.read_all(f"{name}.", inputs.mapping(name, value), known)
    if not (entry.get("record") or entry.get("remove_keys")):
        raise InputError(f"An entry of {name} has neither record nor remove_keys. Add one of them.")
    if "message" in entry.get("remove_keys", ()):
        raise InputError(f"{name}.remove_keys names message, without which no store takes a record. Take it out.")
    return entry


def read(name: str, value: Any) -> list[Object]:
    entries = [value] if isinstance(value, Mapping) else value
    if not isinstance(entries, list) or len(entries) > _MOST:
        raise InputError(f"{name} must be a list of at most {_MOST} entries, each with record or remove_keys.")
    return [_entry(name, entry) for entry in entries]


def sections(entries: Sequence[Object]) -> Iterator[Section]:
    yield Section("kubelet", _KUBELET)
    for source in SOURCES:
        has_file = True  # the plugin would warn of each record that lacks it
        for entry in (one for one in entries if source in (one.get("sources") or SOURCES)):
            texts = {
                field: text.replace(_HOSTNAME, _placeholder("hostname"))
                for field, text in entry.get("record", {}).items()
            }
            gone = {field: text.replace(_placeholder("file"), "") for field, text in texts.items()}
            yield Section(source, texts if has_file else gone, entry.get("remove_keys", ()))
            has_file = (has_file or "file" in texts) and "file" not in entry.get("remove_keys", ())
