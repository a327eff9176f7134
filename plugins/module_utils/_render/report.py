"""The text that ends a playbook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._model import health

_COLUMNS = ("role", "subject", "hop", "state")
_LONGEST_LINE = 400


def summary(
    operation: str, release: str, results: Mapping[str, Mapping[str, Any]], others: Sequence[str], check: bool
) -> str:
    lines = [f"blindspot.openshift {release}: {operation}" + " (check mode: nothing was changed)" * check]
    for role, result in results.items():
        lines.append(f"  {role}")
        lines += [f"    {_shortened(line)}" for line in result["lines"]]
        if result.get("query"):
            lines.append(f"    try: {result['query']}")
    if others:
        lines.append(f"  Also applies here: {', '.join(others)}. Add with -e blindspot_roles={','.join(others)}")
    return "\n".join(lines)


def _shortened(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    shown = line[:_LONGEST_LINE].rpartition(", ")[0] or line[:_LONGEST_LINE]
    return f"{shown} and {line[len(shown) :].count(', ')} more"


def table(installed: Mapping[str, Mapping[str, str]], hops: Sequence[Mapping[str, str]]) -> str:
    lines = [
        f"{role}: {', '.join(f'{what} {version}' for what, version in versions.items()) or 'not installed'}"
        for role, versions in installed.items()
    ]
    rows = [[*(column.upper() for column in _COLUMNS), "DETAIL AND FIX"]]
    for hop in hops:
        detail = f"{hop['detail'].rstrip('.')}. Fix: {hop['fix']}" if hop["state"] != health.OK else hop["detail"]
        rows.append([*(hop[column] for column in _COLUMNS), detail])
    widths = [max(len(row[number]) for row in rows) for number in range(len(_COLUMNS))]
    aligned = ["  ".join([*map(str.ljust, row, widths), row[-1]]).rstrip() for row in rows]
    return "\n".join([*map(_shortened, lines), "", *aligned] if hops else lines)
