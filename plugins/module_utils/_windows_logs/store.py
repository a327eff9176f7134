"""The store of the es_ settings: what the user has set, with the gaps filled from what the cluster offers."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._core.errors import InputError
from . import discover, pipeline
from .pipeline import Store
from .routing import STORE_NAME
from .settings import ROLE, from_cluster

_CLUSTER_IP_HINT = (
    "Windows hosts often cannot reach a ClusterIP: give the Service an external address that passes TLS through, "
    f"and set {ROLE}_es_host"
)
_NO_CA_HINT = (
    f"If no public CA has signed the store's certificate, set {ROLE}_es_ca_cert; for the cluster's own store, set "
    f"{ROLE}_es_server_name: {pipeline.SERVICE_NAME}"
)


@dataclass(frozen=True)
class FoundStore:
    settings: Mapping[str, Any]  # the options of `fluentd_config` that are no secrets
    from_secrets: Mapping[str, str]
    cluster_only: bool  # only a ClusterIP leads to it

    def described(self, store: Store) -> dict[str, Any]:
        """As `log_outputs_info` returns it."""
        lacks_ca = store.client_cert and not store.ca_cert
        return {
            "name": STORE_NAME,
            "type": "elasticsearch",
            "host": store.host,
            "port": store.port,
            "scheme": store.scheme,
            "layout": store.layout,
            "product": store.product,
            "server_name": store.server_name,
            "username": store.username,
            "from_secrets": dict(self.from_secrets),
            "cluster_only": self.cluster_only,
            "hint": _CLUSTER_IP_HINT if self.cluster_only else _NO_CA_HINT if lacks_ca else "",
        }


def find(given: Mapping[str, Any], named: Collection[str], offer: Mapping[str, Any]) -> FoundStore:
    """`named` also has the names of the secret settings."""
    if "es_host" not in named and not offer:
        raise InputError(f"{discover.NO_STORE}.")
    found = from_cluster(named, given, offer)
    if "es_host" not in named and not found["keys"] and not {"es_client_cert", "es_username"} & set(named):
        raise InputError(
            f"{discover.NAMESPACE} has no Secret collector or fluentd with the store's certificates. "
            f"Set {ROLE}_es_ca_cert, {ROLE}_es_client_cert and {ROLE}_es_client_key."
        )
    places = {name: f"{discover.NAMESPACE}/{found['secret']}/{key}" for name, key in found["keys"].items()}
    return FoundStore({**found["settings"], **given}, places, bool(found.get("cluster_only")))
