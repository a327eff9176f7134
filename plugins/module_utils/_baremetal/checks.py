"""The hardware data's way from hosts and nodes to the alert."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property

from .._core.health import WARNING, Hop, check
from .._core.objects import DEPLOYMENT, POD, Kind, Ref, labels_of
from .._kube import placement, workloads
from .._kube.client import Cluster, poll
from .._kube.prometheus import is_ready
from .._kube.stacks import Stack
from . import alerts, names, places
from .names import COLLECTOR, DAEMON

_SHOWN = 5
_REDISCOVERY = 15  # seconds; after each reload, Prometheus has no Alertmanager for five or ten
_INSPECT = (
    "The operator inspects a spare host once it has a working BMC, and inspection is not disabled. For hosts that run "
    "a node, run blindspot.openshift.baremetal_hw with your usual inventory and variables, and "
    "-e baremetal_hw_daemon=true."
)
_ENABLE_ALERTMANAGER = (
    "Remove `enabled: false` from alertmanagerMain in the ConfigMap openshift-monitoring/cluster-monitoring-config. "
    "If it is not there, see `oc get clusteroperator monitoring`."
)
_RESET = (
    "Restore it from a backup, or start its hosts afresh: run blindspot.openshift.baremetal_hw_accept with "
    "-e baremetal_hw_accept_reset=true. For a newer format, run the newer release instead."
)


def workloads_in(stack: Stack) -> tuple[Ref, Ref]:
    namespace = places.of_programs(stack)
    return Ref(DEPLOYMENT, namespace, COLLECTOR), Ref(placement.DAEMON_SET, namespace, DAEMON)


class Hops:
    def __init__(self, cluster: Cluster, stack: Stack) -> None:
        self._cluster, self._stack, self._prometheus = cluster, stack, stack.prometheus(cluster)
        self._namespace, (self._collector, self._daemons) = places.of_programs(stack), workloads_in(stack)
        self._log = f"Read `oc -n {self._namespace} logs deployment/{COLLECTOR}`."

    def _series(self, name: str, matcher: str = "") -> str:
        """A selector of the present collector's series. Those of an earlier installation linger for five minutes."""
        return f'baremetal_hw_{name}{{pod=~"{self._collector_pods}",{matcher}}}'

    @cached_property
    def _collector_pods(self) -> str:
        pods = self._cluster.items(POD, self._namespace, f"app.kubernetes.io/name={COLLECTOR}")
        return "|".join(pod["metadata"]["name"] for pod in pods if is_ready(pod))

    def _found(self, problem: str, expression: str) -> str:
        """The problem with the labels of what a query finds, if it finds anything."""
        found = sorted(" ".join(series.labels.values()) for series in self._prometheus.query(expression))
        more = f" and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
        return f"{problem}: {', '.join(found[:_SHOWN])}{more}" if found else ""

    def _count(self, expression: str) -> int:
        return int(sum(series.value for series in self._prometheus.query(expression)))

    def _scraped(self, monitor: str, dead: Collection[str]) -> Hop:
        hop = workloads.scraped(self._prometheus, self._namespace, monitor, dead)
        if hop.hop != "discovery":
            return hop
        # The namespace is the platform's, so no playbook of ours puts its label back.
        labels = labels_of(self._cluster.get(Ref(Kind("", "Namespace"), "", self._namespace)))
        lost = " ".join(
            f"{key}={value}" for key, value in self._stack.namespace_labels.items() if labels.get(key) != value
        )
        fix = f"Run `oc label namespace {self._namespace} {lost} --overwrite`."
        return check(hop.hop, f"{hop.detail}: the namespace lacks the label {lost}", fix) if lost else hop

    def _daemon_fix(self, expression: str) -> str:
        nodes = {series.labels["node"] for series in self._prometheus.query(expression)}
        for pod in self._cluster.items(POD, self._namespace, f"app.kubernetes.io/name={DAEMON}"):
            if placement.node_of(pod) in nodes:
                return workloads.read_and_restart(self._namespace, pod["metadata"]["name"])
        return f"See `oc -n {self._namespace} describe daemonset {DAEMON}`."

    def collector(self) -> Iterator[Hop]:
        yield workloads.rollout(self._cluster, self._collector)
        yield self._scraped(COLLECTOR, placement.stranded_nodes(self._cluster, self._collector))
        is_healthy = self._count(self._series("collector_healthy"))
        problem = None if is_healthy else "the collector cannot follow the API server"
        yield check("watch", problem, self._log, f"{self._count(self._series('hosts'))} hosts")
        if unreadable := self._found(
            "cannot be read", f"max by (configmap, reason) ({self._series('baseline_unreadable')})"
        ):
            yield check("baseline", unreadable, _RESET)
        unsaved = self._found("cannot be saved", f"max by (configmap) ({self._series('baseline_unsaved')})")
        yield check("baseline", unsaved, self._log, "readable")
        hosts, known = self._series("host_info"), self._series("system_info")
        unknown = f"max by (host) ({hosts} unless on (host, host_namespace) {known})"
        problem = self._found("no hardware data", unknown)
        yield check("inventory", problem, _INSPECT, "every host has hardware data", WARNING)
        yield self._rules()
        has_receiver = poll(
            "waiting for Prometheus to find its Alertmanager",
            lambda: self._prometheus.api("alertmanagers")["activeAlertmanagers"],
            _REDISCOVERY,
        )
        problem = None if has_receiver else "Prometheus sends alerts to no Alertmanager"
        yield check("alertmanager", problem, _ENABLE_ALERTMANAGER, "connected", WARNING)

    def _rules(self) -> Hop:
        groups = self._prometheus.api("rules", type="alert")["groups"]
        rule = next((rule for group in groups for rule in group["rules"] if rule["name"] == names.CHANGED_ALERT), None)
        problem = rule.get("lastError") if rule else f"Prometheus has not loaded {names.CHANGED_ALERT}"
        return check("rules", problem, self._prometheus.logs, "loaded")

    def daemons(self) -> Iterator[Hop]:
        dead = placement.stranded_nodes(self._cluster, self._daemons)
        yield from placement.warnings(dead)
        yield workloads.rollout(self._cluster, self._daemons)
        yield self._scraped(DAEMON, dead)
        expected = f"max by (node) ({self._series('daemon_expected')} == 1)"
        fresh = f"time() - {alerts.DAEMON_SUCCESS} < {alerts.DAEMON_PATIENCE}"
        silent = f"{expected} unless on (node) {fresh}"
        problem = self._found("no recent report", silent)
        yield check("report", problem, self._daemon_fix(silent) if problem else "", "recent on every ready node")
        live = self._series("system_info", f'source="{names.LIVE}"')
        count = self._count(f"count({live})")
        problem = self._found("the collector has no live hardware for", f"{expected} unless on (node) {live}")
        problem = problem or ("" if count else "Prometheus has no live hardware")
        yield check("inventory", problem, self._log, f"{count} nodes")

    def host_updates(self) -> Iterator[Hop]:
        problem = self._found(
            "the record lacks the live hardware", f"max by (host) ({self._series('host_update_pending')})"
        )
        fix = f"{self._log} Check the bare-metal operator with `oc get clusteroperator baremetal`."
        yield check("update", problem, fix, "up to date")
