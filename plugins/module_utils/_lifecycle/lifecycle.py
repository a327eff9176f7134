"""The one way in which every feature is installed, upgraded, verified and removed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Callable, TypeVar

from .._core import health, progress
from .._core.errors import BlindspotError
from .._core.objects import Object
from .._core.run import APPLIED, EXTERNAL, RECONCILE, Run
from .._kube import lease
from .._kube.applier import Applier, Outcome
from .._kube.bystander import Bystander
from .._kube.client import Cluster
from .._kube.prometheus import Prometheus
from .._kube.reader import Facts, Reader, consult
from . import data_flow, external, overview, report, resets, review
from .feature import Context, Decision, Feature, always, no_programs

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
    warn: Callable[[str], None] = lambda text: None  # for what must be said before the first write
    claims_dashboard: Callable[[], bool] = always

    def validate(self) -> Object:
        """Everything but the writes, so that each refusal comes before the first write of any role."""
        return {"changed": False, "moves": list(self._consult(self._rehearse)[1].moves)}

    def change(self) -> Object:
        context, decision, rehearsed = self._consult(self._rehearse)
        preview = []
        if decision.state and (self.check_mode or rehearsed.writes):
            preview = list(self.feature.preview(context, decision.state))
        applier, outcome = rehearsed.applier, rehearsed.outcome
        if rehearsed.writes and not self.check_mode:
            with lease.held(self.cluster, lease.of_role(self.feature.role), self.run.wait_timeout):
                if self._applier(False).record().resource_version != rehearsed.applier.record().resource_version:
                    context, decision, rehearsed = self._consult(self._rehearse)  # another run has come first
                applier, outcome = rehearsed.applier, rehearsed.outcome
                if rehearsed.writes:
                    applier = self._applier(context.is_external)
                    with progress.doing(f"changing the cluster for {self.feature.role}"):
                        outcome = self._apply(applier, replace(context, is_rehearsal=False), decision)
        if decision.skipped:
            return {"changed": False, "moves": [], "summary": report.skipped(decision.skipped)}
        state = decision.state
        reminder = external.reminder(self.feature.role, applier) if isinstance(applier, Bystander) else ""
        reminders = [reminder] if reminder and self.feature.is_last_step else []
        outcome.add(Outcome(warnings=[*decision.warnings, *reminders]))
        if state and self.run.wait and not reminder:
            outcome.add(Outcome(warnings=self._await_data(context, state, rehearsed.writes)))
        notes = [*(["there is more to render; see the warning"] if reminders else []), *decision.notes]
        lines = [*report.of_changes(outcome.changes, outcome.foreign), *dict.fromkeys(notes)]
        result = {
            **outcome.result(),
            "moves": list(decision.moves),
            "render_again": bool(reminders),
            "summary": {"lines": [*lines, *preview], "query": self.feature.query if state else "", "skipped": ""},
        }
        if self.show_diff:
            destinations = self.feature.destinations(context, state) if state else ()
            result["review"] = review.lines(self._setting_changes(context, state), destinations, outcome)
        return result

    def foresee(self) -> tuple[Decision, Bystander, Outcome]:
        """What `render` is to write."""
        _context, decision, rehearsed = self._consult(self._rehearse)
        assert isinstance(rehearsed.applier, Bystander)
        return decision, rehearsed.applier, rehearsed.outcome

    def verify(self) -> Object:
        """The installed versions, and a row for each hop."""
        return self._consult(self._verify)

    def _applier(self, is_external: bool, facts: Reader | None = None) -> Applier:
        """With `facts`, one that only rehearses."""
        arguments = self.cluster, self.feature.role, self.run, facts is not None, self.show_diff, facts
        return Bystander(*arguments, keeps_record=self.feature.keeps_record) if is_external else Applier(*arguments)

    def _consult(self, work: Callable[[Applier, Context], T]) -> T:
        def with_context(facts: Reader) -> T:
            stored = self._applier(False, facts).record()
            context = Context(
                self.run,
                facts,
                self.given,
                self.secrets,
                stored.state,
                stored.release,
                self.program,
                is_external=self.run.leaves_objects(stored.is_external),
                claims_dashboard=self.claims_dashboard,
            )
            return work(self._applier(context.is_external, facts), context)

        with progress.doing(f"reading the cluster for {self.feature.role}"):
            return consult(self.cluster, with_context)

    def _rehearse(self, applier: Applier, context: Context) -> tuple[Context, Decision, _Rehearsal]:
        decision = self.feature.decide(context)
        if decision.skipped:
            return context, decision, _Rehearsal(applier, Outcome())
        if self.run.operation == "install" and decision.state and context.recorded:
            for text in resets.check(self._setting_changes(context, decision.state), self.run):
                self.warn(text)
        outcome = self._apply(applier, context, decision)
        return (
            context,
            replace(decision, moves=[*applier.release_move(), *decision.moves]),
            _Rehearsal(applier, outcome),
        )

    def _setting_changes(self, context: Context, state: Object | None) -> dict[review.Change, str]:
        before, after = self.feature.settings_before(context), self.feature.settings(state or {})
        found = review.changes(self.feature.variables, before, after)
        stored = self._applier(False, context.facts).record()
        if state and stored.exists and stored.is_external != context.is_external and not self.run.renders:
            ways = (APPLIED, EXTERNAL) if context.is_external else (EXTERNAL, APPLIED)
            found[review.Change("blindspot_objects", *ways, not self.run.objects, not self.run.objects)] = ""
        for variable in (
            self.feature.dropped_secrets(context, state) if state and self.run.operation == "install" else ()
        ):
            found[review.Change(variable, review.SECRET, review.NOT_SET, is_reset=True, is_guarded=True)] = ""
        return found

    def _apply(self, applier: Applier, context: Context, decision: Decision) -> Outcome:
        if isinstance(applier, Bystander):
            return external.converge(self.feature, applier, context, decision)
        edits, outcome = self.feature.edits(context, decision.state), Outcome()
        waits = decision.state and self.run.wait
        needs = [*edits.needs, *lease.needs(self.cluster), *(Prometheus(self.cluster).needs if waits else ())]
        for edit in edits.before:
            outcome.add(edit.make(applier))
        if outcome.changes and not applier.check_mode:
            context = replace(context, facts=Facts(self.cluster))  # our objects may depend on what was edited

        def wanted(latest: Object) -> Object | None:
            is_news = _without_undo(latest) != _without_undo(context.recorded)  # another admin has written meanwhile
            state = (self.feature.decide(replace(context, recorded=latest)) if is_news else decision).state_after(
                latest
            )
            return {**state, "undo": latest.get("undo", {})} if state and "undo" in state else state

        outcome.add(applier.converge(wanted, partial(overview.beside, self.feature, context), needs))
        for edit in edits.after:
            outcome.add(edit.make(applier))
        if outcome.changes and applier.check_mode:
            applier.require(needs)
        return outcome

    def _await_data(self, context: Context, state: Object, writes: bool) -> list[str]:
        """Returns the warnings."""
        if self.check_mode:
            return data_flow.foresee(self.feature, context, state, writes)
        stored = self._applier(False).record()
        return data_flow.wait(self.feature, replace(context, recorded=stored.state, recorded_release=stored.release))

    def _verify(self, applier: Applier, context: Context) -> Object:
        stored, installed = applier.record(), self.feature.installed(context)
        if not installed:
            return {"installed": {}, "hops": []}
        if not self.feature.can_describe(stored.state):
            audit: Iterable[health.Hop] = [health.check("objects", "the installation was interrupted")]
        elif isinstance(applier, Bystander) and stored.release == self.run.release:
            audit = self._audit_external(applier, context)
        else:
            audit = [applier.audit(stored, overview.beside(self.feature, context, stored.state))]
        rows = [health.for_role(self.feature.role, row) for row in health.follow("cluster", audit)]
        if not health.is_broken(rows):
            rows += data_flow.follow(self.feature, context, stored.state)
        return {"installed": installed, "hops": rows}

    def _audit_external(self, applier: Bystander, context: Context) -> Iterator[health.Hop]:
        outcome = applier.converge(lambda state: state, partial(overview.beside, self.feature, context))
        yield external.audit(applier, outcome)
        following = Run(RECONCILE, self.run.release, required=False, objects=EXTERNAL)
        try:
            now = replace(
                self, feature=self.feature.for_reconcile(), run=following, claims_dashboard=lambda: False
            ).foresee()
        except BlindspotError as error:
            yield health.check("render", str(error), "Remove that cause.", state=health.WARNING)
        else:
            yield external.freshness(now[1])


@dataclass(frozen=True)
class _Rehearsal:
    applier: Applier
    outcome: Outcome

    @property
    def writes(self) -> bool:
        """Also true if only the record's notes on shared objects would change."""
        return bool(self.outcome.changes) or self.applier.would_remember


def _without_undo(state: Mapping[str, Any]) -> Object:
    return {key: value for key, value in state.items() if key != "undo"}
