"""The lines that end a playbook, for one cluster."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from .._core import health
from . import text

_COLUMNS = ("role", "subject", "hop", "state")
_LONGEST_LINE = 400
NO_WINDOWS_HOST = "the run has no Windows host"
# A role's `lines`, a `query` to try, and why it was `skipped` if it was. `nodes` has each host's line again.
Summary = Mapping[str, Any]


def skipped(reason: str) -> Summary:
    return {"lines": [], "query": "", "skipped": reason}


def done(line: str) -> Summary:
    return {"lines": [line], "query": "", "skipped": ""}


def of_changes(changes: Sequence[str], foreign: Sequence[str]) -> list[str]:
    """A long line is cut short, so each change of what is not ours has a line of its own."""
    own = ", ".join(change for change in changes if change not in foreign)
    return [own or ("our objects are unchanged" if foreign else "unchanged"), *(f"not ours: {one}" for one in foreign)]


def merged(parts: Sequence[Summary]) -> Summary:
    """One role's summary from those of its batches."""
    return {
        "lines": list(dict.fromkeys(line for part in parts for line in part["lines"])),
        "nodes": {host: line for part in parts for host, line in part.get("nodes", {}).items()},
        "query": max(part["query"] for part in parts),
        "skipped": parts[0]["skipped"] if all(part["skipped"] for part in parts) else "",
    }


def _nothing(own: Summary) -> str:
    return f"skipped: {own['skipped']}" if own["skipped"] else "unchanged"


def _gathered(own: Summary) -> list[str]:
    """Nodes that have the same line share it."""
    hosts = defaultdict(list)
    for host, line in own.get("nodes", {}).items():
        hosts[line].append(host)
    shared = {f"{host}: {line}": f"{text.some_of(names)}: {line}" for line, names in hosts.items() for host in names}
    return list(dict.fromkeys(shared.get(line, line) for line in own["lines"]))


def summary(by_role: Mapping[str, Summary], others: Sequence[str]) -> list[str]:
    lines = []
    for role, own in by_role.items():
        lines += [f"  {role}", *(f"    {_shortened(line)}" for line in _gathered(own) or [_nothing(own)])]
        if own["query"]:
            lines.append(f"    try: {own['query']}")
    if others:
        lines.append(f"  Also applies here: {', '.join(others)}. Add with -e blindspot_roles={','.join(others)}")
    return lines


def why_nothing_ran(by_role: Mapping[str, Summary]) -> str | None:
    reasons = {role: own["skipped"] for role, own in by_role.items()}
    if not all(reasons.values()):
        return None
    sentences = [f"{role}: {reason}." for role, reason in reasons.items()]
    if not reasons:
        sentences.append("blindspot_roles and the tags have no role in common.")
    if NO_WINDOWS_HOST in reasons.values():
        sentences.append(
            "Put the nodes into the group windows, or name their group with -e blindspot_windows_hosts=GROUP."
        )
    return " ".join(["Every role was skipped.", *sentences])


def problem(hops: Sequence[Mapping[str, str]]) -> str:
    """What to fail with; empty if no hop is broken."""
    return " ".join(
        [
            f"{hop['role']} on {hop['subject']} is broken at the hop {hop['hop']}: "
            f"{hop['detail'].rstrip('.')}. {hop['fix']}"
            for hop in hops
            if hop["state"] == health.BROKEN
        ][:3]
    )


def problems_by_host(
    hops: Sequence[Mapping[str, str]], hosts: Sequence[str], cluster_host: str | None
) -> dict[str, str]:
    """What each host fails with. A fault in the cluster counts for its host, or without one for every host."""
    for_cluster = [cluster_host] if cluster_host else hosts
    if not hops:
        fix = "Run blindspot.openshift.install with -e blindspot_roles=all."
        return dict.fromkeys(for_cluster, f"Nothing of this collection is installed. {fix}")
    by_host: dict[str, list[Mapping[str, str]]] = {}
    for hop in hops:
        if hop["state"] == health.BROKEN:
            for host in [hop["host"]] if hop.get("host") in hosts else for_cluster:
                by_host.setdefault(host, []).append(hop)
    return {host: problem(own) for host, own in by_host.items()}


def _shortened(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    shown = line[:_LONGEST_LINE].rpartition(", ")[0] or line[:_LONGEST_LINE]
    return f"{shown} and {line[len(shown) :].count(', ')} more"


def problems_only(hops: Sequence[Mapping[str, str]]) -> list[str]:
    found = [hop for hop in hops if hop["state"] != health.OK]
    return [*table({}, found), f"{len(hops) - len(found)} of {len(hops)} findings are in order."]


def table(installed: Mapping[str, Mapping[str, str]], hops: Sequence[Mapping[str, str]]) -> list[str]:
    lines = [
        _shortened(f"{role}: {', '.join(f'{what} {version}' for what, version in versions.items()) or 'not installed'}")
        for role, versions in installed.items()
    ]
    alike: dict[object, list[Mapping[str, str]]] = defaultdict(list)
    for number, hop in enumerate(hops):
        problem = tuple(hop[key] for key in ("role", "hop", "state", "detail", "fix"))
        alike[number if hop["state"] == health.OK else problem].append(hop)
    rows = [[*(column.upper() for column in _COLUMNS), "DETAIL AND FIX"]]
    rows += [[*(first[column] for column in _COLUMNS), _detail(first, others)] for first, *others in alike.values()]
    widths = [max(len(row[number]) for row in rows) for number in range(len(_COLUMNS))]
    aligned = ["  ".join([*map(str.ljust, row, widths), row[-1]]).rstrip() for row in rows]
    hang = min(sum(widths) + 2 * len(widths), text.WIDTH // 2)
    return [*lines, "", *(part for row in aligned for part in text.wrapped(row, hang))] if hops else lines


def _detail(hop: Mapping[str, str], alike: Sequence[Mapping[str, str]]) -> str:
    if hop["state"] == health.OK:
        return hop["detail"]
    also = f" The same holds for {', '.join(one['subject'] for one in alike)}." if alike else ""
    return f"{hop['detail'].rstrip('.')}.{also} Fix: {hop['fix']}"


def verdict(clusters: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    """The worst state, and a sentence for it."""
    if not clusters or not all(cluster["ok"] for cluster in clusters):
        return health.BROKEN, "Some data does not arrive"
    if any(hop["state"] == health.WARNING for cluster in clusters for hop in cluster["hops"]):
        return health.WARNING, "All data arrives, with warnings"
    return health.OK, "All data arrives"


def tally(clusters: Sequence[Mapping[str, Any]]) -> str:
    states = [hop["state"] for cluster in clusters for hop in cluster["hops"]]
    return f"Of {len(states)} checks, {states.count(health.BROKEN)} failed and {states.count(health.WARNING)} warned."


def findings(clusters: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """What `verify` returns and writes. `cluster` and `installed` are filled in only for a run with one cluster."""
    only = clusters[0] if len(clusters) == 1 else None
    return {
        "ok": bool(clusters) and all(cluster["ok"] for cluster in clusters),
        "cluster": only and {"server": only["server"], "id": only["id"]},
        "installed": only["installed"] if only else {},
        "hops": [{**hop, "cluster": cluster["id"]} for cluster in clusters for hop in cluster["hops"]],
        "clusters": list(clusters),
    }
