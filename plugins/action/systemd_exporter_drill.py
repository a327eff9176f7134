"""See modules/systemd_exporter_drill.py."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..module_utils._core import common
from ..module_utils._kube.applier import Applier
from ..module_utils._systemd import drill
from ..plugin_utils import _programs
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    tables = (common.WAITING.only("wait_timeout"), common.FOR_ROLES.only("journal"))

    def work(self) -> dict[str, Any]:
        # Like `verify`, it works with whichever release is installed.
        applier = Applier(self.cluster, drill.RECORD, replace(self.this_run, operation="verify"), self.check_mode)
        result = self.once("drill", drill.Drill(applier, _programs.code_of(drill.PROGRAM)).run)
        return self.noted(self.this_run, self.access.identity, "systemd_exporter", result)
