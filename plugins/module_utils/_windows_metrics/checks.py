"""The hops from a node's exporter to the console."""

from __future__ import annotations

from collections.abc import Iterator

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import NODE, Object
from .._kube.prometheus import Prometheus
from .._kube.reader import Reader
from .._windows.nodes import Node
from .objects import NAME, NAMESPACE
from .rules import JOB
from .settings import ROLE

_SCRAPE_FIX = f"Check that the network and {ROLE}_allowed_sources let Prometheus reach that port."


def _url(entry: Object) -> str:
    host = f"[{entry['ip']}]" if ":" in entry["ip"] else entry["ip"]
    return f"{'https' if entry['tls'] else 'http'}://{host}:{entry['port']}/metrics"


def _targets(now: Reader) -> dict[str, list[Object]] | str:
    """By node, or why Prometheus cannot tell."""
    by_node: dict[str, list[Object]] = {}
    try:
        for number in range(2):  # HTTP and HTTPS
            for target in Prometheus(now.cluster).targets(f"serviceMonitor/{NAMESPACE}/{NAME}/{number}"):
                by_node.setdefault(target["labels"]["instance"], []).append(target)
    except ClusterError as error:
        return str(error)
    return by_node


def address(now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
    if not entry["has_node"] or "node_ip" in entry["given"]:
        return
    node = now.once("nodes", lambda: {node.name: node for node in map(Node.of, now.items(NODE))}).get(name)
    if node is None:
        fix = f"In the inventory, give {name} {ROLE}_state=absent and {ROLE}_install=false. {health.RERUN}"
        yield health.check("address", "the Node is gone", fix)
    else:
        moved = f"the Node now has the address {node.ip}" if node.ip != entry["ip"] else None
        yield health.check("address", moved, detail=entry["ip"])


def scrape(now: Reader, name: str, entry: Object | None) -> Iterator[health.Hop]:
    """Without an entry, the node must be no target any more."""
    by_node = now.once("targets", lambda: _targets(now))
    if isinstance(by_node, str):
        yield health.check("prometheus", by_node, "Check it with `oc get clusteroperator monitoring`.")
        return
    targets, wanted = by_node.get(name, []), [_url(entry)] if entry else []
    urls = [target["scrapeUrl"] for target in targets]
    problem = f"Prometheus has {', '.join(urls) or 'no target'} in place of {''.join(wanted) or 'none'}"
    fix = "Read the logs of prometheus-operator and prometheus-k8s."
    yield health.check("discovery", problem if urls != wanted else None, fix)
    for target in targets:
        failure = None if target["health"] == "up" else target["lastError"] or "not scraped yet"
        yield health.check("scrape", failure, _SCRAPE_FIX, target["scrapeUrl"])


def console(now: Reader, name: str) -> Iterator[health.Hop]:
    def graphed() -> set[str]:
        recorded = Prometheus(now.cluster).query(f'node_memory_MemTotal_bytes{{job="{JOB}"}}')
        return {series.labels["instance"] for series in recorded}

    yield health.check(
        "console",
        None if name in now.once("graphed", graphed) else "no memory is recorded for the node",
        f"Wait a minute, and keep cpu, memory (before 0.29: cs), net and logical_disk in {ROLE}_collectors.",
        state=health.WARNING,
    )
