"""What both Windows features decide alike in the cluster, for the jobs of one batch of hosts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, ClassVar

from .._core import health
from .._core.errors import InputError
from .._core.objects import NODE, Object
from .._kube.reader import Reader
from .._lifecycle.feature import Context, Decision, Feature, Paths
from .._lifecycle.review import SECRET, InForce, Settings
from . import jobs, roster
from .jobs import Job
from .nodes import Node
from .planning import Planner

# What the record is to hold: what the nodes need first; the nodes whose jobs are done; the nodes as the cluster has
# them now; or no node at all.
PREPARED, FINISHED, CURRENT, WITHOUT_NODES = "prepared", "finished", "current", "without nodes"


@dataclass(frozen=True)
class WindowsFeature(Feature):
    planner: ClassVar[Planner]
    jobs: Sequence[Job] = ()
    stage: str = FINISHED
    has_later_batch: bool = False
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
        if self.stage == PREPARED:
            if not self.needed:
                return Decision(skipped="nothing to prepare")
            lacking = self.needed.difference(*map(self.provides, roster.entries(recorded).values()))
            return Decision({"nodes": {}, **recorded, **dict.fromkeys(sorted(lacking), True)})
        if self.stage == FINISHED and all(job.action == jobs.SKIP for job in self.jobs):
            return Decision(skipped=self.jobs[0].reason if self.jobs else "no node has finished")
        live = {node.name: node.ip for node in map(Node.of, context.facts.items(NODE))}
        if self.stage == CURRENT:
            return Decision(roster.following(recorded, live)) if recorded else Decision(skipped="not installed")
        if self.stage == WITHOUT_NODES:
            state = roster.without_nodes(recorded, live)
            stays = f"{self.planner.program} stays on {', '.join(sorted(roster.known(state or {})))}"
            warning = (
                f"{stays}, because the inventory has no Windows host. "
                "Run uninstall again with an inventory to remove it."
            )
            return Decision(state, warnings=[warning] if state else [])
        self._refuse_clashes()
        state = roster.after(
            recorded, self.jobs, live, context.run.limited or context.run.reconciles, self.planner.entry
        )
        return Decision(state, self._left_over(context, state), self._strays(), self._moves(roster.entries(recorded)))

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

    def _moves(self, entries: dict[str, Object]) -> list[str]:
        moved = ((job, self.planner.entry(job)["version"]) for job in self.jobs if job.action == jobs.INSTALL)
        return [
            f"{self.planner.program} on {job.host}: {entries[job.node]['version']} -> {version}"
            for job, version in moved
            if job.node in entries and entries[job.node]["version"] != version
        ]

    def objects(self, context: Context, state: Object) -> Sequence[Object]:
        return self.own_objects(context, state) if roster.needs_objects(state) else []

    def settings(self, state: Mapping[str, Any]) -> Settings:
        return {
            name: InForce({**entry["given"], **dict.fromkeys(entry["secrets"], SECRET)}, {"version": entry["version"]})
            for name, entry in roster.entries(state).items()
        }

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
        changes = dict.fromkeys([*prepared, *result.get("changes", ())])
        if own := [one for one in changes if one.replace("update", "create", 1) not in changes.keys() - {one}]:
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
