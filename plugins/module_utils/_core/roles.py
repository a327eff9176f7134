"""The roles, in the order in which they are reported."""

from __future__ import annotations

WINDOWS_ROLES = ("windows_monitoring", "windows_logging")
CLUSTER_ROLES = ("hypershift_metrics", "systemd_exporter", "baremetal_hw")
ROLES = (*WINDOWS_ROLES, *CLUSTER_ROLES)
