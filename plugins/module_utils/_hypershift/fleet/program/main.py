"""Publishes a management cluster's HostedClusters and NodePools. A scrape reads only the watched copies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from ...._core.objects import Object
from ...._pod import serving
from ...._pod.informer import Informer, Key
from ...._pod.kube import Api
from .. import clusters as fleet

with suppress(ImportError):  # it is in the program's archive
    from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
    from prometheus_client.core import GaugeMetricFamily

_VERSIONS = ("v1beta1", "v1alpha1")


def _gauge(name: str, text: str, labels: str, rows: Iterable[tuple[Sequence[str], float]]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"hypershift_fleet_{name}", text, labels=labels.split())
    for values, value in rows:
        family.add_metric(values, value)
    return family


def _cluster_families(clusters: Mapping[Key, fleet.HostedCluster]) -> Iterator[GaugeMetricFamily]:
    yield _gauge("hostedclusters", "The number of HostedClusters.", "", [((), len(clusters))])
    yield _gauge(
        "hostedcluster_info",
        "A HostedCluster, with the version that it runs and the one that it moves to.",
        "namespace name _id platform version desired_version",
        (((*key, one.cluster_id, one.platform, one.version, one.desired_version), 1) for key, one in clusters.items()),
    )


def _pool_families(pools: Mapping[Key, fleet.NodePool]) -> Iterator[GaugeMetricFamily]:
    yield _gauge("nodepools", "The number of NodePools.", "", [((), len(pools))])
    yield _gauge(
        "nodepool_info",
        "A NodePool.",
        "namespace name hostedcluster platform version autorepair autoscaling",
        (
            (
                (
                    *key,
                    one.cluster,
                    one.platform,
                    one.version,
                    str(one.autorepair).lower(),
                    str(one.autoscaling).lower(),
                ),
                1,
            )
            for key, one in pools.items()
        ),
    )
    for field, text in (
        ("replicas", "The nodes that a NodePool has."),
        ("min_replicas", "The fewest nodes that a NodePool asks for."),
        ("max_replicas", "The most nodes that a NodePool asks for."),
    ):
        rows = (((*key, one.cluster), getattr(one, field)) for key, one in pools.items())
        yield _gauge(f"nodepool_{field}", text, "namespace name hostedcluster", rows)


class Fleet:
    """A kind that has never been listed has no series, so that not knowing cannot read as an empty fleet."""

    def __init__(self, clusters: Informer[fleet.HostedCluster], pools: Informer[fleet.NodePool]) -> None:
        self._clusters, self._pools = clusters, pools

    def is_complete(self) -> bool:
        return self._clusters.synced.is_set() and self._pools.synced.is_set()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        has_clusters, has_pools = self._clusters.synced.is_set(), self._pools.synced.is_set()
        clusters, pools = self._clusters.items(), self._pools.items()
        yield _gauge(
            "api_up",
            "Whether the exporter follows this kind. At 0, its series are the last that were known.",
            "kind",
            [(["HostedCluster"], self._clusters.healthy), (["NodePool"], self._pools.healthy)],
        )
        if has_clusters:
            yield from _cluster_families(clusters)
        if has_pools:
            yield from _pool_families(pools)
        if has_clusters and has_pools:
            counts = Counter((namespace, pool.cluster) for (namespace, _name), pool in pools.items())
            rows = ((key, counts[key]) for key in clusters)
            yield _gauge("hostedcluster_nodepools", "The NodePools of a HostedCluster.", "namespace name", rows)
        failing = [("HostedCluster", *key, name) for key, one in clusters.items() for name in one.failing]
        failing += [("NodePool", *key, name) for key, one in pools.items() for name in one.failing]
        yield _gauge(
            "failing_condition",
            "A condition whose status is not the healthy one.",
            "kind namespace name condition",
            ((labels, 1) for labels in failing),
        )


def _paths(plural: str) -> list[str]:
    return [f"/apis/hypershift.openshift.io/{version}/{plural}" for version in _VERSIONS]


def main(config: Object) -> None:
    api = Api.in_cluster()
    collector = Fleet(
        Informer(api, _paths("hostedclusters"), fleet.hosted_cluster).start(),
        Informer(api, _paths("nodepools"), fleet.node_pool).start(),
    )
    registry = CollectorRegistry()
    registry.register(collector)
    ProcessCollector(registry=registry)
    endpoint = serving.Endpoint(lambda: generate_latest(registry), serving.gate(api), ready=collector.is_complete)
    endpoint.serve_forever()
