"""Follows the systemd series from each node's bus to Prometheus."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .._core import health
from .._core.health import WARNING, Hop, check
from .._core.objects import POD, Kind, Object, Ref, dig
from .._kube import monitoring_stack, placement, workloads
from .._kube.reader import Reader
from .._kube.stacks import Stack
from .._prometheus import re2
from . import monitoring_operator, series, sidecar
from .objects import NAME, NODE_EXPORTER, SIDECAR, daemon_set_in
from .settings import EXPIRY

_SERVICE_MONITOR = Kind("monitoring.coreos.com", "ServiceMonitor")
_RUN = "Run blindspot.openshift.systemd_exporter with your usual inventory and variables, and"
_USE_DAEMON_SET = f"{_RUN} -e systemd_exporter_mode=daemonset."
_RESTORE_SIDECAR = (
    f"{_USE_DAEMON_SET} Or, to keep the side-car, run blindspot.openshift.systemd_exporter with "
    "-e systemd_exporter_mode=sidecar -e systemd_exporter_unmanage_cmo=true."
)


def drops_restarts(monitor: Object) -> bool:
    """Whether a ServiceMonitor's rules on the series' name alone discard our counter."""
    for rule in monitor["spec"]["endpoints"][0].get("metricRelabelings", []):
        action = rule.get("action", "").lower()
        if action in ("keep", "drop") and rule.get("sourceLabels") == ["__name__"]:
            pattern = rule.get("regex", ".*")
            if not re2.problem(pattern) and re2.matches(pattern, series.RESTARTS) == (action == "drop"):
                return True
    return False


def _on(problem: str, nodes: Collection[str]) -> str | None:
    more = f" and {len(nodes) - 3} more" if len(nodes) > 3 else ""
    return f"{problem} on {', '.join(sorted(nodes)[:3])}{more}" if nodes else None


class Hops:
    def __init__(self, now: Reader, stack: Stack) -> None:
        self._daemon_set = daemon_set_in(stack)
        self._reader, self._cluster, self._prometheus = now, now.cluster, stack.prometheus(now.cluster)

    def of_daemon_set(self) -> Iterator[Hop]:
        both = sidecar.is_present(self._reader.get(NODE_EXPORTER))
        yield check("mode", f"{NODE_EXPORTER} has our side-car as well" if both else None, detail="no side-car")
        dead = placement.stranded_nodes(self._cluster, self._daemon_set)
        yield from placement.warnings(dead)
        pods = workloads.rollout(self._cluster, self._daemon_set)
        yield pods
        if pods.state == health.OK:  # else it matches no node
            yield workloads.scraped(self._prometheus, self._daemon_set.namespace, NAME, dead)
            yield from self._data(self._daemon_set, NAME, NODE_EXPORTER, dead)

    def of_sidecar(self, parts: sidecar.Parts | None, verifies: bool) -> Iterator[Hop]:
        live, problem = self._reader.get(NODE_EXPORTER), None
        if not sidecar.is_present(live):
            problem = f"the side-car is gone from {NODE_EXPORTER}: the cluster monitoring operator reverts such edits"
        elif parts and not sidecar.holds(live, parts):
            problem = f"the side-car in {NODE_EXPORTER} was changed"
        yield check("sidecar", problem, _RESTORE_SIDECAR, "in place")
        managed = "the cluster monitoring operator is managed or running, and will revert the side-car"
        if not monitoring_operator.is_stopped(self._reader):
            yield check("operator", managed, _RESTORE_SIDECAR)
        if verifies:  # a run that changes things has warned of this already
            cost = f"it is stopped, which blocks upgrades, and {EXPIRY}"
            yield check("operator", cost, _USE_DAEMON_SET, state=health.WARNING)
        dead = placement.stranded_nodes(self._cluster, NODE_EXPORTER)
        yield from placement.warnings(dead)
        pods = workloads.rollout(self._cluster, NODE_EXPORTER)
        yield pods
        if pods.state == health.OK:
            yield from self._node_exporter_scrape(dead)
            yield from self._data(NODE_EXPORTER, SIDECAR, self._daemon_set, dead)

    def _node_exporter_scrape(self, dead: Collection[str]) -> Iterator[Hop]:
        """Each collection profile has a ServiceMonitor, and Prometheus' targets tell which is in force."""
        namespace = NODE_EXPORTER.namespace
        monitors = self._reader.items(_SERVICE_MONITOR, namespace, f"app.kubernetes.io/name={NODE_EXPORTER.name}")
        by_name = {monitor["metadata"]["name"]: monitor for monitor in monitors}
        active = [name for name in by_name if self._prometheus.targets(f"serviceMonitor/{namespace}/{name}/0")]
        keeping = [name for name in active if not drops_restarts(by_name[name])]
        if active and not keeping:
            problem = f"the collection profile's ServiceMonitor {namespace}/{active[0]} drops the systemd series"
            yield check("profile", problem, _USE_DAEMON_SET)
        yield workloads.scraped(self._prometheus, namespace, keeping[0] if keeping else NODE_EXPORTER.name, dead)
        profile = monitoring_stack.collection_profile(self._reader)
        coming = f"the collection profile {profile} is configured, and drops the series once it is in force"
        yield check("profile", coming if profile != "full" else None, _USE_DAEMON_SET, "keeps the series", WARNING)

    def _pods(self, workload: Ref, dead: Collection[str]) -> list[Object]:
        pods = self._cluster.items(POD, workload.namespace, f"app.kubernetes.io/name={workload.name}")
        return [pod for pod in pods if placement.node_of(pod) not in dead]

    def _data(self, workload: Ref, container: str, other_mode: Ref, dead: Collection[str]) -> Iterator[Hop]:
        pods = self._pods(workload, dead)

        def lacking(expression: str) -> dict[str, Object]:
            """By pod, so that what a replaced pod left in Prometheus does not count."""
            found = {one.labels.get("pod") for one in self._prometheus.query(f"count by (pod) ({expression})")}
            return {placement.node_of(pod): pod for pod in pods if pod["metadata"]["name"] not in found}

        def hop(name: str, problem: str, expression: str, detail: str, on_node: str = "") -> Hop:
            failing = lacking(expression)
            if not failing:
                return check(name, None, detail=detail)
            node = min(failing)
            names = [one["name"] for one in failing[node]["spec"]["containers"]]
            # The upstream exporter, where there is one, is what talks to systemd.
            source = f"{container}-upstream" if name == "dbus" and f"{container}-upstream" in names else container
            fix = workloads.read_and_restart(workload.namespace, failing[node]["metadata"]["name"], source)
            return check(name, _on(problem, failing), f"Check {on_node} on {node}. {fix}" if on_node else fix)

        here = f'{{namespace="{workload.namespace}"}}'
        yield hop("series", "no series from the exporter", series.SUCCESS + here, "arriving")
        answering = f"{series.SUCCESS}{here} == 1"
        yield hop("dbus", "the exporter cannot read systemd", answering, f"{len(pods)} nodes answer", "D-Bus")
        fresh = f"time() - {series.LAST_SUCCESS}{here} < {series.STALE_AFTER}"
        yield hop("freshness", f"the last collection is over {series.STALE_AFTER} s old", fresh, "current", "the clock")
        yield self._duplicates(other_mode, dead)
        empty = _on("none of the listed units is loaded", lacking(series.STATE + here))
        found = self._prometheus.query(f"count by (name) ({series.STATE}{here})")
        fix = f"{_RUN} -e systemd_exporter_units=defaults, or a list of units that the nodes have."
        yield check("units", empty, fix, f"{len(found)} found", WARNING)

    def _duplicates(self, other_mode: Ref, dead: Collection[str]) -> Hop:
        twice = {
            placement.node_of(pod): pod["metadata"]["name"]
            for pod in self._pods(other_mode, dead)
            if dig(pod, "status", "phase") == "Running"
            and any(one["name"] in (NAME, SIDECAR) for one in pod["spec"]["containers"])
        }
        fix = f"{health.RERUN} It waits until the pods of {other_mode} are replaced or gone."
        return check("duplicates", _on("the other mode's pods still run", twice), fix, "none")
