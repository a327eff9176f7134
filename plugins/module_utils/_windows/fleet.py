"""What both Windows roles do in the cluster: match hosts to Nodes, and keep the record of nodes.

The record's state is {"nodes": {NAME: entry}}. A run changes only the entries of its own hosts. Under the key
"unregistered" it has the nodes that may hold our software without an entry, so that `uninstall` contacts those too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from .._core import health, inputs, versions
from .._core.errors import InputError
from .._core.objects import NODE, Object
from .._kube.applier import Applier, Outcome
from .._kube.permissions import Need
from .._kube.record import Record
from . import jobs
from .jobs import Job
from .nodes import Directory, Node

OPTIONS = {
    "step": {"type": "str", "required": True, "choices": ["plan", "prepare", "record", "forget", "verify"]},
    "hosts": {"type": "list", "elements": "dict", "default": []},
    "jobs": {"type": "list", "elements": "dict", "default": []},
}


_UNREGISTERED = "unregistered"


def note_contact(applier: Applier, job: Job) -> None:
    """Call this before the first change to a node, because its entry is written only after the last."""
    noted = {job.node: {"ip": job.ip, "has_node": job.has_node}}
    applier.amend(lambda state: {"nodes": {}, **state, _UNREGISTERED: {**state.get(_UNREGISTERED, {}), **noted}})


def _state(entries: Object, unregistered: Object) -> Object | None:
    if unregistered:
        return {"nodes": entries, _UNREGISTERED: unregistered}
    return {"nodes": entries} if entries else None


class WindowsFleet(ABC):
    program: str  # as users know it
    location_setting: str  # the variable that names the installer
    query: str  # something to try once data flows

    def __init__(self, applier: Applier) -> None:
        self.applier, self.cluster, self.run, self.role = applier, applier.cluster, applier.run, applier.role

    @abstractmethod
    def complete(self, job: Job, node: Node) -> None:
        """Validate a job, and add what the node's task needs to know. May turn it into another action."""

    @abstractmethod
    def entry(self, job: Job) -> Object:
        """What the record keeps for a node, beside its address and variables. Has a `version`."""

    @abstractmethod
    def objects(self, state: Object) -> Sequence[Object]: ...

    @abstractmethod
    def hops(self, name: str, entry: Object) -> Iterator[health.Hop]:
        """The hops from a working node to the store."""

    def needs(self, planned: Sequence[Job]) -> list[Need]:
        return []

    def prepared(self, state: Object, planned: Sequence[Job]) -> Object:
        """The state whose objects must exist before these jobs can run on their nodes."""
        return state

    def await_prepared(self, planned: Sequence[Job]) -> None:
        return

    def await_data(self, finished: Sequence[Job]) -> None:
        return

    def step(self, options: Mapping[str, Any]) -> Object:
        given_jobs = [Job(**job) for job in options["jobs"]]
        if options["step"] == "plan":
            return self._plan(options["hosts"])
        return {"prepare": self._prepare, "record": self._record, "forget": self._forget, "verify": self._verify}[
            options["step"]
        ](given_jobs)

    @cached_property
    def node_objects(self) -> list[Object]:
        return self.applier.reader.items(NODE)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.name: node for node in map(Node.of, self.node_objects)}

    def _plan(self, hosts: Sequence[Mapping[str, Any]]) -> Object:
        state = self.applier.record().state
        entries = state.get("nodes", {})
        known = {**state.get(_UNREGISTERED, {}), **entries}
        recorded = [Node(name, entry["ip"], (entry["ip"],), exists=False) for name, entry in known.items()]
        directory = Directory([*recorded, *self.nodes.values()])
        planned, problems = [], []
        for host in hosts:
            try:
                planned.append(self._job(host, directory, entries, known))
            except InputError as error:
                problems.append(str(error))
        problems += self._clashes(planned)
        if problems and not self.applier.reader.refused:
            raise InputError(" ".join(list(dict.fromkeys(problems))[:10]))
        if self.run.operation != "verify":
            self.applier.converge(lambda state: self._after(state, planned), self._wanted, self.needs(planned), True)
        self.applier.require()
        strays = [job.host for job in planned if job.action in (jobs.INSTALL, jobs.REGISTER) and not job.has_node]
        return {
            "changed": False,
            "jobs": {job.host: asdict(job) for job in planned},
            "needs_preparing": self.prepared({}, planned) != {},
            "moves": self.applier.release_move() + self._moves(planned, entries),
            "warnings": [
                f"No Node matches {', '.join(strays)}, so the console has no page for it. If it has joined the "
                f"cluster, set {self.role}_node_name."
            ]
            * bool(strays),
        }

    def _job(self, host: Mapping[str, Any], directory: Directory, entries: Object, known: Collection[str]) -> Job:
        name, given = host["name"], dict(host["given"])
        node = directory.find(name, host.get("address"), given, self.role)
        entry = entries.get(node.name) if node else None
        absent = given.pop("state", "present") == "absent"
        job = Job(name, jobs.INSTALL, node.name if node else given.get("node_name", name.lower()), given=given)
        job.secrets = sorted(host.get("secrets", []))

        if self.run.operation == "uninstall" or (absent and self.run.operation == "install"):
            contacts = given.get("install", (entry or {}).get("given", {}).get("install", True))
            job.action = jobs.REMOVE if contacts else jobs.UNREGISTER
            # Unlike `uninstall`, the state `absent` also cleans a node that the record has lost.
            if job.node not in known and self.run.operation == "uninstall":
                job.action, job.reason = jobs.UNREGISTER, "not installed"
            return job
        job.facts["is_new"] = job.node not in known
        if self.run.operation != "install":
            if entry is None:
                job.action, job.reason = jobs.SKIP, "not installed"
                job.facts["expected"] = not absent and self.expects(node)
                return job
            job.secrets = sorted({*entry["secrets"], *([] if self.run.operation == "verify" else job.secrets)})
            recorded = entry["given"]
            job.given = recorded if self.run.operation == "verify" else {**self.lasting(recorded, given), **given}
        if self.run.operation == "verify":
            job.action, job.ip = jobs.VERIFY, entries[job.node]["ip"]
            job.given = {**job.given, "version": entries[job.node]["version"]}
        else:
            job.ip = self._address(job, node, directory)
        job.has_node = bool(node and node.exists)
        try:
            self.complete(job, node or Node(job.node, exists=False))
        except InputError as error:
            if self.run.operation != "verify":
                raise InputError(f"{name}: {error}") from None
            job.action, job.reason = jobs.SKIP, str(error)
            job.hops = health.follow(job.node, [health.check("settings", str(error))])
        if entry and self.run.moves_versions and job.action != jobs.SKIP:
            what = f"{self.program} on {name}"
            versions.check_direction(self.run.operation, what, entry["version"], self.entry(job)["version"])
        return job

    def expects(self, node: Node | None) -> bool:
        """Whether `install` would have put this role on the node."""
        return True

    def lasting(self, recorded: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """The recorded variables that still hold when the version moves."""
        lasting = {key: value for key, value in recorded.items() if key not in ("version", "checksum")}
        if "{version}" not in lasting.get(self.location_setting, ""):
            lasting.pop(self.location_setting, None)
        return lasting

    def _address(self, job: Job, node: Node | None, directory: Directory) -> str:
        if node and not node.windows:
            raise InputError(f"{job.host} matches the Node {node.name}, which does not run Windows. Take it out.")
        address = job.given.get("node_ip") or (node.ip if node and node.exists else None)
        if address:
            return str(address)
        if node and node.exists:
            raise InputError(f"The Node {node.name} has no InternalIP. Set {self.role}_node_ip for {job.host}.")
        names = [other.name for other in directory.by_name.values() if other.windows and other.exists]
        hint = inputs.suggestion(job.node, names[:200]) if names else "The cluster has no Windows Node."
        raise InputError(
            f"No Node matches the host {job.host} by name or address. {hint} Set {self.role}_node_name or "
            f"{self.role}_node_ip for it, or {self.role}_state: absent if it has left the cluster."
        )

    def _clashes(self, planned: Sequence[Job]) -> Iterator[str]:
        seen: dict[str, str] = {}
        for job in planned:
            if job.action in (jobs.INSTALL, jobs.REGISTER):
                for claim in (f"the Node {job.node}", f"the address {job.ip}"):
                    if seen.setdefault(claim, job.host) != job.host:
                        yield f"{seen[claim]} and {job.host} both stand for {claim}. Give each host its own."

    def _moves(self, planned: Sequence[Job], entries: Mapping[str, Object]) -> list[str]:
        return [
            f"{self.program} on {job.host}: {entries[job.node]['version']} -> {self.entry(job)['version']}"
            for job in planned
            if job.action == jobs.INSTALL and job.node in entries
            if entries[job.node]["version"] != self.entry(job)["version"]
        ]

    def _after(self, state: Object, finished: Sequence[Job]) -> Object | None:
        """The record's state once these jobs are done; None when no node is left."""
        entries, unregistered = (self._still_there(state.get(key, {})) for key in ("nodes", _UNREGISTERED))
        for job in finished:
            if job.action != jobs.SKIP:
                unregistered.pop(job.node, None)
            if job.action in (jobs.INSTALL, jobs.REGISTER):
                # A machine that has been renamed must not stay under its old name too.
                entries = {
                    name: entry
                    for name, entry in entries.items()
                    if entry["ip"] != job.ip or (name in self.nodes and name != job.node)
                }
                entries[job.node] = {
                    "ip": job.ip,
                    "has_node": job.has_node,
                    "given": job.given,
                    "secrets": job.secrets,
                    **self.entry(job),
                }
            elif job.action in (jobs.REMOVE, jobs.UNREGISTER):
                entries.pop(job.node, None)
        return _state(entries, unregistered)

    def _still_there(self, entries: Object) -> Object:
        if self.run.limited or not self.nodes:
            return dict(entries)
        return {name: entry for name, entry in entries.items() if name in self.nodes or not entry["has_node"]}

    def _wanted(self, state: Object) -> Sequence[Object]:
        """Nothing, while the record only remembers unregistered nodes."""
        return self.objects(state) if any(value for key, value in state.items() if key != _UNREGISTERED) else []

    def _prepare(self, planned: Sequence[Job]) -> Object:
        outcome = self.applier.converge(lambda state: self.prepared({"nodes": {}, **state}, planned), self._wanted)
        if not self.applier.check_mode:
            self.await_prepared(planned)
        return outcome.result()

    def _record(self, finished: Sequence[Job]) -> Object:
        worked = [job for job in finished if job.action != jobs.SKIP]
        outcome = Outcome()
        if worked:
            outcome = self.applier.converge(lambda state: self._after(state, worked), self._wanted)
            if self.run.wait and not self.applier.check_mode:
                self.await_data(worked)
        lines = [f"{job.host}: {self._describe(job)}" for job in finished]
        if outcome.changes:
            lines.append(f"cluster: {', '.join(outcome.changes)}")
        state = self.applier.record().state if self.run.operation == "uninstall" else {}
        left = sorted({*state.get("nodes", {}), *state.get(_UNREGISTERED, {})})
        if left and not self.run.limited and not self.applier.check_mode:
            lines.append(f"still installed, as this run did not reach them: {', '.join(left)}")
        flows = any(job.action in (jobs.INSTALL, jobs.REGISTER) for job in finished)
        return {**outcome.result(), "summary": {"lines": lines, "query": self.query if flows else ""}}

    def _describe(self, job: Job) -> str:
        if job.reason:
            return f"skipped: {job.reason}"
        if job.action == jobs.REGISTER:
            return "registered only"
        if job.action == jobs.UNREGISTER:
            return "unregistered only"
        unchanged = "nothing to remove" if job.action == jobs.REMOVE else f"{self.entry(job)['version']}, unchanged"
        return ", ".join(job.changes) or unchanged

    def _forget(self, finished: Sequence[Job]) -> Object:
        """Remove the cluster's side for all nodes, when the inventory has none."""

        def with_software(state: Object) -> Object:
            installed = {
                name: {"ip": entry["ip"], "has_node": entry["has_node"]}
                for name, entry in state.get("nodes", {}).items()
                if entry["given"].get("install", True)
            }
            return self._still_there({**state.get(_UNREGISTERED, {}), **installed})

        installed = sorted(with_software(self.applier.record().state))
        outcome = self.applier.converge(lambda state: _state({}, with_software(state)), self._wanted)
        if installed:
            outcome.warnings.append(
                f"{self.program} stays on {', '.join(installed)}, because the inventory has no Windows host. "
                "Run uninstall again with an inventory to remove it."
            )
        line = f"cluster: {', '.join(outcome.changes)}" if outcome.changes else "nothing to remove"
        return {**outcome.result(), "summary": {"lines": [line], "query": ""}}

    def _verify(self, finished: Sequence[Job]) -> Object:
        stored = self.applier.record()
        self.applier.require()
        if not stored.state.get("nodes"):
            return {"changed": False, "report": {"installed": {}, "hops": []}}
        entries = stored.state["nodes"]
        rows = health.follow("cluster", self.cluster_hops(stored))
        objects_are_sound = not health.is_broken(rows)
        by_node = {job.node: job for job in finished}
        for name in sorted(by_node if self.run.limited else {*by_node, *entries}):
            job = by_node.get(name)
            own = list(job.hops) if job else []
            if name not in entries:
                missing = job is not None and job.facts.get("expected")
                own = health.follow(
                    name, [health.check("installed", "the record does not have this node")] if missing else []
                )
            elif objects_are_sound and not health.is_broken(own):
                own += health.follow(name, self.hops(name, entries[name]))
            rows += [{**row, "host": job.host} for row in own] if job else own
        self.applier.require()
        installed = {"release": stored.release, **{name: entry["version"] for name, entry in entries.items()}}
        return {"changed": False, "report": {"installed": installed, "hops": rows}}

    def cluster_hops(self, stored: Record) -> Iterator[health.Hop]:
        yield self.applier.audit(stored, self.objects(stored.state))
