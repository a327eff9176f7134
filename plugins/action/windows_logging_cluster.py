"""See modules/windows_logging_cluster.py."""

from __future__ import annotations

from ..plugin_utils._module_action import ModuleAction


class ActionModule(ModuleAction):
    pass
