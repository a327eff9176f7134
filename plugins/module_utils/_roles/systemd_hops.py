"""Follows the systemd series from each node's bus to the platform's Prometheus."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress

from .._cluster import workloads
from .._cluster.client import Cluster
from .._cluster.monitoring_operator import MonitoringOperator
from .._cluster.prometheus import Prometheus
from .._cluster.reader import Reader
from .._model import health, re2
from .._model import systemd_series as series
from .._model.health import WARNING, Hop, check
from .._model.objects import CONFIG_MAP, POD, Kind, Object, Ref, dig
from .._model.systemd_exporter import EXPIRY
from .._render import systemd_sidecar
from .._render.systemd_exporter import DAEMON_SET, NAME, NODE_EXPORTER, SIDECAR

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_SERVICE_MONITOR = Kind("monitoring.coreos.com", "ServiceMonitor")
_CONFIG = Ref(CONFIG_MAP, NODE_EXPORTER.namespace, "cluster-monitoring-config")
_USE_DAEMON_SET = "Install with systemd_exporter_mode=daemonset."


def configured_profile(reader: Reader) -> str:
    try:
        config = yaml.safe_load(dig(reader.get(_CONFIG), "data", "config.yaml", default=""))
    except yaml.YAMLError:  # the operator ignores it too
        config = None
    return str(dig(config, "prometheusK8s", "collectionProfile") or "full")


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
    def __init__(self, reader: Reader, cluster: Cluster, prometheus: Prometheus) -> None:
        self._reader, self._cluster, self._prometheus = reader, cluster, prometheus

    def of_daemon_set(self) -> Iterator[Hop]:
        both = systemd_sidecar.is_present(self._reader.get(NODE_EXPORTER))
        yield check("mode", f"{NODE_EXPORTER} has our side-car as well" if both else None, detail="no side-car")
        pods = workloads.rollout(self._cluster, DAEMON_SET)
        yield pods
        if pods.state == health.OK:  # else it matches no node
            yield workloads.scraped(self._prometheus, DAEMON_SET.namespace, NAME)
            yield from self._data(DAEMON_SET, NAME, NODE_EXPORTER)

    def of_sidecar(self, parts: systemd_sidecar.Parts | None, operator: MonitoringOperator) -> Iterator[Hop]:
        live, problem = self._reader.get(NODE_EXPORTER), None
        if not systemd_sidecar.is_present(live):
            problem = f"the side-car is gone from {NODE_EXPORTER}: the cluster monitoring operator reverts such edits"
        elif parts and not systemd_sidecar.holds(live, parts):
            problem = f"the side-car in {NODE_EXPORTER} was changed"
        fix = "Install again, with systemd_exporter_mode=daemonset or with systemd_exporter_unmanage_cmo=true."
        yield check("sidecar", problem, fix, "in place")
        managed = "the cluster monitoring operator is managed or running, and will revert the side-car"
        if not operator.is_stopped():
            yield check("operator", managed, fix)
        cost = f"it is stopped, which blocks upgrades, and {EXPIRY}"
        yield check("operator", cost, "Prefer systemd_exporter_mode=daemonset.", state=health.WARNING)
        pods = workloads.rollout(self._cluster, NODE_EXPORTER)
        yield pods
        if pods.state == health.OK:
            yield from self._node_exporter_scrape()
            yield from self._data(NODE_EXPORTER, SIDECAR, DAEMON_SET)

    def _node_exporter_scrape(self) -> Iterator[Hop]:
        """Each collection profile has a ServiceMonitor, and Prometheus' targets tell which is in force."""
        namespace = NODE_EXPORTER.namespace
        monitors = self._reader.items(_SERVICE_MONITOR, namespace, f"app.kubernetes.io/name={NODE_EXPORTER.name}")
        by_name = {monitor["metadata"]["name"]: monitor for monitor in monitors}
        active = [name for name in by_name if self._prometheus.targets(f"serviceMonitor/{namespace}/{name}/0")]
        keeping = [name for name in active if not drops_restarts(by_name[name])]
        if active and not keeping:
            problem = f"the collection profile's ServiceMonitor {namespace}/{active[0]} drops the systemd series"
            yield check("profile", problem, _USE_DAEMON_SET)
        yield workloads.scraped(self._prometheus, namespace, keeping[0] if keeping else NODE_EXPORTER.name)
        profile = configured_profile(self._reader)
        coming = f"{_CONFIG} asks for the collection profile {profile}, which drops the series once it is in force"
        yield check("profile", coming if profile != "full" else None, _USE_DAEMON_SET, "keeps the series", WARNING)

    def _pods(self, workload: Ref) -> list[Object]:
        return self._cluster.items(POD, workload.namespace, f"app.kubernetes.io/name={workload.name}")

    def _data(self, workload: Ref, container: str, other_mode: Ref) -> Iterator[Hop]:
        # By pod, so that what a replaced pod left in Prometheus does not count.
        nodes = {pod["metadata"]["name"]: pod["spec"].get("nodeName", "") for pod in self._pods(workload)}

        def lacking(expression: str) -> set[str]:
            found = {one.labels.get("pod") for one in self._prometheus.query(f"count by (pod) ({expression})")}
            return {node for pod, node in nodes.items() if pod not in found}

        here = f'{{namespace="{workload.namespace}"}}'
        logs = f"Read `oc -n {workload.namespace} logs POD -c {container}` for that node's pod."
        yield check("series", _on("no series from the exporter", lacking(series.SUCCESS + here)), logs, "arriving")
        failing = lacking(f"{series.SUCCESS}{here} == 1")
        yield check("dbus", _on("the exporter cannot read systemd", failing), logs, f"{len(nodes)} nodes answer")
        stale = lacking(f"time() - {series.LAST_SUCCESS}{here} < {series.STALE_AFTER}")
        problem = _on(f"the last collection is over {series.STALE_AFTER} s old", stale)
        yield check("freshness", problem, f"{logs} Check the node's clock too.", "current")
        twice = {
            pod["spec"].get("nodeName", "")
            for pod in self._pods(other_mode)
            if dig(pod, "status", "phase") == "Running"
            and any(one["name"] in (NAME, SIDECAR) for one in pod["spec"]["containers"])
        }
        problem = _on("the other mode's pods still run", twice)
        yield check("duplicates", problem, f"Wait until the pods of {other_mode} are replaced or gone.", "none")
        empty = _on("none of the listed units is loaded", lacking(series.STATE + here))
        found = self._prometheus.query(f"count by (name) ({series.STATE}{here})")
        yield check("units", empty, "Check systemd_exporter_units.", f"{len(found)} found", WARNING)
