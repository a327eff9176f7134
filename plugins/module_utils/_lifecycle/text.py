"""Lines for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 120
WIDTH_IN_JSON = 140  # with the indent and the quotes of Ansible's own output, that stays within 160
_NAMED = 8


def wrapped(line: str, hang: int | None = None, width: int = WIDTH) -> list[str]:
    """Further lines start at `hang`, or a little deeper than the first. No word is split, so each can be copied."""
    indent = " " * (len(line) - len(line.lstrip()) + 2 if hang is None else hang)
    if len(line) <= width and "\n" not in line:
        return [line]
    return textwrap.wrap(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def fitted(lines: Iterable[str], width: int = WIDTH) -> list[str]:
    return [part for line in lines for part in wrapped(line, width=width)]


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
