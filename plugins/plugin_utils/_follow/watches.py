"""Keeps a view of everything in a cluster that a run depends on. The number of watches does not grow with its size."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, Callable

from ...module_utils._core.errors import ClusterError
from ...module_utils._core.objects import OS_LABEL, Object, digest_of, has_condition, labels_of
from ...module_utils._hypershift.control_planes import HYPERSHIFT, endpoints_of, is_hypershifts, namespace_of, tls_files
from ...module_utils._kube import client, record
from ...module_utils._pod import kube
from ...module_utils._pod.informer import Informer
from ...module_utils._windows.nodes import Node
from .changes import CERTIFICATES, FORWARDER, HOSTED_CLUSTER, IN_A_PLANE, NODE, Key, View, references

_PATHS = {
    HOSTED_CLUSTER: [f"/apis/{HYPERSHIFT}/{version}/hostedclusters" for version in ("v1beta1", "v1alpha1")],
    **{kind: [f"/apis/{resource}"] for kind, resource in IN_A_PLANE.items()},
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
    return {
        "is": [
            item["metadata"]["uid"],
            spec.get("clusterID"),
            spec.get("monitoring"),
            has_condition(item, "Available"),
        ],
        "plane": namespace_of(item),
    }


def _monitor_or_rule(item: Object) -> object:
    if labels_of(item).get(record.PART_OF) == record.applyset_id("hypershift_metrics"):
        return None  # a run's own writes must not ask for the next run
    endpoints = endpoints_of(item) if item["kind"].endswith("Monitor") and is_hypershifts(item) else []
    files = (file for endpoint in endpoints for file in tls_files(endpoint.get("tlsConfig") or {}).values())
    return {
        "is": digest_of([item.get("spec"), labels_of(item)]),
        "secrets": sorted({name for kind, name, _key in files if kind == "Secret"}),
    }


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
    **dict.fromkeys(IN_A_PLANE, _monitor_or_rule),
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

    def _follow(self, keys: Collection[Key]) -> None:
        """Each by its name, so that no other Secret is read. Without a namespace, only where it exists is kept."""
        for key in [key for key in self._informers if key[2] and key not in keys]:
            self._informers.pop(key).stop()
        for kind, namespace, name in set(keys) - self._informers.keys():
            path = f"/api/v1/namespaces/{namespace}/{kind.lower()}s" if namespace else f"/api/v1/{kind.lower()}s"
            keep, query = _content if namespace else bool, {"fieldSelector": f"metadata.name={name}"}
            self._informers[kind, namespace, name] = Informer(self._api, [path], keep, query=query).start()

    def is_complete(self) -> bool:
        self.view()  # which starts the watches of what the others name
        return all(informer.synced.is_set() for informer in self._informers.values())

    def view(self) -> View:
        view: View = {
            (kind, *place): value
            for (kind, namespace, name), one in self._informers.items()
            if namespace or not name
            for place, value in one.items().items()
        }
        planes = {value["plane"] for key, value in view.items() if key[0] == HOSTED_CLUSTER}
        view = {key: value for key, value in view.items() if key[0] not in IN_A_PLANE or key[1] in planes}
        monitors = {key: value for key, value in view.items() if key[0] in IN_A_PLANE}
        forwarders = {key: value for key, value in view.items() if key[0] == FORWARDER}
        self._follow(
            {
                *CERTIFICATES,
                *((kind, key[1], name) for key, value in forwarders.items() for kind, name in value["refers_to"]),
                *(("Secret", "", name) for value in monitors.values() for name in value["secrets"]),
            }
        )
        # A run leaves a monitor out until its keys are there, which may be later than the monitor.
        for key, value in monitors.items():
            present = [name for name in value["secrets"] if self._informers["Secret", "", name].get(key[1], name)]
            view[key] = {**value, "secrets": present}
        return view

    def stop(self) -> None:
        for informer in self._informers.values():
            informer.stop()
