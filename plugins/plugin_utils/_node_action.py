"""A module that brings one program on a Windows host to a state. It needs no cluster."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Callable

from ansible.errors import AnsibleConnectionFailure

from ..module_utils._core import common, health, options
from ..module_utils._core.errors import BlindspotError, NodeError
from ..module_utils._core.options import Table
from ..module_utils._kube import lease
from ..module_utils._kube.applier import Applier
from ..module_utils._kube.reader import Reader
from ..module_utils._kube.record import usual_stack
from ..module_utils._windows import node_diff, port_keys, roster
from ..module_utils._windows.download import Downloader
from ..module_utils._windows.installer import Installer
from ..module_utils._windows.jobs import SKIP, UNREGISTER
from ..module_utils._windows.node_record import NodeRecord
from ..module_utils._windows.port_keys import PortKeys
from ..module_utils._windows.program import NodeProgram
from ..module_utils._windows.remote import Remote
from ..module_utils._windows.state import Observation
from . import _scratch
from ._action import Action
from ._features import WINDOWS_FEATURES
from ._job_action import JobAction

STATE = options.choice(
    "state", "`absent` puts the host back as it was before the first run.", "present", "absent", default="present"
)
_OWN = Table(
    "",
    options.flag("verify", "Whether to change nothing, and return the findings about the host as `hops`.", False),
    options.mapping(
        "record_as",
        "The `role`, `node`, `ip` and `has_node` under which the cluster's record notes this host before its first "
        "change, so that `uninstall` finds it even after an interruption.",
    ),
    options.text("lock", "A Lease in the cluster to hold while the host changes, so that two runs take turns."),
)
TABLES = (_OWN, port_keys.OPTIONS, common.WAITING, common.DOWNLOADS)
_CONNECTION_FIX = (
    "Check the host's address, its login, and WinRM or SSH. "
    "A stock server needs ansible_port=5985 and ansible_winrm_transport=ntlm."
)


def downloader(action: Action) -> Downloader:
    cache = Path(common.DOWNLOADS.value(action.given, "cache_dir")).expanduser()
    offline = action.given.get("installers_dir") or os.environ.get("BLINDSPOT_INSTALLERS_DIR")
    folder = Path(offline).expanduser() if offline else None
    return Downloader(cache, _scratch.folder(), action.check_mode, folder, bool(action.given.get("require_checksums")))


def address_of(action: Action) -> str | None:
    """That of the connection, where it is not the host's name."""
    names = (f"ansible_{action._connection.transport}_host", "ansible_host", "ansible_ssh_host")
    addresses = (action._templar.template(action.task_vars[name]) for name in names if name in action.task_vars)
    return next((str(one) for one in addresses if one and one != action.host), None)


def _review(installer: Installer) -> list[str]:
    own = [change for change in installer.changes if change not in installer.foreign]
    return [
        *(f"restarts: {what}" for what in installer.restarts),
        *(f"not ours: {change}" for change in installer.foreign),
        *([f"node: {', '.join(own)}"] if own else []),
    ]


class WindowsHost:
    """Runs modules on the task's host."""

    def __init__(self, action: Action) -> None:
        self._action, self.name = action, action.host
        self.before_call: Callable[[], None] = lambda: None  # may refuse it
        if action._connection.become and action._connection.become.name != "runas":
            action._connection.become = None  # Windows takes no other, so it was meant for Linux hosts

    def call(self, module: str, args: dict[str, Any]) -> dict[str, Any]:
        self.before_call()
        action = self._action
        if not action._shared_loader_obj.module_loader.has_plugin(module):
            raise NodeError(
                "The collection ansible.windows is missing. Run: ansible-galaxy collection install ansible.windows"
            )
        action._display.vv(f"blindspot: {module}", host=self.name)
        return dict(action._execute_module(module, args, task_vars=action.task_vars))

    def upload(self, local: Path, remote: str) -> dict[str, Any]:
        self.before_call()
        action = self._action
        task = action._task.copy()
        task.args = {"src": str(local), "dest": remote}
        copy = action._shared_loader_obj.action_loader.get(
            "ansible.windows.win_copy",
            task=task,
            connection=action._connection,
            play_context=action._play_context,
            loader=action._loader,
            templar=action._templar,
            shared_loader_obj=action._shared_loader_obj,
        )
        return dict(copy.run(task_vars=action.task_vars))


