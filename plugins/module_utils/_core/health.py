"""The findings of `verify`: a signal's way from its source to its store, hop by hop."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

OK, WARNING, BROKEN = "ok", "warning", "broken"
RERUN = "<rerun>"  # in a fix, a place that `for_role` fills
BY_PLAYBOOK = "Run blindspot.openshift.{}, with the inventory and the variables that you install it with."


@dataclass(frozen=True)
class Hop:
    hop: str
    state: str
    detail: str = ""
    fix: str = ""
    is_final: bool = False  # no waiting would mend it

    @classmethod
    def of(cls, row: dict[str, Any]) -> Hop:
        return cls(row["hop"], row["state"], row["detail"], row["fix"])


def check(hop: str, problem: str | None, fix: str = RERUN, detail: str = "", state: str = BROKEN) -> Hop:
    """A hop that is in order unless there is a problem."""
    return Hop(hop, state, problem, fix) if problem else Hop(hop, OK, detail)


def follow(subject: str, hops: Iterable[Hop]) -> list[dict[str, Any]]:
    """Report rows up to the first broken hop. A generator is not resumed after it."""
    rows = []
    for hop in hops:
        rows.append({"subject": subject, **{key: value for key, value in asdict(hop).items() if value is not False}})
        if hop.state == BROKEN:
            break
    return rows


def for_role(role: str, row: dict[str, Any], rerun: str = BY_PLAYBOOK) -> dict[str, Any]:
    return {"role": role, **row, "fix": row["fix"].replace(RERUN, rerun.format(role))}


def sentence(row: dict[str, Any]) -> str:
    return f"{row['subject']}, hop {row['hop']}: {row['detail'].rstrip('.')}. {row['fix']}"


def is_broken(rows: Iterable[dict[str, Any]]) -> bool:
    return any(row["state"] == BROKEN for row in rows)
