"""A feature's objects and edits where the playbooks write them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from .._core import health
from .._core.objects import Object
from .._core.run import APPLIED, Run
from .._kube import lease
from .._kube.applier import Applier, Outcome
from .._kube.client import Cluster
from .._kube.reader import Facts, Reader
from . import overview
from .feature import Context, Decision, Feature, with_undo


class ByPlaybook:
    name, is_immediate, rerun = APPLIED, True, health.BY_PLAYBOOK

    def applier(self, cluster: Cluster, feature: Feature, run: Run, show_diff: bool, facts: Reader | None) -> Applier:
        return Applier(cluster, feature.role, run, facts is not None, show_diff, facts)

    def converge(self, feature: Feature, applier: Applier, context: Context, decision: Decision) -> Outcome:
        applier.is_partial = feature.is_partial(context)
        edits, outcome = feature.edits(context, decision.state), Outcome()
        waits = decision.state and context.run.wait
        needs = [*edits.needs, *(context.stack.prometheus(applier.cluster).needs if waits else ())]
        needs += [
            need for one in (context.stack, context.recorded_stack) for need in lease.needs(applier.cluster, one.name)
        ]
        for edit in edits.before:
            outcome.add(edit.make(applier))
        if outcome.changes and not applier.check_mode:
            context = replace(context, facts=Facts(applier.cluster))  # our objects may depend on what was edited

        def wanted(latest: Object) -> Object | None:
            is_news = _without_undo(latest) != _without_undo(context.recorded)  # another admin has written meanwhile
            state = (feature.decide(replace(context, recorded=latest)) if is_news else decision).state_after(latest)
            return with_undo(state, latest.get("undo", {}))

        outcome.add(applier.converge(wanted, partial(overview.beside, feature, context), needs))
        for edit in edits.after:
            outcome.add(edit.make(applier))
        if outcome.changes and applier.check_mode:
            applier.require(needs)
        return outcome

    def reminder(self, applier: Applier) -> str:
        return ""

    def audit(self, feature: Feature, applier: Applier, context: Context) -> Iterable[health.Hop]:
        stored = applier.record()
        yield applier.audit(stored, overview.beside(feature, context, stored.state))


def _without_undo(state: Mapping[str, Any]) -> Object:
    return {key: value for key, value in state.items() if key != "undo"}
