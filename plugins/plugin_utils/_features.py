"""The five roles: each one's table of variables, and its feature."""

from __future__ import annotations

from ..module_utils._baremetal import settings as baremetal
from ..module_utils._baremetal.feature import BareMetalHardware
from ..module_utils._core.options import Table
from ..module_utils._hypershift import settings as hypershift
from ..module_utils._hypershift.feature import HyperShiftMetrics
from ..module_utils._lifecycle.feature import Feature
from ..module_utils._systemd import settings as systemd
from ..module_utils._systemd.feature import SystemdExporter
from ..module_utils._windows.feature import WindowsFeature
from ..module_utils._windows_logs import settings as windows_logs
from ..module_utils._windows_logs.feature import Logging
from ..module_utils._windows_metrics import settings as windows_metrics
from ..module_utils._windows_metrics.feature import Monitoring

TABLES: dict[str, Table] = {
    "windows_monitoring": windows_metrics.VARIABLES,
    "windows_logging": windows_logs.VARIABLES,
    "hypershift_metrics": hypershift.VARIABLES,
    "systemd_exporter": systemd.VARIABLES,
    "baremetal_hw": baremetal.VARIABLES,
}
WINDOWS_FEATURES: dict[str, type[WindowsFeature]] = {feature.role: feature for feature in (Monitoring, Logging)}
CLUSTER_FEATURES: dict[str, Feature] = {
    one.role: one for one in (HyperShiftMetrics(), SystemdExporter(), BareMetalHardware())
}
