"""Turns the differences between two views of a cluster into the event that asks for one run of `reconcile`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from ...module_utils._core.objects import Object
from ...module_utils._core.roles import ROLES, WINDOWS_ROLES
from ...module_utils._hypershift.control_planes import COREOS, RHOBS, namespace_of
from ...module_utils._kube.stacks import BY_NAME
from ...module_utils._lifecycle.selection import CLUSTERS_GROUP

Key = tuple[str, str, str]  # kind, namespace and name
View = dict[Key, Any]  # of each object, only what a run depends on: no heartbeat, and no Secret's content
HOSTED_CLUSTER, NODE, FORWARDER = "HostedCluster", "Node", "ClusterLogForwarder"
# What a plane's opt-out silences, whoever made it: a run copies it, or gives the plane back. Each with its resource.
IN_A_PLANE = {
    "ServiceMonitor": f"{COREOS}/v1/servicemonitors",
    "PodMonitor": f"{COREOS}/v1/podmonitors",
    "Probe": f"{COREOS}/v1/probes",
    "PrometheusRule": f"{COREOS}/v1/prometheusrules",
    "AlertmanagerConfig": f"{COREOS}/v1alpha1/alertmanagerconfigs",
    f"ServiceMonitor.{RHOBS}": f"{RHOBS}/v1/servicemonitors",
    f"PodMonitor.{RHOBS}": f"{RHOBS}/v1/podmonitors",
}
_METRICS, _LOGGING = WINDOWS_ROLES
_HYPERSHIFT = "hypershift_metrics"
# With the role that hands each out. A forwarder adds those that it names.
CERTIFICATES = {
    **{("Secret", stack.namespace("windows"), "windows-exporter-tls"): _METRICS for stack in BY_NAME.values()},
    ("Secret", "openshift-logging", "collector"): _LOGGING,
    ("Secret", "openshift-logging", "fluentd"): _LOGGING,
    ("ConfigMap", "openshift-config-managed", "default-ingress-cert"): _LOGGING,
    ("Secret", "openshift-config", "pull-secret"): _HYPERSHIFT,
}
_FOR_THE_CLUSTER = ["localhost", CLUSTERS_GROUP]
_QUIET, _LONGEST_BURST = 5, 60  # seconds
_MAX_REASONS = 20


def references(value: Any) -> Iterator[tuple[str, str]]:
    """The kind and name of each Secret and ConfigMap in a forwarder's spec."""
    if isinstance(value, dict):
        names = {"Secret": value.get("secretName"), "ConfigMap": value.get("configMapName")}
        if value.get("from") == "secret":
            names["Secret"] = value.get("secret", {}).get("name")
        yield from ((kind, name) for kind, name in names.items() if isinstance(name, str))
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from references(part)


def _event(roles: set[str], hosts: set[str], reasons: list[str], planes: Collection[str] = ()) -> Object:
    """ansible-rulebook passes `meta.hosts` to --limit, and Ansible refuses a limit that leaves no inventory host."""
    nodes = ["all"] if "all" in hosts or not hosts else sorted(hosts)
    chosen = [role for role in ROLES if role in roles]
    return {
        "roles": chosen,
        "planes": sorted(planes),
        "reasons": reasons[:_MAX_REASONS],
        "meta": {"hosts": [*_FOR_THE_CLUSTER, *nodes]},
    }


def everything(reason: str) -> Object:
    return _event(set(ROLES), {"all"}, [reason])


def between(old: View, new: View) -> Object | None:
    roles, hosts, reasons = set[str](), set[str](), []
    planes = set[str]()  # their namespaces, where an empty one stands for all
    for key in sorted(key for key in {*old, *new} if old.get(key) != new.get(key)):
        (kind, namespace, name), before, after = key, old.get(key), new.get(key)
        if kind in (HOSTED_CLUSTER, *IN_A_PLANE):
            roles.add(_HYPERSHIFT)
            planes.add(
                namespace if kind in IN_A_PLANE else namespace_of({"metadata": {"namespace": namespace, "name": name}})
            )
        elif kind == NODE:
            if before and after and {**before, "ready": False} == after:
                continue  # it has only stopped being ready, and comes again when it is
            roles.update(WINDOWS_ROLES)
            hosts.update(filter(None, [name, after["ip"]]) if after and after["ready"] else ())
        elif kind != FORWARDER and not (before and after):
            continue  # a certificate that appears is our own doing, or its forwarder changes with it
        else:
            roles.add(role := CERTIFICATES.get(key, _LOGGING))
            hosts.update(["all"] if role in WINDOWS_ROLES else ())
            planes.update([""] if role == _HYPERSHIFT else ())
        verb = "changed" if before and after else "appeared" if after else "went"
        reasons.append(f"{kind} {'/'.join(filter(None, [namespace, name]))} {verb}")
    return _event(roles, hosts, reasons, () if "" in planes else planes) if roles else None


class Bursts:
    """Gathers changes until they pause. Every `period` seconds it asks for everything, in case a run was missed."""

    def __init__(self, view: View, now: float, period: float) -> None:
        self._told = self._seen = view
        self._period, self._everything_at = period, now
        self._began = self._changed = now

    def event(self, view: View, now: float) -> Object | None:
        if view != self._seen:
            self._began = self._began if self._seen != self._told else now
            self._seen, self._changed = view, now
        if self._period and now - self._everything_at >= self._period:
            self._told, self._everything_at = view, now
            return everything("it is time for a full run")
        if view == self._told or (now - self._changed < _QUIET and now - self._began < _LONGEST_BURST):
            return None
        told, self._told = self._told, view
        return between(told, view)
