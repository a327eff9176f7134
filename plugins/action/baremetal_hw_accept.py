"""See modules/baremetal_hw_accept.py."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils._baremetal import settings
from ..plugin_utils._module_action import ModuleAction


class ActionModule(ModuleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        given = self.settings("baremetal_hw_accept_", settings.ACCEPT_READERS)
        options = {**args, "run": asdict(self.this_run()), "given": given}
        return super().work(options)
