"""Where a workload's pods are, and which of them are stranded on a node that is NotReady."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .._core import health
from .._core.objects import NODE, OS_LABEL, POD, Kind, Object, Ref, dig, labels_of
from .client import ApiError, Cluster
from .prometheus import is_ready

DAEMON_SET = Kind("apps", "DaemonSet")
REVISION = Kind("apps", "ControllerRevision")
_HASH = "controller-revision-hash"
_SHOWN = 10


def dead_nodes(cluster: Cluster) -> set[str]:
    """Someone who may not list Nodes gets none excused."""
    try:
        return {node["metadata"]["name"] for node in cluster.items(NODE) if not is_ready(node)}
    except ApiError as error:
        if error.status != 403:
            raise
        return set()


def node_of(pod: Object) -> str:
    """Until a DaemonSet's pod is scheduled, only its affinity names its node."""
    required = dig(pod, "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
    fields = (field for term in dig(required, "nodeSelectorTerms", default=[]) for field in term.get("matchFields", []))
    return str(pod["spec"].get("nodeName") or next((field["values"][0] for field in fields), ""))


def listed(nodes: Collection[str]) -> str:
    more = f" and {len(nodes) - _SHOWN} more" if len(nodes) > _SHOWN else ""
    return ", ".join(sorted(nodes)[:_SHOWN]) + more


class Placement:
    def __init__(self, cluster: Cluster, workload: Object, dead: Collection[str]) -> None:
        self._cluster, self.workload = cluster, workload
        self._selector = ",".join(
            f"{key}={value}" for key, value in workload["spec"]["selector"]["matchLabels"].items()
        )
        pods = cluster.items(POD, workload["metadata"]["namespace"], self._selector)
        self.working = [pod for pod in pods if node_of(pod) not in dead]
        self.stranded = [pod for pod in pods if node_of(pod) in dead]
        self.dead = {node_of(pod) for pod in self.stranded}

    @property
    def is_observed(self) -> bool:
        generation: int = self.workload["metadata"]["generation"]
        return bool(dig(self.workload, "status", "observedGeneration", default=0) >= generation)

    @property
    def reachable(self) -> int:
        """How many Ready nodes should run the DaemonSet."""
        return max(int(dig(self.workload, "status", "desiredNumberScheduled", default=0)) - len(self.dead), 0)

    def outdated(self) -> list[Object]:
        """The DaemonSet's pods on Ready nodes that have an earlier template. Its status does not say where they are."""
        metadata, status = self.workload["metadata"], self.workload.get("status", {})
        if status.get("updatedNumberScheduled", 0) >= status.get("desiredNumberScheduled", 0):
            return []
        revisions = [
            revision
            for revision in self._cluster.items(REVISION, metadata["namespace"], self._selector)
            if metadata["uid"] in (owner["uid"] for owner in revision["metadata"].get("ownerReferences", []))
        ]
        newest = labels_of(max(revisions, key=lambda revision: revision["revision"], default=None)).get(_HASH)
        return [pod for pod in self.working if labels_of(pod).get(_HASH) != newest]


def stranded_nodes(cluster: Cluster, ref: Ref) -> set[str]:
    """The NotReady nodes on which a workload has a pod, or on which a DaemonSet that is yet to come will."""
    dead = dead_nodes(cluster)
    workload = cluster.get(ref) if dead else None
    if dead and not workload and ref.kind == DAEMON_SET:
        return dead & {node["metadata"]["name"] for node in cluster.items(NODE, "", f"{OS_LABEL}=linux")}
    return Placement(cluster, workload, dead).dead if workload else set()


def warnings(dead: Collection[str]) -> Iterable[health.Hop]:
    """One node's outage must not hide that all the others deliver."""
    if not dead:
        return []
    subject = "a node is" if len(dead) == 1 else f"{len(dead)} nodes are"
    fix = f"See `oc describe node {min(dead)}`. A node's pod starts by itself once the node is Ready."
    return [
        health.Hop("nodes", health.WARNING, f"{subject} NotReady, so no data comes from there: {listed(dead)}", fix)
    ]
