"""See modules/windows_register.py."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..module_utils._core import options, run
from ..module_utils._core.options import Table
from ..module_utils._core.run import Run
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._windows.feature import CURRENT, WITHOUT_NODES, WindowsFeature
from ..module_utils._windows.jobs import Job
from ..plugin_utils import _release, _rendering, _scratch
from ..plugin_utils._batch_action import STEPS, BatchAction
from ..plugin_utils._features import WINDOWS_FEATURES

_OWN = Table(
    "",
    options.choice("role", "The role whose record and objects change.", *run.WINDOWS_ROLES, required=True),
    options.choice(
        "state",
        "`present` registers or unregisters each host as its job says, or renders the objects if that is the jobs' "
        "operation. `absent` removes the cluster's side for all "
        "nodes, which keep their software. `current` drops the nodes that have left the cluster, and follows the "
        "others' addresses.",
        *("present", "absent", "current"),
        default="present",
    ),
)
_WITHOUT_JOBS = {"absent": ("uninstall", WITHOUT_NODES), "current": (run.RECONCILE, CURRENT)}


class ActionModule(BatchAction):
    tables = (_OWN, STEPS, run.WAITING, run.OBJECTS, run.RENDERING)

    def work(self) -> dict[str, Any]:
        feature = WINDOWS_FEATURES[self.given["role"]]

        def register(jobs: list[Job]) -> dict[str, Any]:
            has_later_batch = self.task_vars["ansible_play_hosts"][-1] not in self.batch
            return self._change(feature(jobs, has_later_batch=has_later_batch), jobs[0].run) if jobs else {}

        if self.given.get("state") in _WITHOUT_JOBS:
            operation, stage = _WITHOUT_JOBS[self.given["state"]]
            own_run = Run.of(_release.VERSION, {**self.given, "operation": operation})
            result, is_mine = self.for_batch(lambda jobs: self._change(feature(stage=stage), own_run), True)
        else:
            result, is_mine = self.for_batch(register, finished=True)
        return result if is_mine else {}

    def _change(self, feature: WindowsFeature, this_run: Run) -> dict[str, Any]:
        lifecycle = Lifecycle(
            feature,
            self.cluster,
            this_run,
            check_mode=self.check_mode,
            show_diff=self.show_diff,
            claims_dashboard=partial(self.claims_dashboard, feature.role),
        )
        if this_run.renders:
            return _rendering.into_folder(self, lifecycle)
        with _scratch.alone(feature.role, self.identity.key):  # under the strategy `free`, tasks overlap
            result = lifecycle.change()
        return {**result, "summary": feature.summary(result, [] if self.check_mode else self.prepared_changes())}
