"""See modules/hypershift_metrics.py."""

from __future__ import annotations

from ..module_utils._core import common, options
from ..module_utils._core.options import Table
from ..module_utils._hypershift.feature import HyperShiftMetrics
from ..module_utils._hypershift.telemetry.rules import Telemetry
from ..plugin_utils._role_action import RoleAction, tables_of

_TELEMETRY = options.mapping(
    "telemetry",
    "What `telemetry_filter` has returned. Without it, this module filters the cluster's allow-list itself.",
)


class ActionModule(RoleAction):
    role = "hypershift_metrics"
    tables = (*tables_of(role), Table("", _TELEMETRY), common.VARIABLES.only("changed_planes"))

    def feature(self) -> HyperShiftMetrics:
        filtered = self.given.get("telemetry", {})
        telemetry = Telemetry.of(filtered) if "selectors" in filtered else None
        return HyperShiftMetrics(telemetry, self.given.get("changed_planes", ()))
