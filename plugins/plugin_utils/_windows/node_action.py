"""The task that carries out one host's job, for either Windows role."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cached_property
from typing import Any, ClassVar

from ansible.errors import AnsibleConnectionFailure

from ...module_utils._core import health, inputs
from ...module_utils._core.errors import BlindspotError
from ...module_utils._core.run import Run
from ...module_utils._kube import diff
from ...module_utils._kube.applier import Applier
from ...module_utils._kube.client import Cluster
from ...module_utils._windows import jobs
from ...module_utils._windows.fleet import note_contact
from ...module_utils._windows.installer import Installer
from ...module_utils._windows.jobs import Job
from ...module_utils._windows.program import Program
from ...module_utils._windows.remote import Remote
from ...module_utils._windows.state import Observation
from .._variables import RoleAction

_CONNECTION_FIX = (
    "Check the host's address, its login, and WinRM or SSH. "
    "A stock server needs ansible_port=5985 and ansible_winrm_transport=ntlm."
)


class NodeAction(RoleAction):
    role: ClassVar[str]
    readers: ClassVar[Mapping[str, inputs.Reader[Any]]]

    @abstractmethod
    def program(self, job: Job, given: dict[str, Any]) -> Program: ...

    def reason_to_leave(self, seen: Observation) -> str:
        """Why this node is not ours to change, if so."""
        return ""

    def converge(self, installer: Installer, seen: Observation, job: Job) -> None:
        if job.action == jobs.REMOVE:
            installer.remove(seen)
        else:
            installer.ensure(seen)

    def hops(self, installer: Installer, seen: Observation, job: Job) -> Iterator[health.Hop]:
        return installer.hops(seen)

    @cached_property
    def cluster(self) -> Cluster:
        """For Secrets, which are read here so that they never pass through a task's result."""
        return self.connect()

    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        job, run = Job(**args["job"]), Run(**args["run"])
        if job.action not in (jobs.INSTALL, jobs.REMOVE, jobs.VERIFY):
            return {"job": asdict(job), "msg": job.reason}
        self.remote = Remote(self, run.wait_timeout)
        if job.action == jobs.VERIFY:
            job.hops = health.follow(job.node, self._hops(job, run))
            return {"job": asdict(job)}
        installer = self._installer(job, run)
        seen = installer.observe()
        if reason := self.reason_to_leave(seen):
            job.action, job.reason = jobs.UNREGISTER, reason
            return {"job": asdict(job), "msg": reason}
        if job.facts.get("is_new"):
            note_contact(Applier(self.cluster, self.role, run, bool(self._task.check_mode)), job)
        self.converge(installer, seen, job)
        job.changes = installer.changes
        if self.remote.reboot_required:
            installer.warnings.append(
                f"The installer asks for a reboot of {job.host}. Drain it, and reboot it yourself."
            )
        return {
            "changed": bool(job.changes),
            "job": asdict(job),
            "reboot_required": self.remote.reboot_required,
            "warnings": installer.warnings,
            "diff": diff.of_texts(job.host, "", "".join(f"{change}\n" for change in job.changes)),
        }

    def settings_of(self, job: Job) -> dict[str, Any]:
        """Secrets are not in the job, so they come from the variables again. Removal needs no settings."""
        secret = self.given(self.role, self.readers).secret
        return (
            {}
            if job.action == jobs.REMOVE
            else {**job.given, **{name: secret[name] for name in job.secrets if name in secret}}
        )

    def _installer(self, job: Job, run: Run) -> Installer:
        return Installer(self.remote, self.program(job, self.settings_of(job)), run, bool(self._task.check_mode))

    def _hops(self, job: Job, run: Run) -> Iterator[health.Hop]:
        try:
            installer = self._installer(job, run)
            yield from self.hops(installer, installer.observe(), job)
        except AnsibleConnectionFailure as error:
            yield health.check("connection", error.message, _CONNECTION_FIX)
        except BlindspotError as error:
            yield health.check("node", str(error), "Remove that cause.")
