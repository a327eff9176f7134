"""The module that decides a Windows host's job, for either role."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import asdict
from typing import Any, Callable, ClassVar

from ..module_utils._core import options, run
from ..module_utils._core.options import Table
from ..module_utils._kube import lease
from ..module_utils._kube.applier import Applier
from ..module_utils._kube.reader import Reader
from ..module_utils._windows import jobs
from ..module_utils._windows.download import Downloader
from ..module_utils._windows.nodes import Node
from ..module_utils._windows.planning import Host
from . import _scratch
from ._cluster_action import ClusterAction
from ._features import WINDOWS_FEATURES
from ._node_action import downloader
from ._tables import variables_of

_NODE = Table("", options.mapping("node_info", "What `windows_node_info` has returned for this host.", required=True))


def tables_of(role: str) -> tuple[Table, ...]:
    return variables_of(role), _NODE, run.FOR_WINDOWS_ROLES, run.WAITING, run.DOWNLOADS, run.OBJECTS, run.RESET


class PlanAction(ClusterAction):
    role: ClassVar[str]

    @staticmethod
    @abstractmethod
    def version_of_named_installer(given: dict[str, Any], downloader: Downloader) -> str | None:
        """Fetches an installer that the user has named, so that a wrong one is refused before anything changes."""

    def work(self) -> dict[str, Any]:
        feature, table, this_run = WINDOWS_FEATURES[self.role], variables_of(self.role), self.this_run
        given, found = self.only(table), self.given["node_info"]
        installs = this_run.operation not in ("uninstall", "verify", run.RECONCILE) and given.get("state") != "absent"
        if installs and (version := self.version_of_named_installer({**given, **self.secrets}, downloader(self))):
            given["version"] = version
        node = Node(**found["node"]) if found["node"] else None
        host = Host(self.host, found["address"], node, found["hint"], given, list(self.secrets))
        job = feature.planner.plan(this_run, host, self._ask("record", self._recorded), self._ask)
        configures = job.action in (jobs.INSTALL, jobs.VERIFY)
        in_force = {**job.given, **feature.planner.entry(job)} if configures else {}
        return {
            "job": asdict(job),
            "contacts_node": job.contacts_node,
            "configures_node": configures,
            "needs_preparing": bool(feature.prerequisites(job)),
            "state": {jobs.REMOVE: "absent", jobs.STOP: "stopped"}.get(job.action, "present"),
            "verify": job.action == jobs.VERIFY,
            "settings": {name: in_force.get(name) for name in table.options},
            "record_as": asdict(job),
            "lock": lease.of_node(job.node),
            "scratch_dir": str(_scratch.path(self.role, self.host)),
        }

    def _recorded(self, facts: Reader) -> Any:
        return Applier(self.cluster, self.role, self.this_run, reader=facts).record().state

    def _ask(self, name: str, find: Callable[[Reader], Any]) -> Any:
        return self.ask([name, self.this_run.operation], find)
