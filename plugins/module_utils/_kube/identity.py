"""Which cluster a connection leads to."""

from __future__ import annotations

from typing import NamedTuple

from .._core.errors import ClusterError
from .._core.objects import CLUSTER_VERSION, dig
from .client import ApiError, Cluster

_PATH = "/apis/config.openshift.io/v1/clusterversions/version"


class Identity(NamedTuple):
    server: str
    id: str | None  # None where the ClusterVersion is missing, or this account may not read it

    def __str__(self) -> str:
        return f"{self.server} (ID {self.id or 'unknown'})"


def identify(cluster: Cluster, expected: str | None = None, source: str = "blindspot_cluster_id") -> Identity:
    """Refuses a cluster that does not prove to have the `expected` ID, which `source` has named."""
    try:
        version = cluster.request("GET", _PATH, f"read {CLUSTER_VERSION}")
    except ApiError as error:
        if error.status not in (403, 404):
            raise
        version = {}
    found = Identity(cluster.transport.server, dig(version, "spec", "clusterID"))
    if expected and not found.id:
        raise ClusterError(
            f"{source} names the cluster {expected}, but {found.server} does not show its ID, so nothing more was "
            "changed. Check the kubeconfig's context, and that `oc get clusterversion` works with it."
        )
    if expected and str(found.id).lower() != expected.lower():
        raise ClusterError(
            f"{source} names the cluster {expected}, but the kubeconfig leads to {found}, so nothing was changed "
            "there. Log in to the cluster that you meant."
        )
    return found
