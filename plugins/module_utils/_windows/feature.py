"""What both Windows features decide alike in the cluster, for the jobs of one batch of hosts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from .._core import health
from .._core.errors import InputError
from .._core.objects import NODE, Object
from .._kube.applier import Change
from .._kube.plan import CREATE
from .._kube.reader import Reader
from .._lifecycle.feature import Context, Decision, Feature, Paths
from .._lifecycle.review import SECRET, InForce, Settings
from . import jobs, rendered_nodes, roster
from .jobs import Job
from .nodes import Node
from .planning import Planner
from .rendered_nodes import RenderedNodes

# What the record is to hold: what the nodes need first; the nodes whose jobs are done; the nodes as the cluster has
# them now; or no node at all.
PREPARED, FINISHED, CURRENT, WITHOUT_NODES = "prepared", "finished", "current", "without nodes"


@dataclass(frozen=True)
class WindowsFeature(Feature):
    planner: ClassVar[Planner]
    jobs: Sequence[Job] = ()
    stage: str = FINISHED
    has_later_batch: bool = False
    rendered: RenderedNodes = field(default_factory=RenderedNodes)  # those that a limited `render` keeps
    keeps_record = True

    @classmethod
    @abstractmethod
    def prerequisites(cls, job: Job) -> set[str]:
        """The keys in the state whose objects must exist before this job can run on its node."""

    @classmethod
    @abstractmethod
    def provides(cls, entry: Object) -> set[str]:
        """The keys whose objects a registered node keeps in existence anyway."""

    @property
    def needed(self) -> set[str]:
        return set().union(*map(self.prerequisites, self.jobs))

    @abstractmethod
    def own_objects(self, context: Context, state: Object) -> Sequence[Object]: ...

    @abstractmethod
    def arrival(self, context: Context, state: Object, now: Reader) -> Paths:
        """What a run waits for, once its jobs are done."""

    def cluster_hops(self, context: Context, now: Reader) -> Iterator[health.Hop]:
        return iter(())

    def node_hops(self, now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
        """The hops from a working node to the store."""
        return iter(())

    def decide(self, context: Context) -> Decision:
        recorded = context.recorded
        if self.stage in (PREPARED, FINISHED):
            current = replace(self, jobs=[self._if_current(job, recorded) for job in self.jobs])
            return current._prepared(recorded) if self.stage == PREPARED else current._finished(context)
        if self.stage == CURRENT:
            return (
                Decision(roster.following(recorded, _live(context))) if recorded else Decision(skipped="not installed")
            )
        state = roster.without_nodes(recorded, _live(context))
        stays = f"{self.planner.program} stays on {', '.join(sorted(roster.known(state or {})))}"
        warning = (
            f"{stays}, because the inventory has no Windows host. Run uninstall again with an inventory to remove it."
        )
        return Decision(state, warnings=[warning] if state else [])

    def _if_current(self, job: Job, recorded: roster.State) -> Job:
        is_current = job.action == jobs.SKIP or job.run.renders or roster.is_current(recorded, job, self.planner.entry)
        return job if is_current else job.superseded()

    def _prepared(self, recorded: roster.State) -> Decision:
        if not self.needed:
            return Decision(skipped="nothing to prepare")
        lacking = self.needed.difference(*map(self.provides, roster.entries(recorded).values()))
        return Decision({"nodes": {}, **recorded, **dict.fromkeys(sorted(lacking), True)})

    def _finished(self, context: Context) -> Decision:
        if all(job.action == jobs.SKIP for job in self.jobs):
            return Decision(skipped=self.jobs[0].reason if self.jobs else "no node has finished")
        self._refuse_clashes()
        run, before = context.run, roster.with_rendered(context.recorded, self.rendered.state)
        state = roster.after(before, self.jobs, _live(context), run.limited or run.reconciles, self.planner.entry)
        self.rendered.require_kept(state or {})
        if run.reconciles:  # an admin's run may have prepared something for nodes that it has yet to finish
            unused = roster.prepared(before).difference(*map(self.provides, roster.entries(state or {}).values()))
            state = {"nodes": {}, **(state or {}), **dict.fromkeys(sorted(unused), True)} if unused else state
        return Decision(state, self._left_over(context, state), self._strays(), self._moves())

    def _refuse_clashes(self) -> None:
        claimed: dict[str, str] = {}
        problems = [
            f"{claimed[claim]} and {job.host} both stand for {claim}. Give each host its own."
            for job in self.jobs
            if job.adds_node
            for claim in (f"the Node {job.node}", f"the address {job.ip}")
            if claimed.setdefault(claim, job.host) != job.host
        ]
        if problems:
            raise InputError(" ".join(problems[:10]))

    def _left_over(self, context: Context, state: Object | None) -> list[str]:
        if not state or context.run.operation != "uninstall" or context.run.limited:
            return []
        return [f"still installed, as this run did not reach them: {', '.join(sorted(roster.known(state)))}"]

    def _strays(self) -> list[str]:
        strays = ", ".join(job.host for job in self.jobs if job.adds_node and not job.has_node)
        fix = f"If it has joined the cluster, set {self.role}_node_name."
        return [f"No Node matches {strays}, so the console has no page for it. {fix}"] if strays else []

    def _moves(self) -> list[str]:
        moved = ((job, self.planner.entry(job)["version"]) for job in self.jobs if job.action == jobs.INSTALL)
        return [
            f"{self.planner.program} on {job.host}: {job.basis['version']} -> {version}"
            for job, version in moved
            if job.basis.get("version", version) != version
        ]

    def objects(self, context: Context, state: Object) -> Sequence[Object]:
        return self.own_objects(context, state) if roster.needs_objects(state) else []

    def settings(self, state: Mapping[str, Any]) -> Settings:
        adding = {job.node for job in self.jobs if job.adds_node}
        return {name: _in_force(entry) for name, entry in roster.entries(state).items() if name in adding}

    def settings_before(self, context: Context) -> Settings:
        """The record has a node's new settings as soon as the node has, so the jobs keep the earlier ones."""
        return {
            job.node: _in_force({**(roster.own_entry(context.recorded, job.node) or {"ip": job.ip}), **job.basis})
            for job in self.jobs
            if job.basis
        }

    def keeping(self, folder: Path) -> Feature:
        return replace(self, rendered=RenderedNodes.read(folder))

    def render_notes(self, state: Object | None) -> dict[str, str]:
        return rendered_nodes.files(state)

    def for_reconcile(self) -> Feature:
        return replace(self, jobs=(), stage=CURRENT)

    @property
    def is_last_step(self) -> bool:
        return self.stage != PREPARED and not self.has_later_batch

    def installed(self, context: Context) -> dict[str, str]:
        versions = {name: entry["version"] for name, entry in roster.entries(context.recorded).items()}
        return {"release": context.recorded_release, **versions} if versions else {}

    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        if context.run.operation != "verify":
            if self.stage == FINISHED and roster.entries(state):
                yield from self.arrival(context, state, now)
            return
        yield "cluster", self.cluster_hops(context, now)
        entries, by_node = roster.entries(state), {job.node: job for job in self.jobs}
        for name in sorted(by_node if context.run.limited else {*by_node, *entries}):
            on_node = [health.Hop.of(row) for row in by_node[name].hops] if name in by_node else []
            yield name, chain(on_node, self.node_hops(now, name, entries[name]) if name in entries else ())

    def summary(self, result: Object, prepared: Sequence[str] = ()) -> Object:
        """The lifecycle's, with a line for each host. `prepared` are the changes that came before the nodes'."""
        lines = [f"{job.host}: {self._describe(job)}" for job in self.jobs]
        later = (one for one in result.get("changes", ()) if Change.of(CREATE, one.subject) not in prepared)
        if own := dict.fromkeys([*prepared, *later]):
            lines.append(f"cluster: {', '.join(own)}")
        lines += result["summary"]["lines"][1:]
        flows = any(job.adds_node for job in self.jobs)
        if self.stage == CURRENT:
            return {"lines": lines, "query": "", "skipped": result["summary"]["skipped"]}
        is_skipped = self.jobs and all(job.reason for job in self.jobs) and not result["changed"]
        return {
            "lines": lines or ["nothing to remove"],
            "query": self.query if flows else "",
            "skipped": self.jobs[0].reason if is_skipped else "",
        }

    def _describe(self, job: Job) -> str:
        if job.reason:
            return f"skipped: {job.reason}"
        if not job.contacts_node:
            return "registered only" if job.action == jobs.REGISTER else "unregistered only"
        if job.changes:
            return ", ".join(job.changes)
        return "nothing to remove" if job.action == jobs.REMOVE else f"{self.planner.entry(job)['version']}, unchanged"


def _live(context: Context) -> dict[str, str | None]:
    """Each Node's address."""
    return {node.name: node.ip for node in map(Node.of, context.facts.items(NODE))}


def _in_force(entry: Object) -> InForce:
    given = {**entry["given"], **dict.fromkeys(entry["secrets"], SECRET)}
    return InForce(given, {"version": entry["version"]}, {"node_ip": entry["ip"]})
