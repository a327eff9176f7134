"""See modules/run_report.py."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..module_utils._core import inputs, options, run
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._core.options import Table
from ..module_utils._kube.client import Cluster
from ..module_utils._kube.identity import Identity
from ..module_utils._lifecycle import page, report, survey
from ..module_utils._lifecycle.selection import CLUSTERS_GROUP
from ..plugin_utils import _release, _review, _run
from ..plugin_utils._action import Action

JSON_FORMAT = 1
Started = Mapping[str, Any]  # one of the clusters that `run_start` has returned


def _name(cluster: Started) -> str:
    return str(Identity(cluster["server"], cluster["id"])) if cluster["server"] else "a cluster that was not reached"


class ActionModule(Action):
    tables = (
        Table(
            "",
            options.text("operation", "What the playbook does.", required=True),
            options.flag(
                "planned", "Whether to list the versions that are about to move, instead of what was done.", False
            ),
        ),
        run.VARIABLES.only("verify_json", "verify_html", "verify_show"),
    )

    def work(self) -> dict[str, Any]:
        clusters = inputs.plain(_run.started(self.task_vars)["clusters"])
        self._failed, self._operation = _run.failed_hosts(self.task_vars), self.given["operation"]
        if not clusters:
            self.warnings.append(report.why_nothing_ran({"--limit": report.skipped(report.NO_WINDOWS_HOST)}) or "")
        if self.given.get("planned"):
            return {"lines": [line for cluster in clusters for line in self._moves(cluster)]}
        if self._operation == "verify":
            return self._findings(clusters)
        summaries = [self._summary(cluster) for cluster in clusters]
        result = {"lines": [line for one in summaries for line in one.pop("lines")], "clusters": summaries}
        diffs = _review.gathered({_name(one): {*one["hosts"], *one["nodes"]} for one in clusters})
        return {**result, "changed": True, "diff": diffs} if diffs else result  # Ansible shows only a change's diff

    def _registered(self, cluster: Started, variable: str, key: str) -> list[Any]:
        """What the hosts of a cluster have registered in a variable."""
        results = (
            self.task_vars["hostvars"][host].get(variable, {}) for host in (*cluster["hosts"], *cluster["nodes"])
        )
        return [inputs.plain(result[key]) for result in results if result.get(key)]

    def _moves(self, cluster: Started) -> list[str]:
        lists = (one for role in cluster["roles"] for one in self._registered(cluster, f"__{role}_result", "moves"))
        moves = dict.fromkeys(move for one in lists for move in one)
        return [f"This {self._operation} moves, on {_name(cluster)}:", *(f"  {move}" for move in moves or ["nothing"])]

    def _summary(self, cluster: Started) -> dict[str, Any]:
        failed, by_role = [host for host in (*cluster["hosts"], *cluster["nodes"]) if host in self._failed], {}
        for role in cluster["roles"]:
            if parts := self._registered(cluster, f"__{role}_result", "summary"):
                by_role[role] = report.merged(parts)
            elif not failed:
                by_role[role] = report.skipped(self._why_not_run(cluster, role))
        title = f"blindspot.openshift {_release.VERSION}: {self._operation} on {_name(cluster)}"
        lines = [f"{title} (check mode: nothing was changed)" if self.check_mode else title]
        lines += report.summary(
            by_role, self._other_roles(cluster) if self._operation == "install" and not failed else []
        )
        if failed:
            lines += self._failures(cluster, failed)
        elif warning := report.why_nothing_ran(by_role):
            self.warnings.append(f"{warning} The cluster is {_name(cluster)}.")
        return {"server": cluster["server"], "id": cluster["id"], "roles": by_role, "failed": failed, "lines": lines}

    def _failures(self, cluster: Started, failed: list[str]) -> list[str]:
        noted = {host: one for host, one in _run.noted_failures().items() if host in failed}
        lines = [f"  failed: {', '.join(failed)}"]
        lines += [
            f"    {host}{' is unreachable' if one['is_unreachable'] else ''}: {one['msg']}"
            for host, one in noted.items()
        ]
        if waiting := [host for host in cluster["nodes"] if _run.follows_failure(host, cluster, noted)]:
            lines.append(f"  left as they were, since an earlier batch has failed: {', '.join(waiting)}")
        return lines

    def _why_not_run(self, cluster: Started, role: str) -> str:
        if role in run.WINDOWS_ROLES and not cluster["nodes"]:
            return report.NO_WINDOWS_HOST
        if role in run.CLUSTER_ROLES and not cluster["hosts"]:
            return f"the run has neither localhost nor a host of {CLUSTERS_GROUP} for this cluster"
        return f"{self._operation} has nothing to try for it"

    def _other_roles(self, cluster: Started) -> list[str]:
        variables = self.task_vars["hostvars"][[*cluster["hosts"], *cluster["nodes"]][0]]
        way = {key: inputs.plain(variables.get(f"blindspot_{key}")) for key in ("kubeconfig", "context")}
        try:
            return survey.applicable(Cluster.connect(way), [role for role in run.ROLES if role not in cluster["roles"]])
        except BlindspotError:  # only a hint, and the roles' own tasks have reached the cluster
            return []

    def _findings(self, clusters: list[Started]) -> dict[str, Any]:
        lines, problems, found = [], {}, []
        for cluster in clusters:
            variables = [
                "__blindspot_findings",
                *(f"__{role}_findings" for role in run.WINDOWS_ROLES if role in cluster["roles"]),
            ]
            installed = {
                role: one
                for name in variables
                for some in self._registered(cluster, name, "installed")
                for role, one in some.items()
            }
            rows = (hop for name in variables for some in self._registered(cluster, name, "hops") for hop in some)
            hops = sorted({json.dumps(hop): hop for hop in rows}.values(), key=lambda hop: run.ROLES.index(hop["role"]))
            members = [*cluster["hosts"], *cluster["nodes"]]
            alive = [host for host in members if host not in self._failed]
            own = report.problems_by_host(hops, alive, next((host for host in cluster["hosts"] if host in alive), None))
            problems.update(own)
            is_short = self.given.get("verify_show") == "problems"
            lines.append(f"Cluster: {_name(cluster)}")
            lines += report.problems_only(hops) if is_short else report.table(installed, hops)
            identity = {"server": cluster["server"], "id": cluster["id"]}
            found.append({**identity, "ok": not own and alive == members, "installed": installed, "hops": hops})
        findings = report.findings(found)
        if "verify_json" in self.given:
            self._write("verify_json", json.dumps({"format": JSON_FORMAT, **findings}, indent=2) + "\n")
        if "verify_html" in self.given:
            self._write("verify_html", page.render(found, time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime())))
        return {**findings, "lines": lines, "problems": problems}

    def _write(self, option: str, text: str) -> None:
        path = Path(self.given[option]).expanduser()
        try:
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {path} ({error.strerror}). Change blindspot_{option}.") from None
