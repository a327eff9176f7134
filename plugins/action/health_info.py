"""See modules/health_info.py."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..module_utils._core import common, health, inputs, options
from ..module_utils._core.options import Table
from ..module_utils._core.roles import ROLES
from ..module_utils._kube.client import Cluster
from ..module_utils._lifecycle import report
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._windows.jobs import Job
from ..plugin_utils import _programs
from ..plugin_utils._batch_action import BatchAction, Result
from ..plugin_utils._features import CLUSTER_FEATURES, WINDOWS_FEATURES

_ROLES = inputs.list_of(inputs.choice(*ROLES))
_OWN = Table(
    "",
    options.listing("roles", "The roles to look at.", _ROLES, default=list(ROLES)),
    options.listing("required", "The roles for which it is a fault not to be installed.", _ROLES, default=[]),
)


class ActionModule(BatchAction):
    tables = (_OWN, common.FOR_ROLES.only("journal"), common.OBJECTS)

    def work(self) -> Result:
        if "jobs" in self._task.args:
            return self.for_each(self.batches(), lambda batch: self._findings(batch.access.connect(), batch.jobs))
        self.reached(cluster := self.access.identity)
        return self.noted(self.this_run, cluster, "", self.once(self.given, lambda: self._findings(self.cluster, [])))

    def _findings(self, cluster: Cluster, jobs: Sequence[Job]) -> Result:
        installed, hops = {}, []
        for role in _OWN.value(self.given, "roles"):
            own = [job for job in jobs if job.role == role]
            run = own[0].run if own else replace(self.this_run, operation="verify")
            feature = CLUSTER_FEATURES.get(role) or WINDOWS_FEATURES[role](own)
            found = Lifecycle(feature, cluster, run, program=_programs.code_of).verify()
            installed[role], rows = found["installed"], found["hops"]
            if not found["installed"] and (role in self.given.get("required", ()) or (own and run.required)):
                missing = health.check("installed", "the cluster has no record of this role")
                rows = [health.for_role(role, row) for row in health.follow("cluster", [missing])]
            hosts = {job.node: job.host for job in own}
            hops += [{**row, "host": hosts[row["subject"]]} if row["subject"] in hosts else row for row in rows]
        problems = report.problems_by_host(hops, [job.host for job in jobs], None) if hops else {}
        return {"installed": installed, "hops": hops, "problem": report.problem(hops), "problems": problems}
