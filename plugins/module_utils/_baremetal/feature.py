"""The role baremetal_hw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .._core.objects import NAMESPACE, Kind, Object, Ref, dig
from .._kube import permissions, rollouts
from .._kube.alerts import console_url
from .._kube.permissions import Need
from .._kube.reader import Reader
from .._kube.rollouts import Rollouts
from .._kube.stacks import Site
from .._lifecycle import cluster_wide, stack_setup
from .._lifecycle.edits import Procedure
from .._lifecycle.feature import Context, Decision, Edits, Feature, Paths
from .._lifecycle.user_workload import SharedSettings
from . import moving, names, objects, places
from .checks import Hops, workloads_in
from .hardware import inventory
from .restoration import Restoration
from .settings import ROLE, VARIABLES, Settings

_RUNBOOK = Path(__file__).with_name("runbook.md")
_INFRASTRUCTURE = Ref(Kind("config.openshift.io", "Infrastructure"), "", "cluster")
_PROVISIONING = Ref(Kind("metal3.io", "Provisioning"), "", "provisioning-configuration")


def _updates_hosts(state: Mapping[str, Any] | None) -> bool:
    return bool(dig(state, "given", "update_hosts"))


def _why_not_applicable(context: Context) -> str:
    if context.recorded_release:
        return ""
    if not context.facts.has_any(names.HOST):
        return "the cluster has no BareMetalHosts"
    if not context.facts.get(Ref(NAMESPACE, "", names.NAMESPACE)):
        return f"the cluster has no namespace {names.NAMESPACE}"
    return ""


def _virtual_ips(facts: Reader) -> list[str]:
    """The addresses that OpenShift itself moves between nodes."""
    platform = dig(facts.get(_INFRASTRUCTURE), "status", "platformStatus", "baremetal", default={})
    found = [dig(facts.get(_PROVISIONING), "spec", "provisioningIP")]
    for key in ("apiServerInternalIP", "ingressIP"):
        found += [platform.get(key), *(platform.get(f"{key}s") or ())]
    return list(inventory.addresses(found))


def _install(context: Context, given: Mapping[str, Any]) -> Decision:
    virtual_ips = _virtual_ips(context.facts) if Settings.of(given).daemon else []
    return Decision({"console": console_url(context.facts), "virtual_ips": virtual_ips})


def _needs_to_restore(facts: Reader) -> list[Need]:
    kinds = filter(facts.serves, (names.HOST, names.HARDWARE_DATA))
    needs = [need for kind in kinds for need in permissions.to(facts.cluster, "get patch", kind, names.NAMESPACE)]
    return [*needs, Need(permissions.Permission("patch", "metal3.io", "baremetalhosts/status", names.NAMESPACE))]


class BareMetalHardware(Feature):
    role = ROLE
    variables = VARIABLES
    query = "baremetal_hw_system_info"

    def decide(self, context: Context) -> Decision:
        return cluster_wide.decide(ROLE, context, _install, _why_not_applicable, joins_platform=False)

    def home_site(self, context: Context, state: Object) -> Site:
        return Site(context.stack, places.of_programs(context.stack))

    def objects(self, context: Context, state: Object) -> Sequence[Object]:
        policy = objects.own_report(context.stack).objects(context.facts) if Settings.of(state["given"]).daemon else []
        return [*objects.build(context.stack, state, context.program, _RUNBOOK.read_text(encoding="utf-8")), *policy]

    def edits(self, context: Context, state: Object | None) -> Edits:
        before, after, needs = [], [], []
        # A rendered record forgets the setting as soon as it is applied.
        if (_updates_hosts(context.recorded) or not context.method.is_immediate) and not _updates_hosts(state):
            before.append(
                Procedure(
                    "restore the hosts", lambda one: Restoration(one).run(), lambda one: Restoration(one).once_pruned()
                )
            )
            needs += _needs_to_restore(context.facts)
        collector, daemons = workloads_in(context.stack)
        if state and context.moves_stack:
            source, target = map(places.of_programs, (context.recorded_stack, context.stack))
            before.append(Procedure("carry the baseline", partial(moving.carry_baseline, source=source, target=target)))
            earlier = workloads_in(context.recorded_stack)[1]
            before.append(Procedure("remove the daemons", lambda applier: Rollouts(applier).remove(earlier)))
        if state:
            # Should the old collector still run, the baseline's resourceVersion keeps the two from undoing each other.
            after.append(Procedure("move the collector", lambda applier: Rollouts(applier).move(collector)))
            after.append(Procedure("roll the daemons out", lambda applier: Rollouts(applier).finish(daemons)))
            for workload in (collector, daemons):
                needs += rollouts.needs(context.facts, context.run, workload)
        return stack_setup.around(
            Edits(before, after, needs), SharedSettings(context, ROLE), state, [collector.namespace]
        )

    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        settings, hops = Settings.of(state["given"]), Hops(now.cluster, context.stack)
        yield names.COLLECTOR, hops.collector()
        if settings.daemon:
            yield names.DAEMON, hops.daemons()
        if settings.update_hosts:
            yield "hosts", hops.host_updates()
