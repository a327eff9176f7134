"""See modules/baremetal_hw_drill.py."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..module_utils._baremetal.drill import Drill
from ..module_utils._core import common
from ..module_utils._kube.applier import Applier
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    tables = (common.WAITING.only("wait_timeout"), common.FOR_ROLES.only("journal"))

    def work(self) -> dict[str, Any]:
        # Like `verify`, it works with whichever release is installed.
        applier = Applier(self.cluster, "baremetal_hw", replace(self.this_run, operation="verify"), self.check_mode)
        result = self.once("drill", Drill(applier).run)
        return self.noted(self.this_run, self.access.identity, "baremetal_hw", result)
