"""What a playbook that changes things says at its end, for one cluster."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from .._core.roles import CLUSTER_ROLES, ROLES, WINDOWS_ROLES
from . import failures, report, review
from .itinerary import Failure, Note, Visit
from .selection import CLUSTERS_GROUP
from .text import some_of


def moves(operation: str, visit: Visit, notes: Sequence[Note]) -> list[str]:
    found = dict.fromkeys(move for note in notes for move in note.result.get("moves", ()))
    return [f"This {operation} moves, on {visit}:", *(f"  {move}" for move in found or ["nothing"])]


def by_role(operation: str, visit: Visit, notes: Sequence[Note], has_failed: bool) -> dict[str, report.Summary]:
    found = {}
    for role in visit.roles:
        if parts := [note.result["summary"] for note in notes if note.role == role and "summary" in note.result]:
            found[role] = report.merged(parts)
        elif has_failed:
            continue
        elif role in WINDOWS_ROLES and not visit.nodes:
            found[role] = report.skipped(report.NO_WINDOWS_HOST)
        elif role in CLUSTER_ROLES and not visit.hosts:
            found[role] = report.skipped(
                f"the run has neither localhost nor a host of {CLUSTERS_GROUP} for this cluster"
            )
        else:
            found[role] = report.skipped(f"{operation} has nothing to try for it")
    return found


def of_failures(failed: Sequence[Failure], held_back: Collection[str] = ()) -> list[str]:
    return [
        f"  failed: {some_of([failure.host for failure in failed])}",
        *(f"    {line}" for line in failures.by_cause(failed)),
        *([f"  left as they were, since an earlier batch has failed: {', '.join(held_back)}"] if held_back else []),
    ]


def _reviewed(notes: Sequence[Note]) -> list[Note]:
    return sorted((note for note in notes if "diff" in note.result), key=lambda one: (ROLES.index(one.role), one.node))


def what_changes(visit: Visit, notes: Sequence[Note]) -> list[str]:
    held = _reviewed(notes)
    changed = dict.fromkeys(note.role for note in held if note.result["changed"])
    lines = [f"  {line}" for role in changed for line in _of_role(role, held)]
    return [f"What changes on {visit}:", *lines] if lines else []


def diffs(notes: Sequence[Note]) -> list[dict[str, str]]:
    return [diff for note in _reviewed(notes) for diff in note.result["diff"]]


def _of_role(role: str, notes: Sequence[Note]) -> list[str]:
    nodes: dict[str, list[str]] = defaultdict(list)
    for note in notes:
        for line in note.result.get("review", ()) if note.role == role else ():
            nodes[line] += filter(None, [note.node])
    return [role, *(f"  {line}{review.on(own)}" for line, own in nodes.items())]
