"""See modules/health_info.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import health, inputs, options, run
from ..module_utils._core.options import Table
from ..module_utils._core.run import Run
from ..module_utils._lifecycle import report
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._windows.jobs import Job
from ..plugin_utils import _release, _zipapp
from ..plugin_utils._batch_action import STEPS, BatchAction
from ..plugin_utils._features import CLUSTER_FEATURES, WINDOWS_FEATURES

_ROLES = inputs.list_of(inputs.choice(*run.ROLES))
_OWN = Table(
    "",
    options.listing("roles", "The roles to look at.", _ROLES, default=list(run.ROLES)),
    options.listing("required", "The roles for which it is a fault not to be installed.", _ROLES, default=[]),
)


class ActionModule(BatchAction):
    tables = (_OWN, STEPS, run.OBJECTS)

    def work(self) -> dict[str, Any]:
        found, is_mine = self.for_batch(self._findings, finished=True, question=self.given)
        own = [hop for hop in found["hops"] if hop.get("host", self.host) == self.host]
        return {
            "installed": found["installed"],
            "hops": found["hops"] if is_mine else own,
            "problem": report.problem(own),
        }

    def _findings(self, jobs: list[Job]) -> dict[str, Any]:
        installed, hops = {}, []
        for role in _OWN.value(self.given, "roles"):
            own_jobs = [job for job in jobs if job.role == role]
            feature = CLUSTER_FEATURES.get(role) or WINDOWS_FEATURES[role](own_jobs)
            this_run = (
                own_jobs[0].run if own_jobs else Run("verify", _release.VERSION, objects=self.given.get("objects", ""))
            )
            found = Lifecycle(feature, self.cluster, this_run, program=_zipapp.encoded).verify()
            installed[role], rows = found["installed"], found["hops"]
            if not found["installed"] and role in self.given.get("required", ()):
                missing = health.follow(
                    "cluster", [health.check("installed", "the cluster has no record of this role")]
                )
                rows = [health.for_role(role, row) for row in missing]
            hosts = {job.node: job.host for job in own_jobs}
            hops += [{**row, "host": hosts[row["subject"]]} if row["subject"] in hosts else row for row in rows]
        return {"installed": installed, "hops": hops}
