"""Reads a ClusterLogForwarder's spec, and remembers what nobody has asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from ..._core import inputs
from ..._core.errors import InputError

T = TypeVar("T")


class UnsupportedError(Exception):
    """Valid for a Linux node, but we cannot do the same. The text completes "It is left out, because ..."."""


class Part:
    """One mapping of the spec. `where` names it in errors."""

    def __init__(self, where: str, value: Any) -> None:
        self.where = where
        self.values = {key: part for key, part in inputs.mapping(where, value or {}).items() if part is not None}
        self._asked: set[str] = set()
        self._children: dict[str, list[Part]] = {}

    def get(self, key: str, read: inputs.Reader[T]) -> T | None:
        self._asked.add(key)
        return read(f"{self.where}.{key}", self.values[key]) if self.values.get(key, "") != "" else None

    def need(self, key: str, read: inputs.Reader[T]) -> T:
        value = self.get(key, read)
        if value is None:
            raise InputError(f"{self.where} has no {key}. Add it.")
        return value

    def all(self, key: str, read: inputs.Reader[T]) -> list[T]:
        return self.get(key, inputs.list_of(read)) or []

    def part(self, key: str) -> Part:
        if key not in self._children:
            self._children[key] = [Part(f"{self.where}.{key}", self.get(key, inputs.mapping))]
        return self._children[key][0]

    def parts(self, key: str) -> list[Part]:
        if key not in self._children:
            items = self.get(key, _sequence) or []
            self._children[key] = [
                Part(f"{self.where}.{key}[{item.get('name', index) if isinstance(item, dict) else index}]", item)
                for index, item in enumerate(items)
            ]
        return self._children[key]

    def named(self, key: str) -> dict[str, Part]:
        found: dict[str, Part] = {}
        for part in self.parts(key):
            if found.setdefault(part.need("name", name), part) is not part:
                raise InputError(f"{part.where} stands twice. Give each its own name.")
        return found

    def ignore(self, *keys: str) -> None:
        self._asked.update(keys)

    def unread(self, deep: bool = True) -> Iterator[str]:
        yield from (f"{self.where}.{key}" for key in self.values if key not in self._asked)
        for children in self._children.values() if deep else ():
            for child in children:
                yield from child.unread()

    def require_all_read(self) -> None:
        """For the parts that decide what is sent: an unknown key may be meant to keep something back."""
        if unknown := list(self.unread()):
            raise UnsupportedError(f"{', '.join(unknown)} is not known")


def _sequence(where: str, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{where} must be a list. Start each entry with a dash.")
    return value


def name(where: str, value: Any) -> str:
    word = inputs.text(where, value)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", word):
        raise InputError(f"{where} is {word[:100]!r}. Use up to 100 lower-case letters, digits and dashes.")
    return word


def texts(where: str, value: Any) -> dict[str, str]:
    return {
        str(key): inputs.literal(f"{where}.{key!s:.100}", text) for key, text in inputs.mapping(where, value).items()
    }


def rate_limit(part: Part, key: str) -> int | None:
    """In records a second."""
    return part.part(key).get("maxRecordsPerSecond", inputs.integer(0, 2**53)) or None
