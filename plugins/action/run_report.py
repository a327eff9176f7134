"""See modules/run_report.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import common, inputs, options
from ..module_utils._core.errors import BlindspotError
from ..module_utils._core.options import Table
from ..module_utils._core.roles import ROLES
from ..module_utils._kube.client import Cluster
from ..module_utils._lifecycle import report, run_summary, survey
from ..module_utils._lifecycle.itinerary import Failure, Note, Visit
from ..plugin_utils import _journal, _release
from ..plugin_utils._action import Action

_PLANNED = options.flag(
    "planned", "Whether to list the versions that are about to move, instead of what was done.", False
)


class ActionModule(Action):
    tables = (Table("", _PLANNED), common.VARIABLES.only("verify_json", "verify_html", "verify_show"))

    def work(self) -> dict[str, Any]:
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
        summaries = [self._summary(*one) for one in visits]
        result = {"lines": [line for one in summaries for line in one.pop("lines")], "clusters": summaries}
        diffs = run_summary.held_diffs({str(visit): notes for visit, notes in visits})
        return {**result, "changed": True, "diff": diffs} if diffs else result  # Ansible shows only a change's diff

    def _summary(self, visit: Visit, notes: list[Note]) -> dict[str, Any]:
        failures = [self._failures[host] for host in visit.members if host in self._failures]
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
        identity = visit.identity._asdict() if visit.identity else {"server": "", "id": None}
        return {**identity, "roles": by_role, "failed": [failure.host for failure in failures], "lines": lines}

    def _other_roles(self, visit: Visit) -> list[str]:
        variables = self.task_vars["hostvars"][visit.members[0]]
        way = {key: inputs.plain(variables.get(f"blindspot_{key}")) for key in ("kubeconfig", "context")}
        try:
            return survey.applicable(Cluster.connect(way), [role for role in ROLES if role not in visit.roles])
        except BlindspotError:  # only a hint, and the roles' own tasks have reached the cluster
            return []

    def _findings(self, visits: list[tuple[Visit, list[Note]]]) -> dict[str, Any]:
        from ..module_utils._lifecycle import run_findings  # only now, since Ansible compiles it anew in every run

        lines, clusters = [], []
        for visit, notes in visits:
            found, problems = run_findings.of_cluster(visit, notes, self._failures)
            clusters.append(found)
            lines += run_findings.lines(visit, found, self.given.get("verify_show") == "problems")
            for host, problem in problems.items():
                _journal.note_failure(Failure(host, problem))
        run_findings.write(self.given, clusters)
        return {**report.findings(clusters), "lines": lines}
