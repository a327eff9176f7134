"""See modules/systemd_exporter_acceptance.py."""

from __future__ import annotations

import base64
from dataclasses import asdict, replace
from typing import Any

from ..plugin_utils import _zipapp
from ..plugin_utils._module_action import ModuleAction


class ActionModule(ModuleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        # Like `verify`, it works with whichever release is installed. Waiting is its whole point.
        run = replace(self.this_run(), operation="verify", wait=True)
        options = {
            **args,
            "run": asdict(run),
            "program": base64.b64encode(_zipapp.build("_systemd.program.drill")).decode(),
        }
        return super().work(options)
