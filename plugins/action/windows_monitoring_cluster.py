"""See modules/windows_monitoring_cluster.py."""

from __future__ import annotations

from ..plugin_utils._module_action import ModuleAction


class ActionModule(ModuleAction):
    pass
