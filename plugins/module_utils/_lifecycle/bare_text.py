"""Tells a shared ConfigMap's own text from any other file that is not a manifest, such as a kustomization."""

from __future__ import annotations

from typing import Any

from .._core.errors import InputError
from .._core.objects import Ref
from .._kube import yaml_document

# The top keys that the cluster monitoring operator reads.
_SETTINGS = {
    "cluster-monitoring-config": (
        "alertmanagerMain enableUserWorkload http k8sPrometheusAdapter kubeStateMetrics metricsServer monitoringPlugin "
        "nodeExporter openshiftStateMetrics prometheusK8s prometheusOperator prometheusOperatorAdmissionWebhook "
        "telemeterClient thanosQuerier userWorkload"
    ),
    "user-workload-monitoring-config": (
        "alertmanager namespacesWithoutLabelEnforcement prometheus prometheusOperator thanosRuler"
    ),
}
_FLAGS = "hypershift-operator-install-flags"
_OF_A_RELABELING = {"action", "regex", "sourcelabels", "targetlabel"}


def require(name: str, text: str, ref: Ref, key: str, in_cluster: str) -> None:
    """A key that the cluster's own text has is known too, so a later OpenShift needs no release of ours."""
    if reason := _mismatch(yaml_document.read(name, text).data, ref, in_cluster):
        raise InputError(
            f"{name} is neither a manifest of {ref} nor the text of its key {key}: {reason}. It was left as it is. "
            "Name the file that holds one of those in blindspot_render_merge."
        )


def _mismatch(data: Any, ref: Ref, in_cluster: str) -> str:
    if data is None:
        return ""
    if ref.name == _FLAGS:
        return "" if isinstance(data, str) and data.startswith("--") else "it does not start with a flag"
    if not isinstance(data, dict):
        return "it is not a mapping"
    if ref.name in _SETTINGS:
        foreign = [key for key in data if key not in _SETTINGS[ref.name].split()]
    else:
        foreign = [key for key, value in data.items() if not _are_relabelings(value or [])]
    live = yaml_document.read(str(ref), in_cluster).data if foreign else None
    foreign = [key for key in foreign if not (isinstance(live, dict) and key in live)]
    return f"it has the key {foreign[0]!s:.100}" if foreign else ""


def _are_relabelings(steps: Any) -> bool:
    return isinstance(steps, list) and all(
        isinstance(step, dict) and _OF_A_RELABELING & {str(field).lower() for field in step} for step in steps
    )
