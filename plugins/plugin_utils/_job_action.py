"""A module that takes one Windows host's job, whole, in place of its other options."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..module_utils._core import inputs
from ..module_utils._windows.jobs import Job
from . import _journal, _scratch
from ._cluster_action import Access, ClusterAction


@dataclass(frozen=True)
class Sealed:
    """The part of a job that holds secrets. It stays in the run's private folder, and the job has only its ticket."""

    access: Access
    hidden: set[str] = field(repr=False)
    node_options: Mapping[str, Any] = field(repr=False)  # for the module that works on the host
    logs: Any = field(default=None, repr=False)  # the `Destinations` of windows_logging

    @classmethod
    def of(cls, job: Job) -> Sealed:
        found: Sealed = _scratch.kept(job.ticket)
        return found


class JobAction(ClusterAction):
    other_options = (*ClusterAction.other_options, "job")
    needs_cluster = False

    def prepare(self) -> None:
        data = self._task.args.get("job")
        self.job = Job.of(inputs.mapping("job", data)) if data else None
        if self.job:
            self.sealed = Sealed.of(self.job)
            self.access, self.this_run = self.sealed.access, self.job.run
            self.hidden |= self.sealed.hidden
            self.always_returned["stops"] = "batches"
        super().prepare()

    @property
    def is_held_back(self) -> bool:
        """Whether our playbook has given up on this host, which Ansible learns only at the end."""
        return bool(self.job and self.job.run.journal and _journal.is_out(self.host))
