"""A feature's objects and edits where a GitOps tool applies them: what to render, and whether to render again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from .._core import health
from .._core.errors import BlindspotError
from .._core.objects import SECRET, Object
from .._core.run import EXTERNAL, RECONCILE, Run
from .._kube.applier import Applier, Change, Outcome
from .._kube.client import Cluster
from .._kube.collector import ManifestCollector
from .._kube.plan import CREATE
from .._kube.reader import Facts, Reader
from . import overview
from .feature import Context, Decision, Feature, with_undo

RENDER = (
    "Run blindspot.openshift.render with the inventory and the variables of this installation, and apply the folder."
)
_SHOWN = 5


class ByGitOps:
    name, is_immediate, rerun = EXTERNAL, False, f"{RENDER} Then run blindspot.openshift.{{}}, with the same."

    def applier(self, cluster: Cluster, feature: Feature, run: Run, show_diff: bool, facts: Reader | None) -> Applier:
        arguments = cluster, feature.role, run, facts is not None, show_diff, facts
        return ManifestCollector(*arguments, keeps_record=feature.keeps_record)

    def converge(self, feature: Feature, applier: Applier, context: Context, decision: Decision) -> Outcome:
        return _collect(feature, cast(ManifestCollector, applier), context, decision)

    def reminder(self, applier: Applier) -> str:
        return _reminder(applier.role, cast(ManifestCollector, applier))

    def audit(self, feature: Feature, applier: Applier, context: Context) -> Iterator[health.Hop]:
        outcome = applier.converge(lambda state: state, partial(overview.beside, feature, context))
        yield _audit(cast(ManifestCollector, applier), outcome)
        try:
            yield self._freshness(feature.for_reconcile(), context)
        except BlindspotError as error:
            yield health.check("render", str(error), "Remove that cause.", state=health.WARNING)

    def _freshness(self, feature: Feature, context: Context) -> health.Hop:
        """Compares the objects with what the cluster calls for now."""
        run = Run(RECONCILE, context.run.release, required=False, objects=EXTERNAL)
        now = replace(context, run=run, claims_dashboard=lambda: False)
        collector = cast(ManifestCollector, self.applier(now.facts.cluster, feature, run, False, now.facts))
        if not (decision := feature.decide(now)).skipped:
            _collect(feature, collector, now, decision)
        problem = collector.differences and f"it is time to render again: {_listed(collector.differences)}"
        return health.check("render", problem or None, RENDER, "nothing new to render", health.WARNING)


def _collect(feature: Feature, applier: ManifestCollector, context: Context, decision: Decision) -> Outcome:
    """All edits come first, so that the record and the objects can follow what they would note."""
    edits, outcome = feature.edits(context, decision.state), Outcome()
    for edit in edits.before:
        undo, known = applier.record().state.get("undo", {}), len(applier.differences)
        made = edit.collect(applier)
        if len(applier.differences) > known or (made.changes and applier.check_mode):
            applier.amend(partial(_still_knowing, undo))
        outcome.add(made)
    if outcome.changes and not applier.check_mode:
        context = replace(context, facts=Facts(applier.cluster))
    for edit in edits.after:
        outcome.add(edit.collect(applier))
    undo = applier.take_undo()

    def wanted(latest: Object) -> Object | None:
        is_news = latest != context.recorded  # another admin has written meanwhile
        state = (feature.decide(replace(context, recorded=latest)) if is_news else decision).state_after(latest)
        return with_undo(state, undo)

    outcome.add(applier.converge(wanted, partial(overview.beside, feature, context)))
    return outcome


def _still_knowing(earlier: Object, state: Object) -> Object:
    """What undoes an edit must stay in the record until its owner has really taken the edit back."""

    def both(old: Any, new: Any) -> Any:
        if isinstance(old, list):
            return sorted({*old, *(new or ())})
        return {**old, **(new or {})} if isinstance(old, dict) else new or old

    undo = state.get("undo", {})
    return {**state, "undo": {**undo, **{key: both(old, undo.get(key)) for key, old in earlier.items()}}}


def _listed(differences: Sequence[str]) -> str:
    more = f"; and {len(differences) - _SHOWN} more" if len(differences) > _SHOWN else ""
    return "; ".join(differences[:_SHOWN]) + more


def _reminder(role: str, applier: ManifestCollector) -> str:
    """Empty while the cluster holds all that `render` would write."""
    if applier.differences and applier.run.operation == "uninstall" and not applier.wanted.objects:
        return (
            f"A GitOps tool applies the objects of {role}, so they stay: {_listed(applier.differences)}. "
            "To remove the role, stop that tool's sync, and run uninstall with blindspot_objects: applied. "
            'The manual has the steps in its page on GitOps, under "Remove a role".'
        )
    if applier.differences:
        return f"It is time to render {role} again: {_listed(applier.differences)}. {RENDER}"
    return f"Render {role} again later: {_listed(applier.postponed)}." if applier.postponed else ""


def _audit(applier: ManifestCollector, outcome: Outcome) -> health.Hop:
    """The hop of `verify` for the objects that the record describes."""
    found = applier.wanted
    if lacking := [ref for ref in found.secrets if ref in found.missing or Change.of(CREATE, ref) in outcome.changes]:
        others = [ref for ref in found.missing if ref.kind != SECRET]
        if not others:
            fix = f"Provide it as secrets.txt in the rendered folder says. Or: {health.RERUN}"
            return health.check("objects", f"{lacking[0]} is missing", fix)
    state = health.BROKEN if found.missing else health.WARNING
    return health.check(
        "objects", _listed(found.differences), RENDER, f"{len(found.objects)} objects, as rendered", state
    )
