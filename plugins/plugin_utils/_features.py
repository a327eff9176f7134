"""Each role's feature, for the modules that serve more than one role."""

from __future__ import annotations

from ..module_utils._baremetal.feature import BareMetalHardware
from ..module_utils._hypershift.feature import HyperShiftMetrics
from ..module_utils._lifecycle.feature import Feature
from ..module_utils._systemd.feature import SystemdExporter
from ..module_utils._windows.feature import WindowsFeature
from ..module_utils._windows_logs.feature import Logging
from ..module_utils._windows_metrics.feature import Monitoring

WINDOWS_FEATURES: dict[str, type[WindowsFeature]] = {feature.role: feature for feature in (Monitoring, Logging)}
CLUSTER_FEATURES: dict[str, Feature] = {
    one.role: one for one in (HyperShiftMetrics(), SystemdExporter(), BareMetalHardware())
}
