"""See modules/role_input.py."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils._model import run, windows_exporter, windows_logging
from ..plugin_utils import _inventory
from ..plugin_utils._variables import RoleAction
from ..plugin_utils._windows import exporter, fluentd

# The second of each fetches an installer that the user named, so that a wrong one is refused before anything changes.
_WINDOWS_ROLES = {
    windows_exporter.ROLE: (windows_exporter.READERS, exporter.version_of_named_installer),
    windows_logging.ROLE: (windows_logging.READERS, fluentd.version_of_named_installer),
}


class ActionModule(RoleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        _inventory.check(self.task_vars)
        role = args.get("role")
        this_run = self.this_run(role)
        roles = run.selected_roles(this_run.operation, self.common)
        return {
            "run": asdict(this_run),
            "windows_roles": [name for name in roles if name in run.WINDOWS_ROLES],
            "cluster_roles": [name for name in roles if name in run.CLUSTER_ROLES],
            "forgets_nodes": this_run.operation == "uninstall"
            and not this_run.limited
            and _inventory.surely_has_no_windows_host(self.task_vars),
            **({"host": self._host(role, this_run.operation)} if role else {}),
        }

    def _host(self, role: str, operation: str) -> dict[str, Any]:
        readers, version_of_named_installer = _WINDOWS_ROLES[role]
        public, secret = self.given(role, readers)
        installs = operation not in ("uninstall", "verify") and public.get("state") != "absent"
        if installs and (version := version_of_named_installer({**public, **secret}, self.downloader)):
            public["version"] = version
        address = self.variable("ansible_host")
        return {
            "name": self.task_vars["inventory_hostname"],
            "address": address and str(address),
            "given": public,
            "secrets": sorted(secret),
        }
