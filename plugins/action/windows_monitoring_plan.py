"""See modules/windows_monitoring_plan.py."""

from __future__ import annotations

from ..module_utils._windows_metrics import service
from ..plugin_utils._plan_action import PlanAction, tables_of


class ActionModule(PlanAction):
    role = "windows_monitoring"
    tables = tables_of(role)
    version_of_named_installer = staticmethod(service.version_of_named_installer)
