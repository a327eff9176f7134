"""The hops from a node's exporter to the console."""

from __future__ import annotations

from collections.abc import Iterator

from .._core import health
from .._core.objects import NODE, POD, Object
from .._core.run import PLATFORM
from .._kube.reader import Reader
from .._kube.stacks import Site
from .._windows.nodes import Node
from .._windows.targets import Targets, failure
from .discover import WMCO_NAMESPACE
from .pod_rules import NAMES
from .series import JOB, either
from .settings import ROLE

_SCRAPE_FIX = f"Check that the network and {ROLE}_allowed_sources let Prometheus reach that port."


def address(now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
    if not entry["has_node"] or "node_ip" in entry["given"]:
        return
    node = now.once("nodes", lambda: {node.name: node for node in map(Node.of, now.items(NODE))}).get(name)
    if node is None:
        yield health.check("address", "the Node is gone", "Run blindspot.openshift.reconcile.")
    else:
        moved = f"the Node now has the address {node.ip}" if node.ip != entry["ip"] else None
        yield health.check("address", moved, detail=entry["ip"])


def scrape(targets: Targets, now: Reader, name: str, entry: Object | None) -> Iterator[health.Hop]:
    return targets.hops(now, name, entry, _SCRAPE_FIX)


def of_wmco(now: Reader, name: str) -> Iterator[health.Hop]:
    """Its exporter is not ours to mend, so a fault only warns."""
    by_node = Targets(JOB, WMCO_NAMESPACE.removeprefix("openshift-")).by_node(now)
    if isinstance(by_node, str):
        return  # our own nodes' hops say so
    targets = by_node.get(name, [])
    label = f"Run `oc label namespace {WMCO_NAMESPACE} openshift.io/cluster-monitoring=true --overwrite`."
    problem = None if targets else "Prometheus has no target for the operator's exporter"
    yield health.check("wmco discovery", problem, label, "by the operator's monitor", health.WARNING)
    for target in targets:
        fix = f"Read `oc -n {WMCO_NAMESPACE} logs deployment/windows-machine-config-operator`."
        yield health.check("wmco scrape", failure(target), fix, target["scrapeUrl"], health.WARNING)


def console(site: Site, now: Reader, name: str) -> Iterator[health.Hop]:
    def nodes_with(expression: str, label: str = "instance") -> set[str]:
        found = now.once(
            expression, lambda: site.stack.prometheus(now.cluster).query(f"count by ({label}) ({expression})")
        )
        return {series.labels.get(label, "") for series in found}

    yield health.check(
        "console",
        None
        if name in nodes_with(f'node_memory_MemTotal_bytes{{job="{JOB}"}}')
        else "no memory is recorded for the node",
        f"Wait a minute, and keep cpu, memory (before 0.29: cs), net and logical_disk in {ROLE}_collectors.",
        state=health.WARNING,
    )
    if not site.sees_platform:
        yield health.check("pod graphs", None, detail="off: they need rules that can read the platform's series")
        return
    if not now.cluster.has_any(POD, fields=f"spec.nodeName={name},status.phase=Running"):
        yield health.check("pod graphs", None, detail="the node runs no pod")
        return
    reported = either(f'PREFIX_container_cpu_usage_seconds_total{{job="{JOB}"}}')
    problem, fix = "", f"Wait a minute, and keep container in {ROLE}_collectors."
    if name not in nodes_with(reported):
        problem = "the exporter reports none of the node's containers"
    elif site.stack.name == PLATFORM and name not in nodes_with(NAMES, "node"):
        problem = "nothing names the pods of the node's containers"
        fix = f"Wait a minute. Under the collection profile minimal, set {ROLE}_version to 0.31 or newer."
    yield health.check("pod graphs", problem, fix, state=health.WARNING)
