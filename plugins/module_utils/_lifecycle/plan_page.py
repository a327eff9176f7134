"""What a run changes, as a Markdown page for a change request."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence


def _block(text: str, language: str) -> str:
    """Its fence is longer than any run of backticks within, so a user's text stays text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}\n"


def _unified(diff: Mapping[str, str]) -> str:
    before, after = (diff[side].splitlines() for side in ("before", "after"))
    return "\n".join(difflib.unified_diff(before, after, diff["before_header"], diff["after_header"], lineterm=""))


def render(title: str, changes: Sequence[str], failures: Sequence[str], diffs: Iterable[Mapping[str, str]]) -> str:
    parts = [f"# {title}\n"]
    if failures:
        parts += ["The run failed, so this page may lack some changes.\n", _block("\n".join(failures), "text")]
    parts += ["## What changes\n", _block("\n".join(changes), "text") if changes else "Nothing.\n"]
    shown = [_block(text, "diff") for text in map(_unified, diffs) if text]
    return "\n".join([*parts, *(["## The diffs\n"] if shown else ()), *shown])
