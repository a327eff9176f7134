"""See modules/baremetal_hw_drill.py."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any

from ..plugin_utils._module_action import ModuleAction


class ActionModule(ModuleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        options = {**args, "run": asdict(replace(self.this_run(), operation="verify"))}
        return super().work(options)
