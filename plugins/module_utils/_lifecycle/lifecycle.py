"""The one way in which every feature is installed, upgraded, verified and removed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Callable, TypeVar, cast

from .._core import health, progress
from .._core.errors import ClusterError
from .._core.objects import Object
from .._core.run import APPLIED, EXTERNAL, Run
from .._kube import lease, stacks
from .._kube.applier import Applier, Outcome
from .._kube.client import Cluster
from .._kube.collector import ManifestCollector
from .._kube.program_code import Programs
from .._kube.reader import Reader, consult
from .._kube.record import Record
from . import data_flow, own_namespace, report, resets, review
from .by_gitops import ByGitOps
from .by_playbook import ByPlaybook
from .feature import Context, Decision, Feature, Method, always, no_programs

T = TypeVar("T")


@dataclass(frozen=True)
class Lifecycle:
    feature: Feature
    cluster: Cluster
    run: Run
    given: Mapping[str, Any] = field(default_factory=dict)
    secrets: Mapping[str, Any] = field(default_factory=dict)
    program: Programs = no_programs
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
            held = {context.stack.name, context.recorded_stack.name}
            with lease.held(self.cluster, lease.of_role(self.feature.role), self.run.wait_timeout, held):
                if self._stored().resource_version != rehearsed.applier.record().resource_version:
                    context, decision, rehearsed = self._consult(self._rehearse)  # another run has come first
                if not {context.stack.name, context.recorded_stack.name} <= held:
                    raise ClusterError(f"Another run has moved {self.feature.role} to another stack. Run this again.")
                applier, outcome = rehearsed.applier, rehearsed.outcome
                if rehearsed.writes:
                    applier = context.method.applier(self.cluster, self.feature, self.run, self.show_diff, None)
                    with progress.doing(f"changing the cluster for {self.feature.role}"):
                        outcome = context.method.converge(
                            self.feature, applier, replace(context, is_rehearsal=False), decision
                        )
        is_outside = not decision.state or (context.stack is stacks.OF_PLATFORM and rehearsed.writes)
        if is_outside and self.feature.is_last_step and not decision.skipped:
            outcome.add(own_namespace.remove_if_unused(context, self.feature.role, self.check_mode))
        if decision.skipped:
            summary = report.skipped(decision.skipped)
            return {"changed": False, "moves": [], "warnings": list(decision.warnings), "summary": summary}
        state = decision.state
        reminder = context.method.reminder(applier)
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

    def foresee(self) -> tuple[Decision, ManifestCollector, Outcome]:
        """What `render` is to write."""
        _context, decision, rehearsed = self._consult(self._rehearse)
        return decision, cast(ManifestCollector, rehearsed.applier), rehearsed.outcome

    def verify(self) -> Object:
        """The installed versions, and a row for each hop."""
        return self._consult(self._verify)

    def _stored(self, facts: Reader | None = None) -> Record:
        return Applier(self.cluster, self.feature.role, self.run, reader=facts).record()

    def _consult(self, work: Callable[[Applier, Context], T]) -> T:
        def with_context(facts: Reader) -> T:
            reading = Applier(self.cluster, self.feature.role, self.run, reader=facts)
            stored, stack = reading.record(), stacks.BY_NAME[reading.stack()]
            method: Method = ByGitOps() if self.run.leaves_objects(stored.is_external) else ByPlaybook()
            context = Context(
                self.run,
                method,
                facts,
                self.given,
                self.secrets,
                stored.state,
                stored.release,
                self.program,
                claims_dashboard=self.claims_dashboard,
                stack=stack,
                recorded_stack=stacks.BY_NAME[stored.stack] if stored.exists else stack,
            )
            return work(method.applier(self.cluster, self.feature, self.run, self.show_diff, facts), context)

        with progress.doing(f"reading the cluster for {self.feature.role}"):
            return consult(self.cluster, with_context)

    def _rehearse(self, applier: Applier, context: Context) -> tuple[Context, Decision, _Rehearsal]:
        decision = self.feature.decide(context)
        if decision.skipped:
            return context, decision, _Rehearsal(applier, Outcome())
        if self.run.operation == "install" and decision.state and context.recorded:
            for text in resets.check(self._setting_changes(context, decision.state), self.run):
                self.warn(text)
        outcome = context.method.converge(self.feature, applier, context, decision)
        return (
            context,
            replace(decision, moves=[*applier.release_move(), *decision.moves]),
            _Rehearsal(applier, outcome),
        )

    def _setting_changes(self, context: Context, state: Object | None) -> dict[review.Change, str]:
        before, after = self.feature.settings_before(context), self.feature.settings(state or {})
        found = review.changes(self.feature.variables, before, after)
        stored = self._stored(context.facts)
        ways = EXTERNAL if stored.is_external else APPLIED, context.method.name
        if state and stored.exists and ways[0] != ways[1] and not self.run.renders:
            found[review.Change("blindspot_objects", *ways, not self.run.objects, not self.run.objects)] = ""
        if state and context.moves_stack:
            found[review.Change("blindspot_stack", context.recorded_stack.name, context.stack.name, False)] = ""
        for variable in (
            self.feature.dropped_secrets(context, state) if state and self.run.operation == "install" else ()
        ):
            found[review.Change(variable, review.SECRET, review.NOT_SET, is_reset=True, is_guarded=True)] = ""
        return found

    def _await_data(self, context: Context, state: Object, writes: bool) -> list[str]:
        """Returns the warnings."""
        if self.check_mode:
            return data_flow.foresee(self.feature, context, state, writes)
        stored = self._stored()
        now = replace(context, recorded=stored.state, recorded_release=stored.release, recorded_stack=context.stack)
        return data_flow.wait(self.feature, now)

    def _verify(self, applier: Applier, context: Context) -> Object:
        stored, installed = applier.record(), self.feature.installed(context)
        if not installed:
            return {"installed": {}, "hops": []}
        if not self.feature.can_describe(stored.state):
            audit: Iterable[health.Hop] = [health.check("objects", "the installation was interrupted")]
        elif stored.release != self.run.release:
            problem = f"installed by release {stored.release}, so {self.run.release} cannot tell what should be there"
            audit = [health.Hop("objects", health.WARNING, problem, f"Verify with release {stored.release}.")]
        else:
            audit = context.method.audit(self.feature, applier, context)
        rows = [health.for_role(self.feature.role, row) for row in health.follow("cluster", audit)]
        if not health.is_broken(rows):
            rows += data_flow.follow(self.feature, context, stored.state)
        return {"installed": installed, "hops": rows}


@dataclass(frozen=True)
class _Rehearsal:
    applier: Applier
    outcome: Outcome

    @property
    def writes(self) -> bool:
        """Also true if only the record's notes on shared objects would change."""
        return bool(self.outcome.changes) or self.applier.would_remember
