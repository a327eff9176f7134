"""Each role's table of variables. Apart from the features, which Ansible would compile anew in every run."""

from __future__ import annotations

from ..module_utils._baremetal import settings as baremetal
from ..module_utils._core.options import Table
from ..module_utils._hypershift import settings as hypershift
from ..module_utils._systemd import settings as systemd
from ..module_utils._windows_logs import settings as windows_logs
from ..module_utils._windows_metrics import settings as windows_metrics

TABLES: dict[str, Table] = {
    "windows_monitoring": windows_metrics.VARIABLES,
    "windows_logging": windows_logs.VARIABLES,
    "hypershift_metrics": hypershift.VARIABLES,
    "systemd_exporter": systemd.VARIABLES,
    "baremetal_hw": baremetal.VARIABLES,
}
