"""The module that reads a Windows host's variables and resolves its job, for either role."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import asdict, replace
from typing import Any

from ..module_utils._core import common, options, versions
from ..module_utils._core.objects import NODE
from ..module_utils._core.options import Table
from ..module_utils._core.run import RECONCILE
from ..module_utils._kube import lease
from ..module_utils._kube.applier import Applier
from ..module_utils._kube.identity import Identity
from ..module_utils._kube.reader import Reader
from ..module_utils._windows import jobs, provenance, roster
from ..module_utils._windows.download import Downloader
from ..module_utils._windows.fleet import Fleet
from ..module_utils._windows.jobs import Job
from ..module_utils._windows.nodes import Node
from . import _scratch
from ._cluster_action import ClusterAction
from ._features import WINDOWS_FEATURES
from ._job_action import Sealed
from ._node_action import address_of, downloader
from ._tables import variables_of

_NODE = Table(
    "", options.mapping("node_info", "What `windows_node_info` has returned. Without it, this finds the Node.")
)


def tables_of(role: str) -> tuple[Table, ...]:
    shared = common.FOR_ROLES, common.FOR_WINDOWS_ROLES, common.WAITING, common.DOWNLOADS, common.OBJECTS, common.RESET
    return variables_of(role), _NODE, *shared, common.FORGETTING, common.STACK, common.TOOLS_IMAGE


class PlanAction(ClusterAction):
    @staticmethod
    @abstractmethod
    def version_of_named_installer(given: dict[str, Any], downloader: Downloader) -> str | None:
        """Fetches an installer that the user has named, so that a wrong one is refused before anything changes."""

    def resolve(self, job: Job, sealed: Sealed) -> tuple[Job, Sealed]:
        """Adds what takes the secret variables."""
        return job, sealed

    def reached(self, cluster: Identity) -> None:
        super().reached(cluster)
        self.always_returned["job"] = {"host": self.host, "cluster": cluster.key, "action": jobs.REFUSED}

    def work(self) -> dict[str, Any]:
        feature, table = WINDOWS_FEATURES[self.role], variables_of(self.role)
        planner, (job, state) = feature.planner, self._plan(self.only(table))
        configures = job.action in (jobs.INSTALL, jobs.VERIFY)
        in_force = {**job.given, **planner.entry(job)} if configures else {}
        for_node = {
            **self.only(common.DOWNLOADS),
            **planner.node_options(job, in_force, {**self.given, **self.secrets}),
            "state": {jobs.REMOVE: "absent", jobs.STOP: "stopped"}.get(job.action, "present"),
            "verify": job.action == jobs.VERIFY,
            "lock": lease.of_node(job.node),
        }
        if job.action == jobs.INSTALL and not job.run.renders:
            for_node["checksum"], installer = self._installer(for_node, job, state)
            job = replace(job, installer=installer)
        sealed = Sealed(
            self.access, self.hidden, {name: value for name, value in for_node.items() if value is not None}
        )
        job, sealed = self.resolve(job, sealed) if configures else (job, sealed)
        job = replace(job, cluster=self.access.identity.key, ticket=_scratch.keep(sealed), choice=None)
        return {
            "job": asdict(job),
            "contacts_node": job.contacts_node,
            "configures_node": configures,
            "needs_preparing": bool(feature.prerequisites(job)),
            **{name: for_node[name] for name in ("state", "verify", "lock")},
            "settings": {name: in_force.get(name) for name in table.options},
            "record_as": {key: getattr(job, key) for key in ("role", "node", "ip", "has_node")} if job.is_new else None,
            "scratch_dir": str(_scratch.path(self.role, self.host)),
        }

    def _installer(self, in_force: dict[str, Any], job: Job, state: roster.State) -> provenance.Choice:
        planner, variables = WINDOWS_FEATURES[self.role].planner, {**self.given, **self.secrets}
        version, reconciles = in_force["version"], job.run.reconciles
        if reconciles and "checksum" in variables and versions.within(version, variables.get("version", version)):
            in_force = {**in_force, "checksum": variables["checksum"]}
        wish = provenance.Wish(
            planner.source({name: value for name, value in in_force.items() if value is not None}),
            version,
            is_default=not in_force[planner.location_setting],
            is_named=planner.location_setting in variables and not reconciles,
            has_version="version" in variables or reconciles,
        )
        before = roster.entries(state).get(job.node, {})
        return provenance.choose(wish, before, roster.installers(state), downloader(self))

    def _plan(self, given: dict[str, Any]) -> tuple[Job, roster.State]:
        run = self.this_run
        installs = run.operation not in ("uninstall", "verify", RECONCILE) and given.get("state") != "absent"
        if installs and (version := self.version_of_named_installer({**given, **self.secrets}, downloader(self))):
            given["version"] = version
        fleet: Fleet = self.ask(["fleet", run.operation, run.stack], self._fleet)
        if info := self.given.get("node_info"):
            address, found = info["address"], (info["node"] and Node(**info["node"]), info["hint"])
        else:
            address = address_of(self)
            found = fleet.find(self.host, address, given)
        host = fleet.host(self.host, address, found, given, list(self.secrets))
        return WINDOWS_FEATURES[self.role].planner.plan(run, host, self.ask), host.state

    def _fleet(self, facts: Reader) -> Fleet:
        applier = Applier(self.cluster, self.role, self.this_run, reader=facts)
        return Fleet(list(map(Node.of, facts.items(NODE))), applier.record().state, _scratch.Shelf, applier.stack())
