"""A module that brings one program on a Windows host to a state. It needs no cluster."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleConnectionFailure

from ..module_utils._core import health, options, run
from ..module_utils._core.errors import BlindspotError, NodeError
from ..module_utils._core.options import Table
from ..module_utils._kube import lease
from ..module_utils._kube.applier import Applier
from ..module_utils._windows import node_diff, roster
from ..module_utils._windows.download import Downloader
from ..module_utils._windows.installer import Installer
from ..module_utils._windows.program import NodeProgram
from ..module_utils._windows.remote import Remote
from ..module_utils._windows.state import Observation
from . import _scratch
from ._action import Action
from ._cluster_action import ClusterAction

_OWN = Table(
    "",
    options.choice(
        "state", "`absent` puts the host back as it was before the first run.", "present", "absent", default="present"
    ),
    options.flag("verify", "Whether to change nothing, and return the findings about the host as `hops`.", False),
    options.mapping(
        "record_as",
        "For the roles: the `role`, `node`, `ip` and `has_node` under which the cluster's record notes this host "
        "before its first change, so that `uninstall` finds it even after an interruption.",
    ),
    options.text(
        "lock",
        "For the roles: a Lease in the cluster to hold while the host changes, so that two runs take turns.",
    ),
)
TABLES = (_OWN, run.WAITING, run.DOWNLOADS)
_CONNECTION_FIX = (
    "Check the host's address, its login, and WinRM or SSH. "
    "A stock server needs ansible_port=5985 and ansible_winrm_transport=ntlm."
)


def downloader(action: Action) -> Downloader:
    cache = Path(run.DOWNLOADS.value(action.given, "cache_dir")).expanduser()
    offline = action.given.get("installers_dir") or os.environ.get("BLINDSPOT_INSTALLERS_DIR")
    return Downloader(cache, _scratch.folder(), action.check_mode, Path(offline).expanduser() if offline else None)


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
        if action._connection.become and action._connection.become.name != "runas":
            action._connection.become = None  # Windows takes no other, so it was meant for Linux hosts

    def call(self, module: str, args: dict[str, Any]) -> dict[str, Any]:
        action = self._action
        if not action._shared_loader_obj.module_loader.has_plugin(module):
            raise NodeError(
                "The collection ansible.windows is missing. Run: ansible-galaxy collection install ansible.windows"
            )
        action._display.vv(f"blindspot: {module}", host=self.name)
        return dict(action._execute_module(module, args, task_vars=action.task_vars))

    def upload(self, local: Path, remote: str) -> dict[str, Any]:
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


class NodeAction(ClusterAction):
    needs_cluster = False
    reviews_host = True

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

    @property
    def removes(self) -> bool:
        return self.given.get("state") == "absent"

    @property
    def installs(self) -> bool:
        return not self.removes and not self.given.get("verify")

    def work(self) -> dict[str, Any]:
        self.remote = Remote(WindowsHost(self), self.this_run.wait_timeout)
        if self.given.get("verify"):
            return {"hops": health.follow(self.host, self._hops()), "reboot_required": False}
        try:
            return self._change()
        except AnsibleConnectionFailure as error:
            if not self.in_our_playbook:
                raise
            self.always_returned["is_unreachable"] = True  # which Ansible could not rescue: see run_failure
            raise NodeError(f"Cannot reach {self.host}: {error.message.rstrip('.')}. {_CONNECTION_FIX}") from None

    def _change(self) -> dict[str, Any]:
        installer = self._installer()
        seen = installer.observe()
        if reason := self.reason_to_leave(seen):
            return {"left_alone": reason, "msg": reason, "changes": [], "reboot_required": False}
        if noted := self.given.get("record_as"):
            applier = Applier(self.cluster, noted["role"], self.this_run, self.check_mode)
            applier.amend(lambda state: roster.with_unregistered(state, noted["node"], noted["ip"], noted["has_node"]))
        diffs = node_diff.of_install(self.remote, installer.program, seen) if self.show_diff and self.installs else []
        if "lock" in self.given and not self.check_mode:
            installer = self._converge_alone(seen)
        else:
            self.converge(installer, seen)
        if self.remote.reboot_required:
            installer.warnings.append(
                f"The installer asks for a reboot of {self.host}. Drain it, and reboot it yourself."
            )
        result = {
            "changed": bool(installer.changes),
            "changes": installer.changes,
            "reboot_required": self.remote.reboot_required,
            "warnings": installer.warnings,
        }
        return {**result, "diff": diffs, "review": _review(installer)} if self.show_diff else result

    def _converge_alone(self, seen: Observation) -> Installer:
        """A rehearsal comes first, so that a run with nothing to do writes no Lease."""
        rehearsal = Installer(self.remote, self.program(), self.this_run, check_mode=True)
        self.converge(rehearsal, seen)
        installer = self._installer()
        if not rehearsal.changes:
            self.converge(installer, seen)
            return installer
        with lease.held(self.cluster, self.given["lock"], self.this_run.wait_timeout):
            self.converge(installer, installer.observe())
        return installer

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
