"""See modules/systemd_exporter.py."""

from __future__ import annotations

from ..module_utils._systemd.feature import SystemdExporter
from ..plugin_utils._role_action import RoleAction, tables_of


class ActionModule(RoleAction):
    role = "systemd_exporter"
    tables = tables_of(role)

    def feature(self) -> SystemdExporter:
        return SystemdExporter()
