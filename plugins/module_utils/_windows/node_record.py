"""One node's part of a role's record, for the step that holds the node's Lease."""

from __future__ import annotations

from typing import Callable

from .._core.objects import Object
from .._kube import reader
from .._kube.applier import Applier
from .._kube.client import Cluster
from . import jobs, roster
from .jobs import Job
from .planning import Planner


class NodeRecord:
    def __init__(self, cluster: Cluster, planner: Planner, job: Job) -> None:
        self._cluster, self._planner, self.job = cluster, planner, job
        self._applier = Applier(cluster, job.role, job.run)
        self.has_changed = False

    @property
    def is_to_change(self) -> bool:
        """Whether the job gives the node other settings than the record has."""
        job = self.job
        wanted = roster.chosen(roster.entry_of(job, self._planner.entry))
        return job.action != jobs.STOP and (job.is_new or wanted != job.basis or job.stack != job.earlier_stack)

    def is_current(self) -> bool:
        """Whether the job's plan is."""
        state = self._applier.record().state
        self._applier.require()
        if self._applier.stack() != self.job.stack or not roster.is_current(state, self.job, self._planner.entry):
            return False
        return reader.consult(self._cluster, lambda facts: self._planner.holds(self.job, facts))

    def note_start(self) -> None:
        """So that `uninstall` finds the node, even if the run is interrupted."""
        if (job := self.job).is_new:
            self._applier.amend(lambda state: roster.with_unregistered(state, job.node, job.ip, job.has_node))

    def note_end(self) -> None:
        """Before the Lease is given up, so that the next run to take it goes by what the node now has."""
        if not self.job.failure:
            self._amend(lambda state: state and roster.with_jobs(state, [self.job], self._planner.entry))

    def _amend(self, change: Callable[[Object], Object]) -> None:
        def noting(state: Object) -> Object:
            changed = change(state)
            self.has_changed |= changed != state
            return changed

        self._applier.amend(noting)
