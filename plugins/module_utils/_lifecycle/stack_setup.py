"""What a role decides and edits because of its monitoring stack, whatever it monitors.

Under user workload monitoring, a record's state has the key "stack", with `sees_platform`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .._core.errors import ClusterError, InputError
from .._core.objects import (
    CONFIG_MAP,
    KEY_PREFIX,
    MANAGER,
    SECRET,
    SERVICE_MONITOR,
    Object,
    Ref,
    dig,
    digest_of,
    labels_of,
)
from .._core.run import PLATFORM, USER_WORKLOAD
from .._kube import managed, permissions, record
from .._kube.applier import Applier, Change, Outcome
from .._kube.client import poll
from .._kube.plan import UPDATE
from .._kube.reader import Reader
from .._kube.stacks import OF_USER_WORKLOAD
from . import user_workload
from .edits import Procedure
from .feature import STACK, Context, Decision, Edit, Edits, Paths
from .user_workload import SharedSettings

_TRUST = KEY_PREFIX + "trust"  # a monitor's label, with a digest of its CA and its login


def sees_platform(context: Context) -> bool:
    """Whether the role's rules can join the platform's series. No unattended run gives them that right."""
    if context.stack.name == PLATFORM:
        return True
    recorded = dig(context.recorded, STACK, "sees_platform")
    if recorded is not None and context.run.operation == "uninstall":
        return bool(recorded)
    if recorded is not None and context.run.reconciles:
        is_withdrawn = context.writes_unattended and not user_workload.is_exempt(context.facts)
        return bool(recorded) and not is_withdrawn and user_workload.allows_exemption(context.facts)
    return user_workload.allows_exemption(context.facts)


def settled(role: str, context: Context, decision: Decision, joins_platform: bool = True) -> Decision:
    """Refuses a stack that cannot be used, and notes what its rules see."""
    if not decision.state or decision.skipped:
        return decision
    _refuse_unusable(role, context)
    state = {key: value for key, value in decision.state.items() if key != STACK}
    move = f"{role}'s stack: {context.recorded_stack.name} -> {context.stack.name}"
    decision = replace(decision, state=state, moves=[*decision.moves, *([move] if context.moves_stack else ())])
    if context.stack.name == PLATFORM:
        return decision
    if context.run.operation != "uninstall":
        SharedSettings(context, role).check()
    sees = joins_platform and sees_platform(context)
    lost = (
        f"The rules of {role} may no longer read the platform's series, so they now do without. Once the cluster "
        f"allows that again, run blindspot.openshift.{role}."
    )
    warnings = [lost] if dig(context.recorded, STACK, "sees_platform") and not sees else []
    return replace(decision, state={**state, STACK: {"sees_platform": sees}}, warnings=[*decision.warnings, *warnings])


def _refuse_unusable(role: str, context: Context) -> None:
    is_chosen = context.run.operation in ("install", "upgrade")
    if context.stack.name == PLATFORM and is_chosen and managed.is_managed(context.facts):
        raise InputError(
            "Red Hat manages this cluster, and there the platform's monitoring is theirs: our alerts would reach "
            f"nobody, and {role} could not be removed again. Nothing was changed. Set blindspot_stack: {USER_WORKLOAD}."
        )
    if context.moves_stack and not context.method.is_immediate:
        raise InputError(
            f"{role} is installed with blindspot_stack: {context.recorded_stack.name}, and a GitOps tool cannot carry "
            "its data to another stack. Stop the sync, run blindspot.openshift.install with blindspot_objects: applied "
            f"and blindspot_stack: {context.stack.name}, and then render again."
        )


def around(
    own: Edits, shared: SharedSettings, state: Object | None, namespaces: Sequence[str], needs_switch: bool = False
) -> Edits:
    """A role's `own` edits, with those of its stack. `namespaces` are those with its monitors."""
    context, first, then, last = shared.context, [], [], []
    is_inside = bool(state) and context.stack.name == USER_WORKLOAD
    if state and context.run.operation == "uninstall":  # of some nodes only
        return own
    if is_inside:
        first += [shared.enabling(), *([shared.exempting()] if dig(state, STACK, "sees_platform") else ())]
        first += [Edits([Procedure("wait for Prometheus", _await_prometheus)])] if context.moves_stack else []
        then.append(_refreshing(context, shared.role, namespaces))
    elif needs_switch:
        then.append(shared.enabling())
    last += [] if is_inside and dig(state, STACK, "sees_platform") else [shared.ending_exemption()]
    last += [] if is_inside or needs_switch else [shared.disabling()]

    def steps(some: Sequence[Edits]) -> list[Edit]:
        return [edit for edits in some for edit in edits.before]

    # A removal ends with the record, and so with what undoes these. A move keeps the old stack until the new one works.
    early, late = ([], steps(last)) if context.moves_stack else (steps(last), [])
    return Edits(
        [*steps(first), *own.before, *early],
        [*steps(then), *own.after, *late],
        [need for edits in (own, *first, *then, *last) for need in edits.needs],
    )


