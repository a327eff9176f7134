"""Reads the masks that an admin lists, for fluentd/records/blindspot_masks.rb."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._core import inputs
from .._core.errors import InputError
from .._prometheus import re2
from .forwarder import patterns
from .forwarder.parts import UnsupportedError

BUILT_IN = ("cards", "passwords")
_MOST, _STARS = 100, "***"


def _mask(name: str, value: Any) -> str | dict[str, str]:
    if not isinstance(value, Mapping):
        return inputs.choice(*BUILT_IN)(name, value)
    given = {"replacement": "" if value.get("replacement") == "" else _STARS}
    given.update(inputs.read_all(f"{name}.", value, {"pattern": inputs.literal, "replacement": inputs.literal}))
    if "pattern" not in given:
        raise InputError(f"An entry of {name} has no pattern. Add one, or write {' or '.join(BUILT_IN)}.")
    pattern = given["pattern"]
    _for_ruby(name, pattern)
    # Records that are sent again, and JSON, pass the masks twice.
    for text, what in (("", "empty text"), (given["replacement"], "its own replacement")):
        if re2.matches(f"(?s:.*)(?:{pattern})(?s:.*)", text):
            raise InputError(f"The pattern {pattern!r:.100} of {name} matches {what}. Change it so that it does not.")
    return given


def _for_ruby(name: str, pattern: str) -> str:
    try:
        return patterns.for_ruby(f"The pattern {pattern!r:.100} of {name}", pattern)
    except UnsupportedError as error:
        raise InputError(f"{str(error).rstrip('.')}. Write it in the syntax of RE2.") from None


def read(name: str, value: Any) -> list[Any]:
    found = inputs.list_of(_mask)(name, [value] if isinstance(value, Mapping) else value)
    if len(found) > _MOST:
        raise InputError(f"{name} has more than {_MOST} entries. Join patterns with |.")
    return found


def for_node(masks: Sequence[Any]) -> list[Any]:
    return [one if one in BUILT_IN else {**one, "pattern": _for_ruby("masks", one["pattern"])} for one in masks]
