"""The cluster's side of `windows_monitoring`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from .._core import health
from .._core.errors import ClusterError, InputError
from .._core.objects import CONFIG_MAP, NAMESPACE, PROMETHEUS_RULE, SECRET, Kind, Object, Ref, dig, labels_of
from .._kube import permissions
from .._kube.client import poll
from .._kube.manifests import PLATFORM_MONITORED
from .._kube.permissions import Need
from .._kube.prometheus import Prometheus
from .._windows import jobs
from .._windows.fleet import WindowsFleet
from .._windows.jobs import Job
from .._windows.nodes import Node, cluster_networks, merge_networks
from . import objects as render
from .rules import JOB
from .settings import ROLE, Settings

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_NETWORK = Ref(Kind("config.openshift.io", "Network"), "", "cluster")
_INSTALL_CONFIG = Ref(CONFIG_MAP, "kube-system", "cluster-config-v1")
_WMCO_RULES = Ref(PROMETHEUS_RULE, "openshift-windows-machine-config-operator", "windows-prometheus-k8s-rules")
_SCRAPE_FIX = f"Check that the network and {ROLE}_allowed_sources let Prometheus reach that port."


def _url(entry: Object) -> str:
    host = f"[{entry['ip']}]" if ":" in entry["ip"] else entry["ip"]
    return f"{'https' if entry['tls'] else 'http'}://{host}:{entry['port']}/metrics"


class Monitoring(WindowsFleet):
    program = "the exporter"
    location_setting = "msi_url"
    query = f'up{{job="{JOB}", namespace="{render.NAMESPACE}"}}'

    def expects(self, node: Node | None) -> bool:
        return not (node and node.wmco)

    def complete(self, job: Job, node: Node) -> None:
        settings = Settings.of(job.given)
        if node.wmco:
            job.action = jobs.SKIP if job.action == jobs.VERIFY else jobs.UNREGISTER
            job.reason = "the Windows Machine Config Operator manages this node, and runs its own exporter"
        elif not settings.install:
            job.action = jobs.SKIP if job.action == jobs.VERIFY else jobs.REGISTER
        else:
            job.facts["allowed_sources"] = merge_networks(job.given.get("allowed_sources") or self._networks)
            if not job.facts["allowed_sources"]:
                raise InputError(f"The cluster does not tell its networks. Set {ROLE}_allowed_sources.")

    def entry(self, job: Job) -> Object:
        settings = Settings.of(job.given)
        return {"version": settings.version, "port": settings.port, "tls": settings.tls}

    def objects(self, state: Object) -> Sequence[Object]:
        return render.objects(state["nodes"], state.get("certificate", False), self._recorded_by_wmco)

    def needs(self, planned: Sequence[Job]) -> list[Need]:
        needs = Prometheus(self.cluster).needs if self.run.wait and self.run.operation != "uninstall" else []
        if self._wants_certificate(planned):
            needs += permissions.to(self.cluster, "get", SECRET, render.NAMESPACE)
        return needs

    def prepared(self, state: Object, planned: Sequence[Job]) -> Object:
        served = any(entry["tls"] for entry in state.get("nodes", {}).values())
        return {**state, "certificate": True} if self._wants_certificate(planned) and not served else state

    def await_prepared(self, planned: Sequence[Job]) -> None:
        if not poll(lambda: self.cluster.get(render.CERTIFICATE), self.run.wait_timeout):
            raise ClusterError(
                f"The service CA has not made {render.CERTIFICATE} in {self.run.wait_timeout} s. "
                "Check it with `oc get clusteroperator service-ca`."
            )

    def await_data(self, finished: Sequence[Job]) -> None:
        entries = self.applier.record().state.get("nodes", {})
        if not entries:
            return
        problems: list[str] = []

        def flowing() -> bool:
            try:
                targets = self._targets()
            except ClusterError as error:
                problems[:] = [str(error)]
                return False
            problems.clear()
            for job in finished:
                if job.node in entries:
                    hops = health.follow(job.node, self._scrape_hops(entries[job.node], targets.get(job.node, [])))
                    problems.extend(f"{job.node}: {hop['detail']}. {hop['fix']}" for hop in hops if hop["fix"])
                elif job.node in targets:
                    problems.append(f"{job.node} is still a target.")
            return not problems

        if not poll(flowing, self.run.wait_timeout):
            raise ClusterError(
                f"Everything is applied, but after {self.run.wait_timeout} s Prometheus does not agree. "
                + " ".join(problems[:5])
            )

    def hops(self, name: str, entry: Object) -> Iterator[health.Hop]:
        node = self.nodes.get(name)
        if entry["has_node"] and "node_ip" not in entry["given"]:
            if node is None:
                fix = f"In the inventory, give {name} {ROLE}_state=absent and {ROLE}_install=false. {health.RERUN}"
                yield health.check("address", "the Node is gone", fix)
                return
            moved = f"the Node now has the address {node.ip}" if node.ip != entry["ip"] else None
            yield health.check("address", moved, detail=entry["ip"])
        try:
            targets, graphed = self._seen_by_prometheus
        except ClusterError as error:
            yield health.check("prometheus", str(error), "Check it with `oc get clusteroperator monitoring`.")
            return
        yield from self._scrape_hops(entry, targets.get(name, []))
        yield health.check(
            "console",
            None if name in graphed else "no memory is recorded for the node",
            f"Wait a minute, and keep cpu, memory (before 0.29: cs), net and logical_disk in {ROLE}_collectors.",
            state=health.WARNING,
        )

    @staticmethod
    def _scrape_hops(entry: Object, targets: Sequence[Object]) -> Iterator[health.Hop]:
        url = _url(entry)
        urls = [target["scrapeUrl"] for target in targets]
        problem = None if urls == [url] else f"Prometheus has {', '.join(urls) or 'no target'} in place of {url}"
        yield health.check("discovery", problem, "Read the logs of prometheus-operator and prometheus-k8s.")
        problem = None if targets[0]["health"] == "up" else targets[0]["lastError"] or "not scraped yet"
        yield health.check("scrape", problem, _SCRAPE_FIX, url)

    @staticmethod
    def _wants_certificate(planned: Sequence[Job]) -> bool:
        return any(job.action == jobs.INSTALL and job.given.get("tls") for job in planned)

    def _targets(self) -> dict[str, list[Object]]:
        prometheus = Prometheus(self.cluster)
        by_node: dict[str, list[Object]] = {}
        for number in range(2):  # HTTP and HTTPS
            for target in prometheus.targets(f"serviceMonitor/{render.NAMESPACE}/{render.NAME}/{number}"):
                by_node.setdefault(target["labels"]["instance"], []).append(target)
        return by_node

    @cached_property
    def _seen_by_prometheus(self) -> tuple[dict[str, list[Object]], set[str]]:
        recorded = Prometheus(self.cluster).query(f'node_memory_MemTotal_bytes{{job="{JOB}"}}')
        return self._targets(), {series.labels["instance"] for series in recorded}

    @cached_property
    def _networks(self) -> list[str]:
        network, config = self.applier.reader.get(_NETWORK), self.applier.reader.get(_INSTALL_CONFIG)
        try:
            install_config = yaml.safe_load(dig(config, "data", "install-config", default=""))
        except yaml.YAMLError:
            install_config = None
        machine = dig(install_config, "networking", "machineNetwork", default=[])
        pods = dig(network, "status", "clusterNetwork") or dig(network, "spec", "clusterNetwork", default=[])
        return cluster_networks(
            self.node_objects, [entry["cidr"] for entry in machine], [entry["cidr"] for entry in pods]
        )

    @cached_property
    def _recorded_by_wmco(self) -> dict[str, str]:
        """That operator's rules cover every Windows node, ours included, and two rules must not make one series."""
        groups = dig(self.applier.reader.get(_WMCO_RULES), "spec", "groups", default=[])
        labels = labels_of(self.applier.reader.get(Ref(NAMESPACE, "", _WMCO_RULES.namespace))) if groups else {}
        if not PLATFORM_MONITORED.items() <= labels.items():
            return {}  # they are never evaluated
        return {rule.get("record"): str(rule["expr"]) for group in groups for rule in group.get("rules", [])}
