"""See modules/baremetal_hw_accept.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._baremetal import accept, settings
from ..module_utils._core import common
from ..module_utils._core.errors import InputError
from ..module_utils._kube.applier import Applier
from ..module_utils._lifecycle import report
from ..plugin_utils import _names
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    tables = (settings.ACCEPT_VARIABLES, common.FOR_ROLES.only("journal"))

    def work(self) -> dict[str, Any]:
        # A mistyped list of components would accept them all.
        if refusals := _names.strangers(settings.ACCEPT_VARIABLES, self.task_vars):
            raise InputError(" ".join(refusals))
        applier = Applier(self.cluster, "baremetal_hw", self.this_run, self.check_mode, self.show_diff)
        result = accept.Acceptance(applier, self.given).run()
        summary = {**report.skipped(""), "lines": result["changes"] or ["There was nothing to accept."]}
        return self.noted(self.this_run, self.access.identity, settings.ROLE, {**result, "summary": summary})
