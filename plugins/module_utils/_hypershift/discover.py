"""Finds the hosted control planes, with the same few lists however many there are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from .._core.objects import NAMESPACE, POD, PROMETHEUS_RULE, SERVICE, Kind, Object, dig, labels_of
from .._kube.client import concurrently
from .._kube.reader import WORTH_A_LIST, Reader
from .control_planes import (
    COREOS,
    HOSTED_CLUSTER,
    RHOBS,
    ControlPlane,
    is_hypershifts,
    is_network_operators,
    namespace_of,
)
from .scrape_sources import Pod

_MONITORS = ("ServiceMonitor", "PodMonitor")


def by_namespace(items: Iterable[Object]) -> dict[str, list[Object]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[item["metadata"]["namespace"]].append(item)
    return grouped


def pods(reader: Reader, namespaces: Sequence[str]) -> dict[str, list[Pod]]:
    """The running pods of each namespace, as they are now."""

    scopes = [""] if len(namespaces) > WORTH_A_LIST else namespaces
    found = by_namespace(item for items in concurrently(lambda one: reader.items(POD, one), scopes) for item in items)
    return {name: [pod for pod in map(Pod.of, found[name]) if pod] for name in namespaces}


class Discovery:
    def __init__(self, facts: Reader, only: Collection[str] = ()) -> None:
        """`only` are the namespaces of the planes to find, if not all."""
        self._facts, self._only = facts, only

    def around_planes(self, *kinds: Kind) -> list[Object]:
        """Everywhere, unless only some planes are wanted."""
        scopes = [(kind, namespace) for kind in kinds for namespace in self._only or [""]]
        return [item for items in concurrently(lambda scope: self._facts.items(*scope), scopes) for item in items]

    def everywhere(self, *kinds: Kind) -> list[Object]:
        """The server lists monitors much faster from its cache. Before a write, ours are read again from etcd."""
        lists = concurrently(lambda kind: self._facts.items(kind, from_cache=kind.name in _MONITORS), kinds)
        return [item for items in lists for item in items]

    @cached_property
    def namespaces(self) -> dict[str, Object]:
        """Without those that are being deleted."""
        live = (item for item in self.everywhere(NAMESPACE) if not dig(item, "metadata", "deletionTimestamp"))
        return {item["metadata"]["name"]: item for item in live}

    @cached_property
    def clusters(self) -> dict[str, Object]:
        """Every HostedCluster, by namespace/name."""
        items = self.everywhere(HOSTED_CLUSTER)
        return {f"{item['metadata']['namespace']}/{item['metadata']['name']}": item for item in items}

    @cached_property
    def network_rules(self) -> dict[str, list[Object]]:
        """The network operator's PrometheusRules, by namespace."""
        return by_namespace(filter(is_network_operators, self.around_planes(PROMETHEUS_RULE)))

    @cached_property
    def planes(self) -> list[ControlPlane]:
        """Those of the hosted clusters that have a namespace and an ID, in the order of their namespaces."""
        # All at once, so that the server works on one while we read another.
        own = () if self._only else (*(Kind(COREOS, kind) for kind in _MONITORS), SERVICE, PROMETHEUS_RULE)
        self.everywhere(*own, NAMESPACE, HOSTED_CLUSTER)
        monitors = {
            group: by_namespace(filter(is_hypershifts, self.around_planes(*(Kind(group, kind) for kind in _MONITORS))))
            for group in (COREOS, RHOBS)
        }
        services = by_namespace(self.around_planes(SERVICE))
        planes = {}
        for cluster, item in self.clusters.items():
            name, cluster_id = namespace_of(item), dig(item, "spec", "clusterID")
            if name in self.namespaces and cluster_id and (not self._only or name in self._only):
                namespace, group = self.namespaces[name], RHOBS if monitors[RHOBS][name] else COREOS
                planes[name] = ControlPlane(
                    namespace=name,
                    cluster=cluster,
                    cluster_id=cluster_id,
                    uid=namespace["metadata"]["uid"],
                    labels=labels_of(namespace),
                    group=group,
                    monitors=monitors[group][name],
                    services=services[name],
                    hosted_cluster=item,
                )
        return [planes[name] for name in sorted(planes)]
