"""See modules/windows_register.py."""

from __future__ import annotations

from dataclasses import replace

from ..module_utils._core import common, options
from ..module_utils._core.options import Table
from ..module_utils._core.roles import WINDOWS_ROLES
from ..module_utils._core.run import RECONCILE
from ..module_utils._windows.feature import CURRENT, WITHOUT_NODES
from ..plugin_utils import _rendering
from ..plugin_utils._batch_action import Batch, BatchAction, Result
from ..plugin_utils._features import WINDOWS_FEATURES

_OWN = Table(
    "",
    options.choice("role", "The role whose record and objects change.", *WINDOWS_ROLES, required=True),
    options.choice(
        "state",
        "`present` registers or unregisters each host as its job says, or renders the objects if that is the jobs' "
        "operation. The other two take no jobs. `absent` removes the cluster's side for all nodes, which keep their "
        "software. `current` drops the nodes that have left the cluster, and follows the others' addresses.",
        *("present", "absent", "current"),
        default="present",
    ),
    options.mapping("prepared", "The `changes_by_cluster` that `windows_prepare` has returned, for the summary."),
    options.flag("is_last_batch", "Whether no more hosts follow, so that the objects should now be complete.", True),
)
_WITHOUT_JOBS = {"absent": ("uninstall", WITHOUT_NODES), "current": (RECONCILE, CURRENT)}


class ActionModule(BatchAction):
    tables = (
        _OWN,
        common.FOR_ROLES.only("journal"),
        common.WAITING,
        common.OBJECTS,
        common.RENDERING,
        common.FORGETTING,
    )

    def work(self) -> Result:
        if self.given.get("state") not in _WITHOUT_JOBS:
            batches = (replace(one, jobs=[job for job in one.jobs if job.is_done]) for one in self.batches())
            return self.for_each([batch for batch in batches if batch.jobs], self._register)
        self.given["operation"], stage = _WITHOUT_JOBS[self.given["state"]]
        feature, cluster = WINDOWS_FEATURES[self.given["role"]](stage=stage), self.access.identity
        self.reached(cluster)
        result = self.lifecycle(feature, self.cluster, cluster).change()
        return self.noted(self.this_run, cluster, feature.role, {**result, "summary": feature.summary(result)})

    def _register(self, batch: Batch) -> Result:
        batch.require_all_planned()
        has_later_batch, cluster = not _OWN.value(self.given, "is_last_batch"), batch.access.identity
        feature = WINDOWS_FEATURES[self.given["role"]](batch.jobs, has_later_batch=has_later_batch)
        lifecycle = self.lifecycle(feature, batch.access.connect(), cluster)
        if lifecycle.run.renders:
            return _rendering.into_folder(self.given, cluster, replace(lifecycle, warn=self.warn))
        result = lifecycle.change()
        return {**result, "summary": feature.summary(result, self.given.get("prepared", {}).get(cluster.key, ()))}
