"""See modules/windows_logging_plan.py."""

from __future__ import annotations

from dataclasses import replace

from ..module_utils._core import health
from ..module_utils._windows import jobs
from ..module_utils._windows.jobs import Job
from ..module_utils._windows_logs import pipeline_options, service
from ..plugin_utils import _destinations
from ..plugin_utils._job_action import Sealed
from ..plugin_utils._plan_action import PlanAction, tables_of


class ActionModule(PlanAction):
    role = "windows_logging"
    tables = tables_of(role)
    version_of_named_installer = staticmethod(service.version_of_named_installer)

    def resolve(self, job: Job, sealed: Sealed) -> tuple[Job, Sealed]:
        in_force = {**job.given, "forwarder": job.choice.place or job.given["forwarder"]}
        found, _chosen, hop = _destinations.checked(
            self, lambda: job.choice, in_force, job.secrets, job.action == jobs.VERIFY
        )
        if job.action == jobs.INSTALL:
            pipeline_options.require_fit(f"{self.role}_", job.given, bool(found.store), found.forwarded)
        node_options = {**sealed.node_options, "hint": found.described_store.get("hint", "")}
        facts = {**job.facts, "credentials": found.credentials}
        job = replace(job, hops=health.follow(job.node, [hop]), outputs=list(found.described), facts=facts)
        return job, replace(sealed, node_options=node_options, logs=found)
