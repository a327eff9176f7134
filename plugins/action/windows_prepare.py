"""See modules/windows_prepare.py."""

from __future__ import annotations

from dataclasses import replace

from ..module_utils._core import common
from ..module_utils._kube import reader
from ..module_utils._windows.feature import FINISHED, PREPARED
from ..module_utils._windows.jobs import CONTACTING
from ..plugin_utils import _journal
from ..plugin_utils._batch_action import Batch, BatchAction, Result
from ..plugin_utils._features import WINDOWS_FEATURES


class ActionModule(BatchAction):
    tables = (common.FOR_CLUSTER_ROLES.only("validate_only"),)

    def work(self) -> Result:
        batches = self.batches()
        if self.given.get("validate_only"):
            return self.for_each(batches, self._check, stops="cluster")
        result = self.for_each([batch for batch in batches if not self._holds_back(batch)], self._prepare)
        return {**result, "contacts_nodes": any(data.get("action") in CONTACTING for data in self._task.args["jobs"])}

    def _holds_back(self, batch: Batch) -> bool:
        first = batch.jobs[0]
        if is_held := first.run.journal and _journal.itinerary().holds_back(first.host, _journal.failures()):
            _journal.hold_back(job.host for job in batch.jobs)
        return is_held

    def _check(self, batch: Batch) -> Result:
        batch.require_all_planned()
        feature = WINDOWS_FEATURES[batch.jobs[0].role](batch.jobs, FINISHED)
        lifecycle = replace(self.lifecycle(feature, batch.access.connect(), batch.access.identity), warn=self.warn)
        return {**lifecycle.validate(), "contacted": [job.host for job in batch.jobs if job.contacts_node]}

    def _prepare(self, batch: Batch) -> Result:
        checked = {} if batch.jobs[0].run.journal else self._check(batch)  # our playbooks have checked all roles first
        feature = WINDOWS_FEATURES[batch.jobs[0].role](batch.jobs, PREPARED)
        if not feature.needed:
            return checked
        cluster = batch.access.connect()
        result = self.lifecycle(feature, cluster, batch.access.identity).change()
        if not self.check_mode:
            reader.consult(cluster, feature.require_prepared)
        # windows_register sums these up. In check mode, it also finds the same objects missing, and shows them.
        shown = ("changed", "warnings", *(() if self.check_mode else ("changes", "diff", "review")))
        return {**checked, **{key: result[key] for key in shown if key in result}}