def paths(role: str, context: Context, state: Mapping[str, Any], now: Reader) -> Paths:
    if STACK in state:
        yield context.stack.title, SharedSettings(context, role).hops(now, state[STACK]["sees_platform"])


def _await_prometheus(applier: Applier) -> Outcome:
    server, run = OF_USER_WORKLOAD.prometheus(applier.cluster), applier.run
    waits = run.wait and not applier.check_mode
    if waits and not poll("waiting for user workload monitoring", server.ready_pods, run.wait_timeout):
        raise ClusterError(
            f"After {run.wait_timeout} s, user workload monitoring has no ready Prometheus, so {applier.role} has not "
            "moved. Check it with `oc get clusteroperator monitoring`, and run this again."
        )
    return Outcome()


def _refreshing(context: Context, role: str, namespaces: Sequence[str]) -> Edits:
    """That operator reads a monitor's CA and login only when the monitor changes, and they may have come later."""
    selector, facts = f"{record.PART_OF}={record.applyset_id(role)}", context.facts
    earlier = {Ref.of(item) for name in namespaces for item in facts.items(SERVICE_MONITOR, name, selector)}

    def refresh(applier: Applier) -> Outcome:
        monitors = [item for name in namespaces for item in applier.cluster.items(SERVICE_MONITOR, name, selector)]
        refreshed = [Ref.of(monitor) for monitor in monitors if _refresh(applier, monitor)]
        return Outcome([Change.of(UPDATE, ref) for ref in refreshed if ref in earlier])

    needs = [need for name in namespaces for need in permissions.to(facts.cluster, "list patch", SERVICE_MONITOR, name)]
    return Edits([Procedure("refresh the monitors", refresh)], needs=needs)


def _refresh(applier: Applier, monitor: Object) -> bool:
    ref, cluster = Ref.of(monitor), applier.cluster
    places = [
        (Ref(kind, ref.namespace, place["name"]), place["key"])
        for endpoint in monitor["spec"]["endpoints"]
        for kind, path in ((CONFIG_MAP, ("tlsConfig", "ca", "configMap")), (SECRET, ("authorization", "credentials")))
        if (place := dig(endpoint, *path))
    ]

    def read() -> list[str]:
        values = [dig(cluster.get(place), "data", key) for place, key in places]
        return values if all(values) else []

    wait = partial(poll, f"waiting for the CA and the login of {ref}", read, applier.run.wait_timeout, 0.3)
    values = read() if applier.check_mode or not places else wait()
    digest = digest_of(values)[:16]
    if not values or labels_of(monitor).get(_TRUST) == digest:
        return False
    if not applier.check_mode:
        cluster.patch(ref, {"metadata": {"labels": {_TRUST: digest}}}, manager=f"{MANAGER}-trust")
    return True
