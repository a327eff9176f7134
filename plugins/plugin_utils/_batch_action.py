"""A module for `run_once`, which takes the jobs of many Windows hosts and works once for each of their clusters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Callable

from ..module_utils._core import inputs
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._kube.client import Cluster, concurrently
from ..module_utils._kube.identity import Identity
from ..module_utils._lifecycle import report
from ..module_utils._lifecycle.itinerary import Failure
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._windows import jobs as actions
from ..module_utils._windows.feature import WindowsFeature
from ..module_utils._windows.jobs import Job
from . import _journal, _private_api, _programs, _redaction
from ._action import environment
from ._cluster_action import Access, ClusterAction
from ._job_action import Sealed

Result = dict[str, Any]


@dataclass(frozen=True)
class Batch:
    """The jobs of one cluster."""

    access: Access
    jobs: Sequence[Job]
    unplanned: Sequence[str]  # its hosts whose settings were refused

    def require_all_planned(self) -> None:
        """All input is checked before the first write, so one host's wrong input stops its whole cluster."""
        if len(by_stack := {job.run.stack: job.host for job in self.jobs}) > 1 and not self.jobs[0].run.reconciles:
            raise InputError(
                f"blindspot_stack differs for {' and '.join(by_stack.values())}, so nothing was changed. Give all "
                "hosts of one cluster the same value."
            )
        if self.unplanned and not self.jobs[0].run.reconciles:
            hosts = ", ".join(self.unplanned[:10])
            raise InputError(f"Nothing was changed in {self.access.identity}, because the checks of {hosts} failed.")


class BatchAction(ClusterAction):
    other_options = (*ClusterAction.other_options, "jobs")
    needs_cluster = False

    def lifecycle(self, feature: WindowsFeature, cluster: Cluster, identity: Identity) -> Lifecycle:
        run = feature.jobs[0].run if feature.jobs else self.this_run
        claims = partial(self.claims_dashboard, identity, feature.role)
        return Lifecycle(
            feature, cluster, run, {}, {}, _programs.code_of, self.check_mode, self.show_diff, claims_dashboard=claims
        )

    def batches(self) -> list[Batch]:
        given = self._task.args.get("jobs")
        if not isinstance(given, Sequence) or isinstance(given, str):
            raise InputError("Set jobs to the hosts' jobs, as in \"{{ query('blindspot.openshift.jobs', 'plan') }}\".")
        planned, unplanned = defaultdict(list), defaultdict(list)
        is_together = _private_api.runs_hosts_in_step(self._task)
        for data in given:
            if not is_together and data["host"] != self.host:
                continue
            if data["action"] == actions.REFUSED:
                unplanned[data["cluster"]].append(data["host"])
            elif not (job := Job.of(inputs.plain(data))).run.journal or not _journal.is_out(job.host):
                planned[job.cluster].append(job)
        sealed = {key: Sealed.of(jobs[0]) for key, jobs in planned.items()}
        self.hidden.update(*(one.hidden for one in sealed.values()))
        return [Batch(sealed[key].access, jobs, unplanned[key]) for key, jobs in planned.items()]

    def for_each(self, batches: Sequence[Batch], work: Callable[[Batch], Result], stops: str = "batches") -> Result:
        """A failure of this task would end the whole play, so one cluster's refusal is returned under `refused`."""
        refused: dict[str, str] = {}

        def attempt(batch: Batch) -> Result:
            cluster, first = batch.access.identity, batch.jobs[0]
            try:
                result = self.noted(first.run, cluster, first.role, work(batch))
            except BlindspotError as error:
                message = _redaction.without(self.hidden, str(error))
                refused.update(dict.fromkeys((job.host for job in batch.jobs), message))
                for job in batch.jobs if first.run.journal else ():
                    _journal.note_failure(Failure(job.host, message, stops=stops))
                return {"cluster": cluster._asdict()}
            return {**result, "cluster": cluster._asdict()}

        results: dict[str, Result] = {}
        for variables in {repr(batch.access.environment): batch.access.environment for batch in batches}.values():
            alike = [batch for batch in batches if batch.access.environment == variables]
            with environment(variables):
                results.update(zip((batch.access.identity.key for batch in alike), concurrently(attempt, alike)))
        merged = {**_merged(list(results.values())), "refused": refused}
        if refused and not batches[0].jobs[0].run.journal and len(refused) == sum(len(one.jobs) for one in batches):
            return {**merged, "failed": True, "msg": " ".join(dict.fromkeys(refused.values()))}
        return {**merged, "changes_by_cluster": {key: one.get("changes", []) for key, one in results.items()}}


def _merged(results: Sequence[Mapping[str, Any]]) -> Result:
    """Lists are joined, and of anything else the first that says something counts."""
    merged: Result = {}
    for key in dict.fromkeys(key for result in results for key in result):
        values = [result[key] for result in results if key in result]
        if key == "summary":
            merged[key] = report.merged(values)
        elif isinstance(values[0], list):
            merged[key] = [item for value in values for item in value]
        elif key == "problems":
            merged[key] = {host: problem for value in values for host, problem in value.items()}
        else:
            merged[key] = next(filter(None, values), values[0])
    return merged
