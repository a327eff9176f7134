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

    @property
    def key(self) -> str:
        """The same for every way to reach one cluster."""
        return self.id or self.server

    def __str__(self) -> str:
        return f"{self.server} (ID {self.id or 'unknown'})"


def identify(cluster: Cluster) -> Identity:
    try:
        version = cluster.request("GET", _PATH, f"read {CLUSTER_VERSION}")
    except ApiError as error:
        if error.status not in (403, 404):
            raise
        version = {}
    return Identity(cluster.transport.server, dig(version, "spec", "clusterID"))


def require(found: Identity, expected: str) -> None:
    """Refuse a cluster that does not prove to have this ID."""
    meant = f"This run is meant for the cluster {expected}, by blindspot_cluster_id or because it began there,"
    if not found.id:
        raise ClusterError(
            f"{meant} but {found.server} does not show its ID, so nothing was changed there. Check the kubeconfig's "
            "context, and that `oc get clusterversion` works with it."
        )
    if found.id.lower() != expected.lower():
        raise ClusterError(
            f"{meant} but the kubeconfig leads to {found}, so nothing was changed there. Log in to the cluster that "
            "you meant."
        )


def require_server(cluster: Cluster, earlier: Identity) -> None:
    """Refuse a connection that an `oc login` has sent elsewhere since the cluster was identified."""
    if cluster.transport.server != earlier.server:
        raise ClusterError(f"The kubeconfig led to {earlier}, and now leads to {cluster.transport.server}. Run again.")
