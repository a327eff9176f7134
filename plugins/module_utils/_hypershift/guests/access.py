"""Reaches a hosted cluster's own API server, with the kubeconfigs that HyperShift keeps beside its control plane."""

from __future__ import annotations

import base64
from contextlib import suppress
from typing import NamedTuple

from ..._core.errors import ClusterError
from ..._core.objects import SECRET, Object, Ref, dig
from ..._kube.client import Cluster
from ..._kube.reader import Reader

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_OUTSIDE, _INSIDE = "admin-kubeconfig", "service-network-admin-kubeconfig"


class Guest(NamedTuple):
    cluster: Cluster  # as its admin
    server: str  # as pods beside the control plane reach it
    ca: str  # of that address, in Base64


def _kubeconfig(reader: Reader, namespace: str, name: str) -> tuple[Object, Object] | None:
    """Its cluster and its user, without anything that names a file or a command on the controller."""
    ref = Ref(SECRET, namespace, name)
    text = dig(reader.get(ref), "data", "kubeconfig")
    if not text:
        return None
    try:
        config = yaml.safe_load(base64.b64decode(text))
        place, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        if not place["server"].startswith("https://"):
            raise ValueError
        return (
            {key: place[key] for key in ("server", "certificate-authority-data")},
            {key: user[key] for key in ("client-certificate-data", "client-key-data")},
        )
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError):
        raise ClusterError(f"{ref} holds no kubeconfig with an https server, its CA and a client certificate") from None


def connect(reader: Reader, namespace: str) -> Guest | None:
    """None until HyperShift has published the kubeconfigs. Asks once, so that a guest which is down costs little."""
    outside, inside = (_kubeconfig(reader, namespace, name) for name in (_OUTSIDE, _INSIDE))
    if not outside or not inside:
        return None
    kubeconfig = {
        "clusters": [{"name": "guest", "cluster": outside[0]}],
        "users": [{"name": "guest", "user": outside[1]}],
        "contexts": [{"name": "guest", "context": {"cluster": "guest", "user": "guest"}}],
        "current-context": "guest",
    }
    cluster = Cluster.connect({"kubeconfig": kubeconfig}, environment=False)
    answer = cluster.transport.send("GET", "/api", {}, None, {})
    if answer.status != 200:
        cause = dig(answer.body, "message", default=f"HTTP {answer.status}")
        raise ClusterError(f"Cannot reach the guest's API server {cluster.transport.server}: {cause}")
    return Guest(cluster, inside[0]["server"], inside[0]["certificate-authority-data"])
