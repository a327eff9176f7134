"""Which roles a cluster has a use for."""

from __future__ import annotations

from collections.abc import Iterable

from .._core.objects import NODE, OS_LABEL, Kind
from .._kube import record
from .._kube.client import Cluster

# A role applies if the cluster has an object of this kind with these labels.
_SUBJECTS = {
    "windows_monitoring": (NODE, f"{OS_LABEL}=windows"),
    "windows_logging": (NODE, f"{OS_LABEL}=windows"),
    "hypershift_metrics": (Kind("hypershift.openshift.io", "HostedCluster"), ""),
    "systemd_exporter": (NODE, f"{OS_LABEL}=linux"),
    "baremetal_hw": (Kind("metal3.io", "BareMetalHost"), ""),
}


def applicable(cluster: Cluster, roles: Iterable[str]) -> list[str]:
    """Those of `roles` that would apply, and are not installed."""
    return [role for role in roles if cluster.has_any(*_SUBJECTS[role]) and not record.read(cluster, role).exists]
