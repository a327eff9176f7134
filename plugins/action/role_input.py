"""See modules/role_input.py."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils._core import inputs, run
from ..module_utils._kube.identity import identify
from ..module_utils._windows_logs import service as fluentd
from ..module_utils._windows_logs import settings as windows_logging
from ..module_utils._windows_metrics import service
from ..module_utils._windows_metrics import settings as windows_exporter
from ..plugin_utils import _inventory
from ..plugin_utils._action import Action
from ..plugin_utils._variables import RoleAction

# The second of each fetches an installer that the user named, so that a wrong one is refused before anything changes.
_WINDOWS_ROLES = {
    windows_exporter.ROLE: (windows_exporter.READERS, service.version_of_named_installer),
    windows_logging.ROLE: (windows_logging.READERS, fluentd.version_of_named_installer),
}


class ActionModule(RoleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        role = args.get("role")
        if not role:
            return self._start()
        this_run = self.this_run(role)
        if "cluster_id" in self.common and not self.start:
            self.connect()  # in a user's own play, each host may name its own
        return {"run": asdict(this_run), "host": self._host(role, this_run.operation)}

    def _start(self) -> dict[str, Any]:
        _inventory.require_all_sources(self._task.get_variable_manager()._inventory)
        agreed, only = self._agreed("roles", "cluster_id"), self.variable("__blindspot_role")
        if only:  # set by a role's own playbook
            agreed["roles"] = [only]
        cluster = identify(Action.connect(self), agreed.get("cluster_id"))
        self._display.display(f"Cluster: {cluster}")
        self.start = {}
        this_run = self.this_run()
        roles = run.selected_roles(this_run.operation, agreed)
        return {
            "agreed": agreed,
            "cluster": cluster._asdict(),
            "windows_roles": [name for name in roles if name in run.WINDOWS_ROLES],
            "cluster_roles": [name for name in roles if name in run.CLUSTER_ROLES],
            "forgets_nodes": this_run.operation == "uninstall"
            and not this_run.limited
            and not _inventory.windows_groups(self.task_vars),
        }

    def _agreed(self, *keys: str) -> dict[str, Any]:
        """The settings that hold for the whole run, wherever they are set. Hosts within `--limit` come first."""
        manager, agreed = self._task.get_variable_manager(), {}
        for hosts in _inventory.hosts_by_limit(manager._inventory):
            by_host = {host.name: self._settings_of(host, [key for key in keys if key not in agreed]) for host in hosts}
            for key in keys:
                if values := {host: settings[key] for host, settings in by_host.items() if key in settings}:
                    agreed[key] = run.agreed(f"blindspot_{key}", values)
        return agreed

    def _settings_of(self, host: Any, keys: list[str]) -> dict[str, Any]:
        variables = self._task.get_variable_manager().get_vars(self._task.get_play(), host, self._task)
        given = {key: self.variable(f"blindspot_{key}", variables) for key in keys if f"blindspot_{key}" in variables}
        return inputs.read_all("blindspot_", given, run.READERS)

    def _host(self, role: str, operation: str) -> dict[str, Any]:
        readers, version_of_named_installer = _WINDOWS_ROLES[role]
        public, secret = self.given(role, readers)
        installs = operation not in ("uninstall", "verify") and public.get("state") != "absent"
        if installs and (version := version_of_named_installer({**public, **secret}, self.downloader)):
            public["version"] = version
        names = (f"ansible_{self._connection.transport}_host", "ansible_host", "ansible_ssh_host")
        addresses = (self.variable(name) for name in names)
        address = next((one for one in addresses if one and one != self.task_vars["inventory_hostname"]), None)
        return {
            "name": self.task_vars["inventory_hostname"],
            "address": address and str(address),
            "given": public,
            "secrets": sorted(secret),
        }
