"""The namespace of the records and Leases. Under user workload monitoring it is ours, and all roles share it."""

from __future__ import annotations

from .._core.errors import ClusterError
from .._core.objects import MANAGED_BY, MANAGER, NAMESPACE, Object, Ref, dig
from .client import ApiError, Cluster, poll
from .manifests import manifest

OF_PLATFORM, OURS = "openshift-config", "blindspot"
REF = Ref(NAMESPACE, "", OURS)
MANIFEST = manifest("v1", "Namespace", OURS, labels={MANAGED_BY: MANAGER})
TERMINATION_TIMEOUT = 60


def create(cluster: Cluster, item: Object) -> Object:
    """This is a run's first write, so it also finds out that a cluster is not OpenShift."""
    place = Ref(NAMESPACE, "", item["metadata"]["namespace"])
    try:
        return cluster.create(item)
    except ApiError as error:
        if error.status not in (403, 404) or _is_usable(cluster.get(place)):
            raise
    if place != REF:
        raise ClusterError(
            f"{cluster.transport.server} has no namespace {place.name}, so it is not OpenShift. "
            "Check the kubeconfig's context."
        )
    await_termination(cluster)
    try:
        cluster.create(MANIFEST)
    except ApiError as error:
        if error.status != 409:
            raise
    return cluster.create(item)


def _is_usable(namespace: Object | None) -> bool:
    return bool(namespace) and not dig(namespace, "metadata", "deletionTimestamp")


def await_termination(cluster: Cluster) -> None:
    def is_settled() -> bool:
        return not dig(cluster.get(REF), "metadata", "deletionTimestamp")

    if not poll(f"waiting for {REF} to go", is_settled, TERMINATION_TIMEOUT, 0.5):
        raise ClusterError(f"{REF} is stuck terminating. See what holds it with `oc describe namespace {OURS}`.")
