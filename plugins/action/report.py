"""See modules/report.py."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..module_utils._core import health, run
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._kube.identity import Identity, identify
from ..module_utils._lifecycle import report, survey
from ..plugin_utils import _release
from ..plugin_utils._variables import RoleAction

JSON_FORMAT = 1


class ActionModule(RoleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        operation = self.this_run().operation
        roles = run.selected_roles(operation, self.common)
        if args.get("planned"):
            moves = [move for role in roles for moves in self._registered(role, "moves", "plan") for move in moves]
            self._display.display("\n  ".join([f"This {operation} moves:", *(moves or ["nothing"])]))
            return {}
        return self._findings(roles) if operation == "verify" else self._summary(operation, roles)

    def _registered(self, role: str, key: str, task: str = "result") -> list[Any]:
        """What the role's cluster task returned: once for all hosts, or once for each batch."""
        hostvars = self.task_vars["hostvars"]
        results = (
            hostvars[host].get(f"__{role}_{task}", {}).get(key) for host in self.task_vars["ansible_play_hosts_all"]
        )
        return list({json.dumps(result, sort_keys=True): result for result in results if result}.values())

    def _summary(self, operation: str, roles: list[str]) -> dict[str, Any]:
        results = {}
        for role in roles:
            parts = self._registered(role, "summary")
            absent = report.NO_WINDOWS_HOST if role in run.WINDOWS_ROLES else "--limit leaves out localhost"
            if operation == "acceptance" and not parts:
                continue
            lines = list(dict.fromkeys(line for part in parts for line in part["lines"])) or [f"skipped: {absent}"]
            results[role] = {"lines": lines, "query": parts[0]["query"] if parts else ""}
        others = self._other_roles(roles) if operation == "install" else []
        title = f"blindspot.openshift {_release.version()}: {operation} on {self._identity}"
        self._display.display(report.summary(title, results, others, bool(self._task.check_mode)))
        if warning := report.why_nothing_ran(results):
            self._display.warning(warning)
        return {}

    @property
    def _identity(self) -> Identity:
        return Identity(**self.start["cluster"]) if self.start else identify(self.connect())

    def _other_roles(self, roles: list[str]) -> list[str]:
        try:
            return survey.applicable(self.connect(), [role for role in run.ROLES if role not in roles])
        except BlindspotError:  # only a hint, and the roles' own tasks have reached the cluster
            return []

    def _findings(self, roles: list[str]) -> dict[str, Any]:
        installed, hops = {}, []
        for role in roles:
            for found in self._registered(role, "report"):
                installed[role], rows = found["installed"], found["hops"]
                if not found["installed"] and role in self.common.get("roles", ()):
                    rows = health.follow(
                        "cluster", [health.check("installed", "the cluster has no record of this role")]
                    )
                hops += [health.for_role(role, row) for row in rows]
        self._display.display(f"Cluster: {self._identity}\n{report.table(installed, hops)}")
        problems = report.problems_by_host(hops, self.task_vars["ansible_play_hosts"])
        if "verify_json" in self.common:
            found = {"ok": not problems, "cluster": self._identity._asdict(), "installed": installed, "hops": hops}
            self._write({"format": JSON_FORMAT, **found})
        return {"hops": hops, "problems": problems}

    def _write(self, findings: dict[str, Any]) -> None:
        path = Path(self.common["verify_json"]).expanduser()
        try:
            path.write_text(json.dumps(findings, indent=2) + "\n")
        except OSError as error:
            raise InputError(f"Cannot write {path} ({error.strerror}). Change blindspot_verify_json.") from None
