"""See modules/baremetal_hw_drill.py."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any

from ..plugin_utils._variables import RoleAction


class ActionModule(RoleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        options = {**args, "run": asdict(replace(self.this_run(), operation="verify"))}
        return dict(self._execute_module("blindspot.openshift.baremetal_hw_drill", options, task_vars=self.task_vars))
