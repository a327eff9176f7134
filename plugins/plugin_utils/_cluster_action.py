"""The controller's half of a cluster role's task: reads the variables, packs the programs, and runs the module."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, ClassVar

from ..module_utils._core import inputs
from . import _zipapp
from ._module_action import ModuleAction


class ClusterAction(ModuleAction):
    role: ClassVar[str]
    readers: ClassVar[Mapping[str, inputs.Reader[Any]]]
    programs: ClassVar[tuple[str, ...]] = ()  # dotted modules under module_utils

    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        run = self.this_run(self.role)
        unchanged = self.task_vars.get(f"__{self.role}_plan", {}).get("unchanged")
        if unchanged and args.get("step") == "apply" and not run.wait:
            return dict(unchanged)
        public, secret = self.given(self.role, self.readers)
        if "image" in self.common:
            public["blindspot_image"] = self.common["image"]
        removes = run.operation == "uninstall"
        archives = {name: base64.b64encode(_zipapp.build(name)).decode() for name in self.programs if not removes}
        options = {**args, "run": asdict(run), "given": public, "secret": secret, "programs": archives}
        return super().work(options)
