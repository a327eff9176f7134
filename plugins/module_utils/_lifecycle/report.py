"""The text that ends a playbook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._core import health

_COLUMNS = ("role", "subject", "hop", "state")
_LONGEST_LINE = 400
_SKIPPED = "skipped: "
NO_WINDOWS_HOST = "the run has no Windows host"


def summary(title: str, results: Mapping[str, Mapping[str, Any]], others: Sequence[str], check: bool) -> str:
    lines = [f"{title} (check mode: nothing was changed)" if check else title]
    for role, result in results.items():
        lines.append(f"  {role}")
        lines += [f"    {_shortened(line)}" for line in result["lines"]]
        if result.get("query"):
            lines.append(f"    try: {result['query']}")
    if others:
        lines.append(f"  Also applies here: {', '.join(others)}. Add with -e blindspot_roles={','.join(others)}")
    return "\n".join(lines)


def why_nothing_ran(results: Mapping[str, Mapping[str, Any]]) -> str | None:
    lines = [(role, line) for role, result in results.items() for line in result["lines"]]
    if not all(_SKIPPED in line for _role, line in lines):
        return None
    reasons = dict.fromkeys((role, line.partition(_SKIPPED)[2]) for role, line in lines)
    warning = " ".join(["Every role was skipped.", *(f"{role}: {reason}." for role, reason in reasons)])
    if any(reason == NO_WINDOWS_HOST for _role, reason in reasons):
        warning += " Put the nodes into the group windows, or name their group with -e blindspot_windows_hosts=GROUP."
    return warning


def problems_by_host(hops: Sequence[Mapping[str, str]], hosts: Sequence[str]) -> dict[str, str]:
    """What each host fails with. What is broken in the cluster counts for localhost, or without it for every host."""
    for_cluster = ["localhost"] if "localhost" in hosts else hosts
    if not hops:
        fix = "Run blindspot.openshift.install with -e blindspot_roles=all."
        return dict.fromkeys(for_cluster, f"Nothing of this collection is installed. {fix}")
    sentences: dict[str, list[str]] = {}
    for hop in hops:
        if hop["state"] == health.BROKEN:
            for host in [hop["host"]] if hop.get("host") in hosts else for_cluster:
                sentences.setdefault(host, []).append(
                    f"{hop['role']} on {hop['subject']} is broken at the hop {hop['hop']}: "
                    f"{hop['detail'].rstrip('.')}. {hop['fix']}"
                )
    return {host: " ".join(some[:3]) for host, some in sentences.items()}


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