class NodeAction(JobAction):
    @abstractmethod
    def program(self) -> NodeProgram: ...

    def reason_to_leave(self, seen: Observation) -> str:
        """Why this node is not ours to change, if so."""
        return ""

    def converge(self, installer: Installer, seen: Observation) -> None:
        if self.removes:
            installer.remove(seen)
        else:
            installer.ensure(seen)

    def hops(self, installer: Installer, seen: Observation) -> Iterator[health.Hop]:
        return installer.hops(seen)

    @cached_property
    def port_keys(self) -> PortKeys:
        def read() -> PortKeys:
            found = PortKeys.read(places, self.cluster.get, self.check_mode)
            found.check(f"tls.crt in {places.get('tls_secret')}", "its tls.key")
            return found

        places = self.only(port_keys.OPTIONS)
        found = self.once(places, read) if places else PortKeys()
        self.hidden |= {secret for login in found.logins for secret in (login.password, login.header)}
        return found

    @property
    def removes(self) -> bool:
        return self.given.get("state") == "absent"

    @property
    def installs(self) -> bool:
        return self.given.get("state", "present") == "present" and not self.given.get("verify")

    def work(self) -> dict[str, Any]:
        if self.is_held_back:
            return {"skipped": True, "msg": "The run has stopped for this host."}
        if self.job:
            options = {name for table in self.tables for name in table.options}
            self.given = {
                **{name: one for name, one in self.sealed.node_options.items() if name in options},
                **self.given,
            }
        self._windows = WindowsHost(self)
        self.remote = Remote(self._windows, self.this_run.wait_timeout)
        if self.given.get("verify"):
            result: dict[str, Any] = {"hops": health.follow(self.host, self._hops()), "reboot_required": False}
        else:
            result = self._change()
        if not self.job:
            return result
        shown = self.shown(result)
        job = replace(
            self.job, has_ended=True, changes=shown.get("changes", []), hops=[*shown.get("hops", ()), *self.job.hops]
        )
        if "left_alone" in result:
            job = replace(job, action=UNREGISTER, reason=result["left_alone"])
        about_node = {key: value for key, value in result.items() if key != "hops"}
        return {
            **result,
            **self.noted(job.run, self.access.identity, job.role, about_node, self.host),
            "job": asdict(job),
        }

    def _change(self) -> dict[str, Any]:
        try:
            if self.job and self.installs:
                self.job = replace(self.job, held=self.port_keys.held)
        except BlindspotError:  # another run may have removed the Secrets, with the role
            if (record := self._record()) and not record.is_current():
                return self._give_way(record)
            raise
        record = self._record()
        try:
            if self.check_mode or "lock" not in self.given:
                result = self._converge(self._installer().observe(), record)
            else:
                result = self._in_turn(record)
        except AnsibleConnectionFailure as error:
            if not self.this_run.journal:
                raise
            self.always_returned["is_unreachable"] = True  # which Ansible could not rescue: see run_failure
            raise NodeError(f"Cannot reach {self.host}: {error.message.rstrip('.')}. {_CONNECTION_FIX}") from None
        if self.job and self.job.failure and self.job.action != SKIP:
            # It is no sign that the change is bad, and the later batches need the same one.
            self.always_returned.update(changed=result["changed"], stops="nothing")
            raise NodeError(self.job.failure)
        return result

    def _record(self) -> NodeRecord | None:
        return NodeRecord(self.cluster, WINDOWS_FEATURES[self.job.role].planner, self.job) if self.job else None

    def _give_way(self, record: NodeRecord) -> dict[str, Any]:
        self.job = record.job.superseded()
        return {"changed": False, "msg": self.job.reason, "changes": [], "reboot_required": False}

    def _in_turn(self, record: NodeRecord | None) -> dict[str, Any]:
        if not (record and record.is_to_change):  # a run with nothing to do writes nothing, not even a Lease
            seen = self._installer().observe()
            if self._is_as_wanted(seen):
                return self._converge(seen, None)
        stacks = {self.job.stack, self.job.earlier_stack} if self.job else {usual_stack(Reader(self.cluster))}
        with lease.held(self.cluster, self.given["lock"], self.this_run.wait_timeout, stacks) as held:
            self._windows.before_call = held.confirm
            if record and not record.is_current():
                return self._give_way(record)
            return self._converge(self._installer().observe(), record)

    def _is_as_wanted(self, seen: Observation) -> bool:
        if self.reason_to_leave(seen):
            return True
        try:
            rehearsal = Installer(self.remote, self.program(), self.this_run, check_mode=True)
            self.converge(rehearsal, seen)
        except BlindspotError:  # another run may be in the middle of a change
            return False
        return not rehearsal.changes

    def _converge(self, seen: Observation, record: NodeRecord | None) -> dict[str, Any]:
        if reason := self.reason_to_leave(seen):
            return {"changed": False, "left_alone": reason, "msg": reason, "changes": [], "reboot_required": False}
        installer, record = self._installer(), None if self.check_mode else record
        if record:
            record.note_start()
        elif (noted := self.given.get("record_as")) and not self.check_mode:
            Applier(self.cluster, noted["role"], self.this_run).amend(
                lambda state: roster.with_unregistered(state, noted["node"], noted["ip"], noted["has_node"])
            )
        diffs = node_diff.of_install(self.remote, installer.program, seen) if self.show_diff and self.installs else []
        self.converge(installer, seen)
        if record:
            record.note_end()
        if self.remote.reboot_required:
            installer.warnings.append(
                f"The installer asks for a reboot of {self.host}. Drain it, and reboot it yourself."
            )
        result = {
            "changed": bool(installer.changes or (record and record.has_changed)),
            "changes": installer.changes,
            "reboot_required": self.remote.reboot_required,
            "warnings": installer.warnings,
        }
        return {**result, "diff": diffs, "review": _review(installer)} if self.show_diff else result

    def _installer(self) -> Installer:
        return Installer(self.remote, self.program(), self.this_run, self.check_mode)

    def _hops(self) -> Iterator[health.Hop]:
        try:
            installer = self._installer()
            yield from self.hops(installer, installer.observe())
        except AnsibleConnectionFailure as error:
            yield health.check("connection", error.message, _CONNECTION_FIX)
        except BlindspotError as error:
            yield health.check("node", str(error), f"Remove that cause. {health.RERUN}")
