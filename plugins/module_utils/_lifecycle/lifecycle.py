"""The one way in which every feature is installed, upgraded, verified and removed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Callable, TypeVar

from .._core import health, progress
from .._core.errors import ClusterError
from .._core.objects import Object
from .._core.run import Run
from .._kube.applier import Applier, Outcome
from .._kube.client import Cluster, poll
from .._kube.prometheus import Prometheus
from .._kube.reader import Facts, Reader, consult
from .._kube.workloads import CANNOT_PULL
from . import overview
from .feature import Context, Decision, Feature, no_programs

T = TypeVar("T")


@dataclass(frozen=True)
class Lifecycle:
    feature: Feature
    cluster: Cluster
    run: Run
    given: Mapping[str, Any] = field(default_factory=dict)
    secrets: Mapping[str, Any] = field(default_factory=dict)
    program: Callable[[str], str] = no_programs
    check_mode: bool = False
    show_diff: bool = False

    def validate(self) -> Object:
        """Everything but the writes, so that each refusal comes before the first write of any role."""
        decision = self._consult(self._rehearse)[1]
        return {"changed": False, "moves": list(decision.moves)}

    def change(self) -> Object:
        context, decision, rehearsed = self._consult(self._rehearse)
        if decision.skipped:
            return {"changed": False, "moves": [], "summary": {"lines": [], "query": "", "skipped": decision.skipped}}
        outcome, state, preview = rehearsed.outcome, decision.state, []
        if state and (self.check_mode or rehearsed.writes):
            preview = list(self.feature.preview(context, state))
        if rehearsed.writes and not self.check_mode:
            applier = Applier(self.cluster, self.feature.role, self.run, show_diff=self.show_diff)
            with progress.doing(f"changing the cluster for {self.feature.role}"):
                outcome = self._apply(applier, replace(context, is_rehearsal=False), decision)
        outcome.add(Outcome(warnings=list(decision.warnings)))
        if state and self.run.wait and not self.check_mode:
            outcome.add(Outcome(warnings=self._await_data(context)))
        lines = [", ".join(outcome.changes) or "unchanged", *dict.fromkeys(decision.notes), *preview]
        summary = {"lines": lines, "query": self.feature.query if state else "", "skipped": ""}
        return {**outcome.result(), "moves": list(decision.moves), "summary": summary}

    def verify(self) -> Object:
        """The installed versions, and a row for each hop."""
        return self._consult(self._verify)

    def _consult(self, work: Callable[[Applier, Context], T]) -> T:
        def with_context(facts: Reader) -> T:
            applier = Applier(self.cluster, self.feature.role, self.run, True, self.show_diff, facts)
            stored = applier.record()
            return work(
                applier, Context(self.run, facts, self.given, self.secrets, stored.state, stored.release, self.program)
            )

        with progress.doing(f"reading the cluster for {self.feature.role}"):
            return consult(self.cluster, with_context)

    def _rehearse(self, applier: Applier, context: Context) -> tuple[Context, Decision, _Rehearsal]:
        decision = self.feature.decide(context)
        if decision.skipped:
            return context, decision, _Rehearsal(Outcome(), False)
        outcome = self._apply(applier, context, decision)
        decision = replace(decision, moves=[*applier.release_move(), *decision.moves])
        return context, decision, _Rehearsal(outcome, bool(outcome.changes) or applier.would_remember)

    def _apply(self, applier: Applier, context: Context, decision: Decision) -> Outcome:
        edits, outcome = self.feature.edits(context, decision.state), Outcome()
        waits = decision.state and self.run.wait
        needs = [*edits.needs, *(Prometheus(self.cluster).needs if waits else ())]
        for edit in edits.before:
            outcome.add(edit.make(applier))
        if outcome.changes and not applier.check_mode:
            context = replace(context, facts=Facts(self.cluster))  # our objects may depend on what was edited

        def wanted(latest: Object) -> Object | None:
            is_news = _without_undo(latest) != _without_undo(context.recorded)  # another admin has written meanwhile
            state = self.feature.decide(replace(context, recorded=latest)).state if is_news else decision.state
            return {**state, "undo": latest.get("undo", {})} if state and "undo" in state else state

        outcome.add(applier.converge(wanted, partial(overview.beside, self.feature, context), needs))
        for edit in edits.after:
            outcome.add(edit.make(applier))
        if outcome.changes and applier.check_mode:
            applier.require(needs)
        return outcome

    def _follow(self, context: Context, state: Object) -> list[Object]:
        paths = self.feature.paths(context, state, Facts(self.cluster))
        rows = (row for subject, hops in paths for row in health.follow(subject, _guarded(hops)))
        return [health.for_role(self.feature.role, row) for row in rows]

    def _await_data(self, context: Context) -> list[str]:
        """Returns the warnings."""
        stored = Applier(self.cluster, self.feature.role, self.run).record()
        context = replace(context, recorded=stored.state, recorded_release=stored.release)
        rows: list[Object] = []

        def has_ended() -> bool:
            rows[:] = self._follow(context, stored.state) if stored.exists else []
            return not health.is_broken(rows) or any(CANNOT_PULL in row["detail"] for row in rows)

        def waiting() -> str:
            late, subjects = [row for row in rows if row["state"] == health.BROKEN], {row["subject"] for row in rows}
            first = f". {late[0]['subject']}, hop {late[0]['hop']}: {late[0]['detail']}" if late else ""
            flowing = f"{len(subjects) - len(late)} of {len(subjects)} sources deliver"
            return f"waiting for the data of {self.feature.role}: {flowing}{first}"

        gave_up = not poll(waiting, has_ended, self.run.wait_timeout)
        if broken := " ".join(_sentences(rows, health.BROKEN)[:3]):
            waited = f"after {self.run.wait_timeout} s " if gave_up else ""
            raise ClusterError(f"Everything is applied, but {waited}no data flows. {broken}")
        return _sentences(rows, health.WARNING)

    def _verify(self, applier: Applier, context: Context) -> Object:
        stored, installed = applier.record(), self.feature.installed(context)
        if not installed:
            return {"installed": {}, "hops": []}
        if self.feature.can_describe(stored.state):
            audit = applier.audit(stored, overview.beside(self.feature, context, stored.state))
        else:
            audit = health.check("objects", "the installation was interrupted")
        rows = [health.for_role(self.feature.role, {"subject": "cluster", **asdict(audit)})]
        if audit.state != health.BROKEN:
            rows += self._follow(context, stored.state)
        return {"installed": installed, "hops": rows}


@dataclass(frozen=True)
class _Rehearsal:
    outcome: Outcome
    writes: bool  # also true if only the record's notes on shared objects would change


def _without_undo(state: Mapping[str, Any]) -> Object:
    return {key: value for key, value in state.items() if key != "undo"}


def _guarded(hops: Iterable[health.Hop]) -> Iterable[health.Hop]:
    try:
        yield from hops
    except ClusterError as error:
        yield health.check("access", str(error), "Check the cluster's operators with `oc get clusteroperators`.")


def _sentences(rows: Sequence[Object], state: str) -> list[str]:
    return [health.sentence(row) for row in rows if row["state"] == state]
