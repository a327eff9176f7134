"""Kubernetes objects as plain data, and how we name them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

Object = dict[str, Any]

MANAGER = "blindspot"
MANAGED_BY = "app.kubernetes.io/managed-by"
OS_LABEL = "kubernetes.io/os"
KEY_PREFIX = "blindspot.openshift/"
UNRENDERED = KEY_PREFIX + "unrendered"  # an annotation: the playbooks write the object even under a GitOps tool


class Kind(NamedTuple):
    group: str
    name: str

    @classmethod
    def parse(cls, text: str) -> Kind:
        name, _dot, group = text.partition(".")
        return cls(group, name)

    def __str__(self) -> str:
        return f"{self.name}.{self.group}" if self.group else self.name


class Ref(NamedTuple):
    kind: Kind
    namespace: str
    name: str

    @classmethod
    def of(cls, item: Mapping[str, Any]) -> Ref:
        metadata = item["metadata"]
        kind = Kind(item["apiVersion"].rpartition("/")[0], item["kind"])
        return cls(kind, metadata.get("namespace", ""), metadata["name"])

    def __str__(self) -> str:
        return f"{self.kind.name} {self.namespace}/{self.name}" if self.namespace else f"{self.kind.name} {self.name}"


NAMESPACE = Kind("", "Namespace")
NODE = Kind("", "Node")
POD = Kind("", "Pod")
CONFIG_MAP = Kind("", "ConfigMap")
SECRET = Kind("", "Secret")
SERVICE = Kind("", "Service")
DEPLOYMENT = Kind("apps", "Deployment")
PROMETHEUS_RULE = Kind("monitoring.coreos.com", "PrometheusRule")
SERVICE_MONITOR = Kind("monitoring.coreos.com", "ServiceMonitor")
CLUSTER_VERSION = Ref(Kind("config.openshift.io", "ClusterVersion"), "", "version")


def dig(item: Any, *path: str, default: Any = None) -> Any:
    """The value at a path of keys, or `default` where the path ends early."""
    for key in path:
        if not isinstance(item, (dict, Mapping)) or (item := item.get(key)) is None:  # the check for dict is quicker
            return default
    return item


def digest_of(data: object) -> str:
    """Parts of it are stored in clusters, so it must never change."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def has_condition(item: Object, condition: str) -> bool:
    conditions = dig(item, "status", "conditions", default=[])
    return any(one["type"] == condition and one["status"] == "True" for one in conditions)


def unrendered(item: Object) -> Object:
    return {**item, "metadata": {**item["metadata"], "annotations": {**annotations_of(item), UNRENDERED: "true"}}}


def is_wmco_node(node: Mapping[str, Any]) -> bool:
    """Whether the Windows Machine Config Operator manages it."""
    return any(
        key.startswith("windowsmachineconfig.openshift.io/") for key in [*labels_of(node), *annotations_of(node)]
    )


def labels_of(item: Mapping[str, Any] | None) -> dict[str, str]:
    return dict(dig(item, "metadata", "labels", default={}))


def annotations_of(item: Mapping[str, Any] | None) -> dict[str, str]:
    return dict(dig(item, "metadata", "annotations", default={}))
