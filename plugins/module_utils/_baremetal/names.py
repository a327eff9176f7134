"""What the role, its programs and its playbooks call things."""

from __future__ import annotations

from .._core.objects import Kind

NAMESPACE = "openshift-machine-api"  # of the hosts
COLLECTOR = "baremetal-hw-collector"
DAEMON = "metal3-daemon"
CHANGED_ALERT = "BareMetalHardwareChanged"

METAL3 = "metal3.io/v1alpha1"
HOST = Kind("metal3.io", "BareMetalHost")
HARDWARE_DATA = Kind("metal3.io", "HardwareData")

INSPECTION, LIVE = "inspection", "live"
COMPONENTS = ("system", "bios", "cpu", "memory", "nic", "disk")

HOST_SYSFS, HOST_PROCFS = "/host/sys", "/host/proc"
