"""The role baremetal_hw."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .._core import health
from .._core.objects import NAMESPACE, Kind, Object, Ref, dig
from .._kube import permissions
from .._kube.applier import Applier, Outcome
from .._kube.permissions import Need
from .._kube.rollouts import Rollouts
from .._lifecycle import cluster_role
from . import names, objects
from .checks import COLLECTOR_DEPLOYMENT, DAEMON_SET, Hops
from .hardware import inventory
from .restoration import Restoration
from .settings import Settings

OPTIONS = {**cluster_role.OPTIONS, "runbook": {"type": "str", "default": ""}}
_INFRASTRUCTURE = Ref(Kind("config.openshift.io", "Infrastructure"), "", "cluster")
_CONSOLE = Ref(Kind("config.openshift.io", "Console"), "", "cluster")
_PROVISIONING = Ref(Kind("metal3.io", "Provisioning"), "", "provisioning-configuration")


def _updates_hosts(state: Object | None) -> bool:
    return bool(dig(state, "given", "update_hosts"))


class BareMetalHardware(cluster_role.ClusterRole):
    query = "baremetal_hw_system_info"

    def __init__(self, applier: Applier, options: Mapping[str, Any]) -> None:
        super().__init__(applier, options)
        self._runbook = options["runbook"]

    def why_not_applicable(self) -> str:
        if self.applier.record().exists:
            return ""
        if not self._has_hosts():
            return "the cluster has no BareMetalHosts"
        if not self.reader.get(Ref(NAMESPACE, "", names.NAMESPACE)):
            return f"the cluster has no namespace {names.NAMESPACE}"
        return ""

    def _has_hosts(self) -> bool:
        resource = self.cluster.resource(names.HOST)
        if resource is None:
            return False
        page = self.reader.attempt(
            lambda: self.cluster.request("GET", resource.path(), "list baremetalhosts", query={"limit": 1}),
            "list",
            names.HOST,
        )
        return bool(dig(page, "items"))

    def state(self, given: Mapping[str, Any], old: Object) -> Object:
        settings = Settings.of(given)
        console = dig(self.reader.get(_CONSOLE), "status", "consoleURL", default="")
        return {"console": console.rstrip("/"), "virtual_ips": self._virtual_ips() if settings.daemon else []}

    def _virtual_ips(self) -> list[str]:
        """The addresses that OpenShift itself moves between nodes."""
        platform = dig(self.reader.get(_INFRASTRUCTURE), "status", "platformStatus", "baremetal", default={})
        found = [dig(self.reader.get(_PROVISIONING), "spec", "provisioningIP")]
        for key in ("apiServerInternalIP", "ingressIP"):
            found += [platform.get(key), *(platform.get(f"{key}s") or ())]
        return list(inventory.addresses(found))

    def objects(self, state: Object) -> Sequence[Object]:
        return objects.build(state, self.programs, self._runbook)

    def needs(self, old: Object, new: Object | None) -> list[Need]:
        rollouts = Rollouts(self.applier)
        moves = [*rollouts.needs(COLLECTOR_DEPLOYMENT), *rollouts.needs(DAEMON_SET)] if new else []
        return [*moves, *self._needs_to_restore(old, new)]

    def _needs_to_restore(self, old: Object, new: Object | None) -> list[Need]:
        if not _updates_hosts(old) or _updates_hosts(new):
            return []
        kinds = [kind for kind in (names.HOST, names.HARDWARE_DATA) if self.cluster.resource(kind)]
        needs = [need for kind in kinds for need in permissions.to(self.cluster, "get patch", kind, names.NAMESPACE)]
        return [*needs, Need(permissions.Permission("patch", "metal3.io", "baremetalhosts/status", names.NAMESPACE))]

    def edit_before(self, old: Object, new: Object | None) -> Outcome:
        if not _updates_hosts(old) or _updates_hosts(new):
            return Outcome()
        self.applier.require(self.needs(old, new))
        return Restoration(self.applier).run()

    def edit_after(self, new: Object) -> Outcome:
        rollouts = Rollouts(self.applier)
        # Should the old collector still run, the baseline's resourceVersion keeps the two from undoing each other.
        outcome = rollouts.move(COLLECTOR_DEPLOYMENT)
        outcome.add(rollouts.finish(DAEMON_SET))
        return outcome

    def paths(self, state: Object) -> Iterable[tuple[str, Iterable[health.Hop]]]:
        settings = Settings.of(state["given"])
        hops = Hops(self.cluster, self.prometheus)
        yield names.COLLECTOR, hops.collector()
        if settings.daemon:
            yield names.DAEMON, hops.daemons()
        if settings.update_hosts:
            yield "hosts", hops.host_updates()
