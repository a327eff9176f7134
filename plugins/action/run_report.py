"""See modules/run_report.py."""

from __future__ import annotations

import json
from typing import Any

from ..module_utils._core import common, inputs, options
from ..module_utils._core.errors import BlindspotError
from ..module_utils._core.options import Table
from ..module_utils._core.roles import ROLES
from ..module_utils._core.run import CHANGES
from ..module_utils._kube.client import Cluster
from ..module_utils._lifecycle import files, plan_page, report, run_summary, status, survey, text
from ..module_utils._lifecycle.itinerary import Failure, Note, Visit
from ..plugin_utils import _journal, _release, _waiting
from ..plugin_utils._action import Action

Visits = list[tuple[Visit, list[Note]]]
_PLANNED = options.flag(
    "planned", "Whether to list the versions that are about to move, instead of what was done.", False
)


class ActionModule(Action):
    tables = (
        Table("", _PLANNED),
        common.VARIABLES.only("verify_json", "verify_html", "verify_show", "status_json", "plan_file"),
    )

    def work(self) -> dict[str, Any]:
        result, width = self._report(), text.WIDTH if _waiting.is_brief() else text.WIDTH_IN_JSON
        return {**result, "lines": text.fitted(result["lines"], width)}

    def _report(self) -> dict[str, Any]:
        itinerary, everything = _journal.itinerary(), _journal.notes()
        self._operation, self._failures = itinerary.operation, _journal.failures()
        visits = [
            (visit, [note for note in everything if visit.identity and note.cluster == visit.identity.key])
            for visit in itinerary.visits
        ]
        if self.given.get("planned"):
            return {"lines": [line for one in visits for line in run_summary.moves(self._operation, *one)]}
        if not visits:
            self.warnings.append(report.why_nothing_ran({"--limit": report.skipped(report.NO_WINDOWS_HOST)}) or "")
        if self._operation == "verify":
            return self._findings(visits)
        return self._status(visits) if self._operation == "status" else self._changes(visits)

    def _failed(self, visit: Visit) -> list[Failure]:
        return [self._failures[host] for host in visit.members if host in self._failures]

    def _changes(self, visits: Visits) -> dict[str, Any]:
        summaries = [self._summary(*one) for one in visits]
        lines = [line for one in summaries for line in one.pop("lines")]
        changes = [line for one in visits for line in run_summary.what_changes(*one)]
        diffs = [diff for _visit, notes in visits for diff in run_summary.diffs(notes)]
        if "plan_file" in self.given:
            title = f"blindspot.openshift {_release.VERSION}: {self._operation}{' (preview)' * self.check_mode}"
            failed = run_summary.of_failures(list(self._failures.values())) if self._failures else []
            page = plan_page.render(title, text.fitted(changes), text.fitted(failed), diffs)
            files.write_report("blindspot_plan_file", self.given["plan_file"], page)
        if not self.check_mode:
            return {"lines": lines, "clusters": summaries}
        nothing = [] if self._failures or self._operation not in CHANGES else ["Nothing changes."]
        held = {"changed": True, "diff": diffs} if diffs and self._task.diff else {}  # Ansible shows only a change's
        return {"lines": [*lines, *(changes or nothing)], "clusters": summaries, **held}

    def _status(self, visits: Visits) -> dict[str, Any]:
        lines, clusters = [], []
        for visit, notes in visits:
            roles, failed = (
                {role: one for note in notes for role, one in note.result["roles"].items()},
                self._failed(visit),
            )
            lines += [f"Installed on {visit}:", *(run_summary.of_failures(failed) if failed else status.lines(roles))]
            clusters.append({**visit.described, "roles": roles, "failed": [failure.host for failure in failed]})
        if "status_json" in self.given:
            content = json.dumps({"format": status.JSON_FORMAT, "clusters": clusters}, indent=2) + "\n"
            files.write_report("blindspot_status_json", self.given["status_json"], content)
        return {"lines": lines, "clusters": clusters}

    def _summary(self, visit: Visit, notes: list[Note]) -> dict[str, Any]:
        failures = self._failed(visit)
        by_role = run_summary.by_role(self._operation, visit, notes, bool(failures))
        title = f"blindspot.openshift {_release.VERSION}: {self._operation} on {visit}"
        lines = [f"{title} (check mode: nothing was changed)" if self.check_mode else title]
        lines += report.summary(
            by_role, self._other_roles(visit) if self._operation == "install" and not failures else []
        )
        if failures:
            lines += run_summary.of_failures(failures, sorted({*_journal.held_back()} & {*visit.nodes}))
        elif warning := report.why_nothing_ran(by_role):
            self.warnings.append(f"{warning} The cluster is {visit}.")
        return {**visit.described, "roles": by_role, "failed": [failure.host for failure in failures], "lines": lines}

    def _other_roles(self, visit: Visit) -> list[str]:
        variables = self.task_vars["hostvars"][visit.members[0]]
        way = {key: inputs.plain(variables.get(f"blindspot_{key}")) for key in ("kubeconfig", "context")}
        try:
            return survey.applicable(Cluster.connect(way), [role for role in ROLES if role not in visit.roles])
        except BlindspotError:  # only a hint, and the roles' own tasks have reached the cluster
            return []

    def _findings(self, visits: Visits) -> dict[str, Any]:
        from ..module_utils._lifecycle import run_findings  # only now, since Ansible compiles it anew in every run

        lines, clusters = [], []
        for visit, notes in visits:
            found, problems = run_findings.of_cluster(visit, notes, self._failures)
            clusters.append(found)
            lines += run_findings.lines(visit, found, self.given.get("verify_show") == "problems")
            lines += run_summary.of_failures(failed) if (failed := self._failed(visit)) else []
            lines += [] if found["hops"] else [f"  {problem}" for problem in dict.fromkeys(problems.values())]
            for host, problem in problems.items():
                _journal.note_failure(Failure(host, problem))
        run_findings.write(self.given, clusters)
        verdict = f"{report.verdict(clusters)[1]}. {report.tally(clusters)}"
        return {**report.findings(clusters), "lines": [*lines, verdict]}
