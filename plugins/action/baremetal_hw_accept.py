"""See modules/baremetal_hw_accept.py."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils._model.baremetal import settings
from ..plugin_utils._variables import RoleAction


class ActionModule(RoleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        given = self.settings("baremetal_hw_accept_", settings.ACCEPT_READERS)
        options = {**args, "run": asdict(self.this_run()), "given": given}
        return dict(self._execute_module("blindspot.openshift.baremetal_hw_accept", options, task_vars=self.task_vars))
