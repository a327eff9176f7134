"""Follows a feature's data from each source to its store: once, or until it flows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import Object
from .._kube.client import poll
from .._kube.reader import Facts
from . import stack_setup
from .feature import Context, Feature


def _rows(feature: Feature, context: Context, state: Object) -> list[Object]:
    now = Facts(context.facts.cluster)
    paths = chain(stack_setup.paths(feature.role, context, state, now), feature.paths(context, state, now))
    return [row for subject, hops in paths for row in health.follow(subject, _guarded(hops))]


def follow(feature: Feature, context: Context, state: Object) -> list[Object]:
    """A row for each hop, as the cluster is now."""
    return [health.for_role(feature.role, row, context.method.rerun) for row in _rows(feature, context, state)]


def foresee(feature: Feature, context: Context, state: Object, writes: bool) -> list[str]:
    """For check mode: the warnings that `wait` would end with, as far as the cluster can tell before the writes."""
    lasting = (row for row in _rows(feature, context, state) if not (writes and row["fix"] == health.RERUN))
    return _sentences([health.for_role(feature.role, row, context.method.rerun) for row in lasting], health.WARNING)


def wait(feature: Feature, context: Context) -> list[str]:
    """For the recorded state. Returns the warnings."""
    rows: list[Object] = []

    def has_ended() -> bool:
        rows[:] = follow(feature, context, dict(context.recorded)) if context.recorded_release else []
        return not health.is_broken(rows) or any(row.get("is_final") for row in rows)

    def waiting() -> str:
        late, subjects = [row for row in rows if row["state"] == health.BROKEN], {row["subject"] for row in rows}
        first = f". {late[0]['subject']}, hop {late[0]['hop']}: {late[0]['detail']}" if late else ""
        flowing = f"{len(subjects) - len(late)} of {len(subjects)} sources deliver"
        return f"waiting for the data of {feature.role}: {flowing}{first}"

    gave_up = not poll(waiting, has_ended, context.run.wait_timeout)
    if broken := " ".join(_sentences(rows, health.BROKEN)[:3]):
        waited = f"after {context.run.wait_timeout} s " if gave_up else ""
        raise ClusterError(f"Everything is applied, but {waited}no data flows. {broken}")
    return _sentences(rows, health.WARNING)


def _guarded(hops: Iterable[health.Hop]) -> Iterable[health.Hop]:
    try:
        yield from hops
    except ClusterError as error:
        yield health.check("access", str(error), "Check the cluster's operators with `oc get clusteroperators`.")


def _sentences(rows: Sequence[Object], state: str) -> list[str]:
    return [health.sentence(row) for row in rows if row["state"] == state]
