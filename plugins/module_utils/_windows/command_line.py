"""Edits a Windows command line, keeping the parts that are not ours as they were written."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Mapping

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


def flags_of(command: str) -> dict[str, str]:
    """Every flag, as written, by a form in which quotes and the equals sign do not count."""
    flags: list[list[str]] = []
    for word in _WORD.findall(command):
        if word.lstrip('"').startswith("--"):
            flags.append([word])
        elif flags:
            flags[-1].append(word)
    return {" ".join(words).replace('"', "").replace("=", " ", 1): " ".join(words) for words in flags}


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
