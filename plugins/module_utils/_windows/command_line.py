"""Edits a Windows command line, keeping the parts that are not ours as they were written."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Mapping
from typing import NamedTuple

_WORD = re.compile(r'(?:[^\s"]|"[^"]*")+')


def split_flags(command: str, names: Mapping[str, object]) -> tuple[list[str], dict[str, str]]:
    """The words of a command without the named flags, and those flags' values."""
    kept, values = [], {}
    words = iter(_WORD.findall(command))
    for word in words:
        name, equals, value = word.replace('"', "").partition("=")
        if name in names:
            values[name] = value if equals else next(words, "").replace('"', "")
        else:
            kept.append(word)
    return kept, values


class Flag(NamedTuple):
    name: str
    value: str
    text: str  # as written


def words_of(command: str) -> list[str]:
    """As the program gets them."""
    return [word.replace('"', "") for word in _WORD.findall(command)]


def parse(command: str) -> tuple[str, list[Flag]]:
    """What stands before the first flag, and the flags."""
    parts: list[list[str]] = [[]]
    for word in _WORD.findall(command):
        if word.lstrip('"').startswith("--"):
            parts.append([])
        parts[-1].append(word)
    flags = []
    for text in map(" ".join, parts[1:]):
        name, *value = re.split("[ =]", text.replace('"', ""), maxsplit=1)
        flags.append(Flag(name, "".join(value), text))
    return " ".join(parts[0]), flags


def with_flags(command: str, flags: Mapping[str, str | None]) -> str:
    """Set flags, or remove those whose value is None. A command that already agrees is returned as it is."""
    kept, present = split_flags(command, flags)
    wanted = {name: value for name, value in flags.items() if value is not None}
    if present == wanted:
        return command
    return " ".join([*kept, *(f"{name} {subprocess.list2cmdline([value])}" for name, value in wanted.items())])


def msi_properties(properties: Mapping[str, str]) -> str:
    """Arguments for msiexec, which wants the value alone in quotes, with its own quotes doubled."""
    return " ".join('{}="{}"'.format(name, value.replace('"', '""')) for name, value in properties.items() if value)
