"""A module that takes the jobs of all Windows hosts of one cluster together, so that the cluster is written once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Callable

from ..module_utils._core import inputs, options
from ..module_utils._core.errors import InputError
from ..module_utils._core.options import Table
from ..module_utils._kube.identity import Identity
from ..module_utils._windows.jobs import Job
from ._cluster_action import ClusterAction

Results = Sequence[Mapping[str, Any]]
STEPS = Table(
    "",
    options.listing(
        "steps",
        "The names of the variables in which each host has registered the results of the role's earlier steps. The "
        "hosts of the batch that belong to one cluster are handled together.",
    ),
)


class BatchAction(ClusterAction):
    def for_batch(
        self, work: Callable[[list[Job]], dict[str, Any]], finished: bool, question: Any = None
    ) -> tuple[dict[str, Any], bool]:
        """The result of `work`, and whether this host has done it. `finished` leaves out jobs that have not ended."""
        # Under another strategy, such as `free`, the other hosts may be at any step, so each goes alone.
        hosts = self.batch if self._task.get_play().strategy.endswith("linear") else [self.host]

        def together() -> dict[str, Any]:
            jobs = (_job(results, finished) for results in self._results(hosts).values())
            return {"by": self.host, "result": work([job for job in jobs if job])}

        done = self.once([question, hosts[0]], together)
        return done["result"], done["by"] == self.host

    def refuse_if_others_failed(self) -> None:
        """All input is checked before the first write, so one host's wrong input stops its whole cluster."""
        active = set(self.task_vars.get("ansible_play_hosts", ()))
        failed = [host for host in self.task_vars.get("ansible_play_hosts_all", ()) if host not in active]
        if refused := [
            host for host, results in self._results(failed).items() if any(one.get("failed") for one in results)
        ]:
            raise InputError(
                f"Nothing was changed in {self.identity}, because the checks of {', '.join(refused[:10])} failed."
            )

    def prepared_changes(self) -> list[str]:
        results = (result for own in self._results(self.batch).values() for result in own)
        return [str(change) for result in results if _is_preparation(result) for change in result.get("changes", ())]

    def _results(self, hosts: Iterable[str]) -> dict[str, Results]:
        """Of those hosts that belong to this cluster."""
        found: dict[str, Results] = {}
        for host in hosts:
            variables = self.task_vars["hostvars"][host]
            results = [variables[name] for name in self.given.get("steps", ()) if name in variables]
            if any(Identity(**result["cluster"]).key == self.identity.key for result in results if "cluster" in result):
                found[host] = results
        return found


def _is_preparation(result: Mapping[str, Any]) -> bool:
    """Of the steps, only windows_prepare returns a summary. Its changes are the cluster's, and not the host's."""
    return "summary" in result


def _job(results: Results, finished: bool) -> Job | None:
    planned = next((result["job"] for result in results if "job" in result), None)
    if planned is None or any(result.get("failed") or result.get("unreachable") for result in results):
        return None
    job = Job.of(inputs.plain(planned))
    if not finished or job.run.renders:
        return job
    if job.contacts_node and not any("reboot_required" in result for result in results):  # its node's step returns that
        return None
    for result in results:
        job = job if _is_preparation(result) else job.after(inputs.plain(result))
    return job
