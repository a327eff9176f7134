"""Builders of the objects that several roles need."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._core.objects import Object

RBAC = "rbac.authorization.k8s.io"
MONITORING = "monitoring.coreos.com/v1"
PLATFORM_MONITORED = {"openshift.io/cluster-monitoring": "true"}
SERVING_CERTIFICATE = "service.beta.openshift.io/serving-cert-secret-name"


def manifest(
    api_version: str,
    kind: str,
    name: str,
    namespace: str = "",
    *,
    labels: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
    **fields: Any,
) -> Object:
    metadata = {
        "name": name,
        "namespace": namespace,
        "labels": dict(labels or {}),
        "annotations": dict(annotations or {}),
    }
    return {"apiVersion": api_version, "kind": kind, "metadata": without_empty(metadata), **fields}


def partial(item: Object, **fields: Any) -> Object:
    """A manifest with only these fields of an object, for a server-side apply."""
    metadata = item["metadata"]
    return manifest(item["apiVersion"], item["kind"], metadata["name"], metadata.get("namespace", ""), **fields)


def without_empty(fields: Mapping[str, Any]) -> Object:
    return {key: value for key, value in fields.items() if value}


def privileged_namespace(name: str, labels: Mapping[str, str]) -> Object:
    """One that admits host paths, and whose pods the cluster's default node selector does not confine."""
    security = {f"pod-security.kubernetes.io/{mode}": "privileged" for mode in ("enforce", "audit", "warn")}
    labels = {**labels, **security, "security.openshift.io/scc.podSecurityLabelSync": "false"}
    return manifest("v1", "Namespace", name, labels=labels, annotations={"openshift.io/node-selector": ""})


def account(name: str, namespace: str) -> Object:
    """A ServiceAccount as the subject of a binding."""
    return {"kind": "ServiceAccount", "name": name, "namespace": namespace}


def rule(group: str, resources: str, verbs: str, names: Sequence[str] = ()) -> Object:
    """One RBAC rule, from space-separated resources and verbs."""
    fields = {
        "apiGroups": [group],
        "resources": resources.split(),
        "verbs": verbs.split(),
        "resourceNames": list(names),
    }
    return without_empty(fields)


def grant(subject: Object, name: str, namespace: str, rules: Sequence[Object]) -> list[Object]:
    """A Role, or without a namespace a ClusterRole, and its binding."""
    kind = "Role" if namespace else "ClusterRole"
    reference = {"apiGroup": RBAC, "kind": kind, "name": name}
    return [
        manifest(f"{RBAC}/v1", kind, name, namespace, rules=list(rules)),
        manifest(f"{RBAC}/v1", f"{kind}Binding", name, namespace, roleRef=reference, subjects=[subject]),
    ]


def field_variable(name: str, path: str) -> Object:
    """With the version that the server would fill in, or another manager's apply of the same text would conflict."""
    return {"name": name, "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": path}}}


def copy_label(source: str, target: str) -> Object:
    return {"action": "replace", "sourceLabels": [source], "targetLabel": target}


def target_name_as(label: str) -> Object:
    """Copies the name of an address's `targetRef`, whether Prometheus discovers by Endpoints or by EndpointSlices."""
    sources = [f"__meta_kubernetes_{role}_address_target_name" for role in ("endpoint", "endpointslice")]
    return {"action": "replace", "sourceLabels": sources, "regex": ";?([^;]+).*", "targetLabel": label}
