"""Decides one host's job, from its variables, its Node and the role's record."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Callable, ClassVar

from .._core import health, versions
from .._core.errors import InputError
from .._core.objects import Object
from .._core.run import Run
from .._core.sources import Source
from .._kube.reader import Reader
from . import jobs, roster
from .fleet import Host
from .jobs import Job
from .nodes import Node

# Gets a named fact about the cluster. The function that finds it runs once for all hosts.
Ask = Callable[[str, Callable[[Reader], Any]], Any]


class Planner(ABC):
    role: ClassVar[str]
    program: ClassVar[str]  # as users know it
    location_setting: ClassVar[str]  # the variable that names the installer

    @abstractmethod
    def complete(self, job: Job, node: Node, state: roster.State, ask: Ask) -> Job:
        """Validate a job, and add what the steps on the node need to know. May turn it into another action."""

    def node_options(self, job: Job, in_force: Mapping[str, Any], variables: Mapping[str, Any]) -> Object:
        """The options of the module that works on the node. `variables` are this run's, with the secret ones."""
        location = in_force.get(self.location_setting) or variables.get(self.location_setting)
        return {**in_force, **job.facts, self.location_setting: location}

    def holds(self, job: Job, facts: Reader) -> bool:
        """Whether the cluster, apart from the record, is still as the job's plan found it."""
        return True

    @abstractmethod
    def entry(self, job: Job) -> Object:
        """What the record keeps for a node, beside its address and variables. Has a `version`."""

    @abstractmethod
    def source(self, given: Mapping[str, Any]) -> Source:
        """The installer that these settings name."""

    def expects(self, node: Node | None) -> bool:
        """Whether `install` would have put this role on the node."""
        return True

    def lasting(self, recorded: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """The recorded variables that still hold when the version moves."""
        lasting = {key: value for key, value in recorded.items() if key not in ("version", "checksum")}
        if "{version}" not in lasting.get(self.location_setting, ""):
            lasting.pop(self.location_setting, None)
        return lasting

    def plan(self, run: Run, host: Host, ask: Ask) -> Job:
        given, state, known = dict(host.given), host.state, roster.known(host.state)
        is_absent = given.pop("state", "present") == "absent"
        node, name = host.recorded, host.node_name
        entry = roster.entries(state).get(name) if node else None
        own = roster.own_entry(state, name) or {}
        job = Job(self.role, run, host.name, jobs.INSTALL, name, given=given, secrets=sorted(host.secrets))
        job = replace(job, basis=roster.chosen(own), held=(entry or {}).get("held", {}))
        job = replace(job, stack=host.stack, earlier_stack=roster.stack_of(entry) if entry else host.stack)
        if run.operation == "uninstall" or (is_absent and run.operation == "install"):
            job = replace(job, left_out=jobs.BY_ADMIN)
            # Unlike `uninstall`, the state `absent` also cleans a node that the record has lost.
            if run.operation == "uninstall" and name not in known and name not in roster.abandoned(state):
                return replace(job, action=jobs.UNREGISTER, reason="not installed")
            contacts = given.get("install", own.get("given", {}).get("install", True))
            return replace(job, action=jobs.REMOVE if contacts else jobs.UNREGISTER)
        has_machine = bool(host.node and host.node.has_machine)
        job = replace(job, has_node=host.node is not None, has_machine=has_machine, is_new=name not in known)
        if run.operation == "install":
            return self._checked(replace(job, ip=self._address(job, host)), node, state, ask)
        if run.reconciles and is_absent and job.is_new and job.has_node and roster.needs_objects(state):
            return replace(job, action=jobs.UNREGISTER, reason="left out", left_out=jobs.BY_INVENTORY)
        if run.reconciles:
            return self._reconciled(job, host, entry, state, ask)
        if entry is None:
            is_wanted = not (is_absent or _has_left(host, own) or name in roster.left_out(state)) and self.expects(node)
            is_missed = run.operation == "verify" and is_wanted
            hops = [health.check("installed", "the record does not have this node")] if is_missed else []
            return replace(job, action=jobs.SKIP, reason="not installed", hops=health.follow(name, hops))
        if run.operation == "verify":
            recorded = {**entry["given"], "version": entry["version"]}
            job = replace(
                job,
                action=jobs.VERIFY,
                stack=job.earlier_stack,
                ip=entry["ip"],
                given=recorded,
                secrets=entry["secrets"],
            )
            return self._checked(job, node, state, ask)
        secrets = sorted({*entry["secrets"], *job.secrets})
        job = replace(job, given={**self.lasting(entry["given"], given), **given}, secrets=secrets)
        if "checksum" in entry["given"] and self.entry(job)["version"] == entry["version"]:
            job = replace(job, given={"checksum": entry["given"]["checksum"], **job.given})
        job = self._checked(replace(job, ip=self._address(job, host)), node, state, ask)
        if job.action != jobs.SKIP:
            what = f"{self.program} on {host.name}"
            versions.check_direction(run.operation, what, entry["version"], self.entry(job)["version"])
        return job

    def _reconciled(self, job: Job, host: Host, entry: Object | None, state: roster.State, ask: Ask) -> Job:
        """With the node's recorded settings, or for a new node those of its peers."""
        if _has_left(host, entry):
            return replace(job, action=jobs.SKIP, reason="its Node is gone")
        may_join = host.given.get("state") != "absent" and host.node and host.node.windows and self.expects(host.node)
        source = entry or (roster.entry_to_follow(state, job.node) if may_join else None)
        if source is None:
            reason = "left out" if job.node in roster.left_out(state) else "not installed"
            return replace(job, action=jobs.SKIP, reason=reason)
        own = {}
        if not job.basis:
            if lacking := [f"{self.role}_{name}" for name in source["secrets"] if name not in host.secrets]:
                raise InputError(f"{job.host} is new, and needs the secrets of its peers. Set {' and '.join(lacking)}.")
            own = {name: value for name, value in job.given.items() if name == "node_name"}
        job = replace(job, given={**source["given"], **own}, secrets=source["secrets"], basis=roster.chosen(source))
        if self.entry(job)["version"] != source["version"]:  # an earlier release's pin
            job = replace(job, given={**job.given, "version": source["version"]})
        return self._checked(replace(job, ip=self._address(job, host)), host.node, state, ask)

    def _checked(self, job: Job, node: Node | None, state: roster.State, ask: Ask) -> Job:
        try:
            return self.complete(job, node or Node(job.node, exists=False), state, ask)
        except InputError as error:
            if job.action != jobs.VERIFY:
                raise InputError(f"{job.host}: {error}") from None
            hops = health.follow(job.node, [health.check("settings", str(error))])
            return replace(job, action=jobs.SKIP, reason=str(error), hops=hops)

    def _address(self, job: Job, host: Host) -> str:
        node = host.node
        if node and not node.windows:
            raise InputError(f"{job.host} matches the Node {node.name}, which does not run Windows. Take it out.")
        if address := job.given.get("node_ip") or (node and node.ip):
            return str(address)
        if node:
            raise InputError(f"The Node {node.name} has no InternalIP. Set {self.role}_node_ip for {job.host}.")
        raise InputError(
            f"No Node matches the host {job.host} by name or address. {host.hint} Set {self.role}_node_name or "
            f"{self.role}_node_ip for it, or {self.role}_state: absent if it has left the cluster."
        )


def _has_left(host: Host, entry: Object | None) -> bool:
    """Whether the Node that this entry was recorded with is gone."""
    return bool(entry and entry["has_node"] and not host.node)
