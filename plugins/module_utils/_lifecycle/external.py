"""A feature's objects and edits where a GitOps tool applies them: what to render, and whether to render again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .._core import health
from .._core.objects import SECRET, Object
from .._kube.applier import Outcome
from .._kube.bystander import Bystander
from .._kube.reader import Facts
from . import overview
from .feature import Context, Decision, Feature

RENDER = (
    "Run blindspot.openshift.render with the inventory and the variables of this installation, and apply the folder."
)
_RERUN = "Then run blindspot.openshift.<role>, with the same."
_SHOWN = 5


def converge(feature: Feature, applier: Bystander, context: Context, decision: Decision) -> Outcome:
    """All edits come first, so that the record and the objects can follow what they would note."""
    edits, outcome = feature.edits(context, decision.state), Outcome()
    for edit in edits.before:
        undo, known = applier.record().state.get("undo", {}), len(applier.differences)
        made = edit.make(applier)
        if len(applier.differences) > known or (made.changes and applier.check_mode):
            applier.amend(partial(_still_knowing, undo))
        outcome.add(made)
    if outcome.changes and not applier.check_mode:
        context = replace(context, facts=Facts(applier.cluster))
    for edit in edits.after:
        outcome.add(edit.make(applier))
    undo = applier.take_undo()

    def wanted(latest: Object) -> Object | None:
        is_news = latest != context.recorded  # another admin has written meanwhile
        state = (feature.decide(replace(context, recorded=latest)) if is_news else decision).state_after(latest)
        return {**state, "undo": undo} if state and "undo" in state else state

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


def reminder(role: str, applier: Bystander) -> str:
    """Empty while the cluster holds all that `render` would write."""
    if applier.differences and applier.run.operation == "uninstall":
        return (
            f"A GitOps tool applies the objects of {role}, so they stay: {_listed(applier.differences)}. "
            f"Set {role}_state: absent for what is to go. Then: {RENDER}"
        )
    if applier.differences:
        return f"It is time to render {role} again: {_listed(applier.differences)}. {RENDER}"
    return f"Render {role} again later: {_listed(applier.postponed)}." if applier.postponed else ""


def audit(applier: Bystander, outcome: Outcome) -> health.Hop:
    """The hop of `verify` for the objects that the record describes."""
    found = applier.wanted
    if lacking := [ref for ref in found.secrets if ref in found.missing or f"create {ref}" in outcome.changes]:
        others = [ref for ref in found.missing if ref.kind != SECRET]
        if not others:
            fix = f"Provide it as secrets.txt in the rendered folder says. Or: {health.RERUN}"
            return health.check("objects", f"{lacking[0]} is missing", fix)
    state = health.BROKEN if found.missing else health.WARNING
    return health.check(
        "objects", _listed(found.differences), RENDER, f"{len(found.objects)} objects, as rendered", state
    )


def freshness(applier: Bystander) -> health.Hop:
    """The hop of `verify` that compares them with what the cluster calls for now."""
    problem = applier.differences and f"it is time to render again: {_listed(applier.differences)}"
    return health.check("render", problem or None, RENDER, "nothing new to render", health.WARNING)


def with_fix(hop: health.Hop) -> health.Hop:
    """A rerun alone no longer changes an object."""
    return replace(hop, fix=hop.fix.replace(health.RERUN, f"{RENDER} {_RERUN}"))
