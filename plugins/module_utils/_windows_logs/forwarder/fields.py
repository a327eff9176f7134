"""A forwarder's field paths and templates, parsed for fluentd/records/blindspot_fields.rb."""

from __future__ import annotations

import re
from typing import Any

from ..._core import inputs
from ..._core.errors import InputError
from .parts import UnsupportedError

_KEY = r'\.(?:[\w@]+|"[^"]+")'
_PATH = rf"(?:{_KEY})+"
_CHOICE = re.compile(rf'\{{({_PATH}(?:\s*\|\|\s*{_PATH})*)(?:\s*\|\|\s*"([^"]*)")?\}}')
_TIME = re.compile(r'\{@timestamp\|(?:(\w+)|strftime:"([^"]+)")\}')
_TIME_FORMATS = {
    **dict(zip(("year", "month", "day", "hour", "minute"), ("%Y", "%m", "%d", "%H", "%M"))),
    "date": "%Y-%m-%d",
    "datetime": "%Y-%m-%d_%H-%M-%S",
}
LABELS = (["kubernetes", "labels"], ["kubernetes", "namespace_labels"], ["openshift", "labels"])
_FROM_THE_FILE_NAME = ("namespace_name", "pod_name", "pod_id", "container_name", "container_iostream", "host")


def path(where: str, value: Any) -> list[str]:
    text = inputs.text(where, value)
    if not re.fullmatch(_PATH, text):
        raise InputError(f'{where} is {text[:100]!r}. Write a path such as .level or .kubernetes.labels."a/b".')
    return [key[1:].strip('"') for key in re.findall(_KEY, text)]


def stored(keys: list[str]) -> list[str]:
    """In a stored record, a label's key has underscores for its dots and slashes."""
    return [*keys[:2], *(re.sub(r"[./]", "_", key) for key in keys[2:])] if keys[:2] in LABELS else keys


def needs_api(keys: list[str]) -> bool:
    return keys[0] == "kubernetes" and not set(keys[1:2]) & set(_FROM_THE_FILE_NAME)


def template_needs_api(parts: list[Any]) -> bool:
    """A choice ends at the first field that every pod's record has."""
    choices = (part.get("paths", []) for part in parts if isinstance(part, dict))
    firsts = (next((keys for keys in paths if keys[0] in ("kubernetes", "log_type")), None) for paths in choices)
    return any(keys and needs_api(keys) for keys in firsts)


def template(where: str, value: Any) -> list[Any]:
    parts: list[Any] = []
    for index, piece in enumerate(re.split(r"(\{[^{}]*\})", inputs.text(where, value))):
        if not index % 2:
            parts += [piece] if piece else []
        elif choice := _CHOICE.fullmatch(piece):
            parts.append({"paths": [path(where, one) for one in re.findall(_PATH, choice[1])], "else": choice[2] or ""})
        elif (time := _TIME.fullmatch(piece)) and (time[2] or time[1] in _TIME_FORMATS):
            parts.append({"time": time[2] or _TIME_FORMATS[time[1]]})
        else:
            raise UnsupportedError(f'{where} has {piece[:100]}, which is not of the form {{.field||"fallback"}}')
    return parts
