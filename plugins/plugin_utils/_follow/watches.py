"""Keeps a view of everything in a cluster that a run depends on. The number of watches does not grow with its size."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Callable

from ...module_utils._core.errors import ClusterError
from ...module_utils._core.objects import OS_LABEL, Object, dig, digest_of, has_condition
from ...module_utils._hypershift.control_planes import HYPERSHIFT
from ...module_utils._kube import client
from ...module_utils._pod import kube
from ...module_utils._pod.informer import Informer
from ...module_utils._windows.nodes import Node
from .changes import CERTIFICATES, FORWARDER, HOSTED_CLUSTER, MONITOR, NODE, Key, View, references

_PATHS = {
    HOSTED_CLUSTER: [f"/apis/{HYPERSHIFT}/{version}/hostedclusters" for version in ("v1beta1", "v1alpha1")],
    MONITOR: ["/apis/monitoring.coreos.com/v1/servicemonitors"],
    NODE: ["/api/v1/nodes"],
    FORWARDER: ["/apis/observability.openshift.io/v1/clusterlogforwarders"],
}


class _Api(kube.Api):
    """What an Informer needs, with the controller's login in place of a pod's."""

    def __init__(self, cluster: client.Cluster) -> None:
        self._transport = cluster.transport

    @contextmanager
    def open(self, method: str, path: str, *_body: Any, **_options: Any) -> Iterator[Any]:
        try:
            status, response = self._transport.stream(path)
        except ClusterError as error:
            raise kube.ApiError(0, str(error)) from None
        if status != 200:
            raise kube.ApiError(status, f"{method} {path}: HTTP {status}")
        try:
            yield response
        finally:
            response.close()


def _hosted_cluster(item: Object) -> object:
    spec = item.get("spec", {})
    return item["metadata"]["uid"], spec.get("clusterID"), spec.get("monitoring"), has_condition(item, "Available")


def _monitor(item: Object) -> object:
    owners = dig(item, "metadata", "ownerReferences", default=[])
    return digest_of(item["spec"]) if any(one["apiVersion"].startswith(HYPERSHIFT) for one in owners) else None


def _node(item: Object) -> object:
    node = Node.of(item)
    return {
        "ready": has_condition(item, "Ready"),
        "ip": node.ip,
        "is": [item["metadata"]["uid"], node.wmco, node.runtime],
    }


def _forwarder(item: Object) -> object:
    return {
        "is": [digest_of(item["spec"]), has_condition(item, "Ready")],
        "refers_to": sorted(references(item["spec"])),
    }


def _content(item: Object) -> object:
    return digest_of(item["data"]) if item.get("data") else None


_KEEP: dict[str, Callable[[Object], object]] = {
    HOSTED_CLUSTER: _hosted_cluster,
    MONITOR: _monitor,
    NODE: _node,
    FORWARDER: _forwarder,
}


class Watches:
    def __init__(self, cluster: client.Cluster) -> None:
        self._api = _Api(cluster)
        self._informers: dict[Key, Informer[object]] = {}
        for kind, paths in _PATHS.items():
            query = {"labelSelector": f"{OS_LABEL}=windows"} if kind == NODE else {}
            self._informers[kind, "", ""] = Informer(self._api, paths, _KEEP[kind], query=query, optional=True).start()
        self._follow(CERTIFICATES)

    def _follow(self, keys: Mapping[Key, object]) -> None:
        """Each by its name, so that no other Secret is read."""
        for kind, namespace, name in keys.keys() - self._informers.keys():
            paths, query = (
                [f"/api/v1/namespaces/{namespace}/{kind.lower()}s"],
                {"fieldSelector": f"metadata.name={name}"},
            )
            self._informers[kind, namespace, name] = Informer(self._api, paths, _content, query=query).start()

    def is_complete(self) -> bool:
        return all(informer.synced.is_set() for informer in self._informers.values())

    def view(self) -> View:
        view: View = {
            (key[0], *place): value for key, one in self._informers.items() for place, value in one.items().items()
        }
        named = {
            (kind, key[1], name): None
            for key, value in view.items()
            if key[0] == FORWARDER
            for kind, name in value["refers_to"]
        }
        self._follow(named)
        for key in [key for key in self._informers if key[2] and key not in named and key not in CERTIFICATES]:
            self._informers.pop(key).stop()
        return view

    def stop(self) -> None:
        for informer in self._informers.values():
            informer.stop()
