"""Puts the short list of what changes ahead of the diffs.

In check mode, our playbooks hold every diff back until their summary, so that one list can come before them all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..module_utils._core.run import ROLES
from . import _scratch

Result = Mapping[str, Any]


def _prepared(title: str, lines: Sequence[str]) -> dict[str, str]:
    return {"prepared": "".join(f"{line}\n" for line in [title, *lines])}


def ahead_of_diff(result: Result) -> dict[str, Any]:
    listed = [_prepared("What changes:", [f"  {line}" for line in result["review"]])] if result["review"] else []
    return {**result, "diff": [*listed, *result.get("diff", ())] if result["changed"] else []}


def held_back(result: Result, role: str, host: str, is_about_host: bool) -> dict[str, Any]:
    shown = {key: result.get(key) for key in ("changed", "review", "diff")}
    _scratch.append("review", {"role": role, "host": host, "node": host if is_about_host else "", **shown})
    return {**result, "diff": []}


def gathered(clusters: Mapping[str, Collection[str]]) -> list[dict[str, str]]:
    """All that was held back, as one diff. `clusters` has each one's hosts, by its name."""
    entries = sorted(_scratch.entries("review"), key=lambda entry: (ROLES.index(entry["role"]), entry["node"]))
    lists, diffs = [], []
    for name, hosts in clusters.items():
        own = [entry for entry in entries if entry["host"] in hosts]
        changed = dict.fromkeys(entry["role"] for entry in own if entry["changed"])
        if lines := [line for role in changed for line in _of_role(role, own)]:
            lists.append(_prepared(f"What changes on {name}:", lines))
        diffs += [diff for entry in own for diff in entry["diff"] or ()]
    return [*lists, *diffs]


def _of_role(role: str, entries: Sequence[Result]) -> list[str]:
    nodes: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for line in entry["review"] if entry["role"] == role else ():
            nodes[line] += filter(None, [entry["node"]])
    return [f"  {role}", *(f"    {line}{' on ' if own else ''}{', '.join(own)}" for line, own in nodes.items())]
