"""See modules/windows_prepare.py."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from ..module_utils._core import run
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._windows.feature import FINISHED, PREPARED
from ..module_utils._windows.jobs import Job
from ..plugin_utils._batch_action import STEPS, BatchAction
from ..plugin_utils._features import WINDOWS_FEATURES


class ActionModule(BatchAction):
    tables = (STEPS.changed("steps", required=True), run.FOR_CLUSTER_ROLES.only("validate_only"))

    def work(self) -> dict[str, Any]:
        result, is_mine = self.for_batch(self._prepare, finished=False)
        return result if is_mine else {}

    def _prepare(self, jobs: list[Job]) -> dict[str, Any]:
        validates = self.given.get("validate_only")
        if validates and not any(job.run.reconciles for job in jobs):
            self.refuse_if_others_failed()
        if not jobs:
            return {}
        feature = WINDOWS_FEATURES[jobs[0].role](jobs, FINISHED if validates else PREPARED)
        lifecycle = Lifecycle(feature, self.cluster, jobs[0].run, check_mode=self.check_mode, show_diff=self.show_diff)
        if validates:
            return replace(lifecycle, warn=self.warn).validate()
        result = replace(lifecycle, claims_dashboard=partial(self.claims_dashboard, feature.role)).change()
        # In check mode, windows_register finds the same objects missing, and shows them.
        left_out = ("review", "diff") if self.check_mode else ("review",)
        return {key: value for key, value in result.items() if key not in left_out}
