"""What both Windows features decide alike in the cluster, for the jobs of one batch of hosts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from .._core import health
from .._core.errors import InputError
from .._core.objects import NODE, Object, dig
from .._kube import node_series, permissions, workloads
from .._kube.applier import Change
from .._kube.plan import CREATE
from .._kube.reader import Reader
from .._kube.stacks import Site
from .._lifecycle import stack_setup, status
from .._lifecycle.edits import AwaitSecret
from .._lifecycle.feature import STACK, Context, Decision, Edits, Feature, Paths
from .._lifecycle.review import SECRET, InForce, Settings
from .._lifecycle.user_workload import SharedSettings
from . import jobs, leavers, rendered_nodes, roster, scrape_login
from .jobs import Job
from .nodes import Node
from .planning import Planner
from .rendered_nodes import RenderedNodes
from .targets import Targets

# What the record is to hold: what the nodes need first; the nodes whose jobs are done; the nodes as the cluster has
# them now; or no node at all.
PREPARED, FINISHED, CURRENT, WITHOUT_NODES = "prepared", "finished", "current", "without nodes"
CERTIFICATE, LOGIN = "certificate", "login"  # what a node needs for its metrics port


@dataclass(frozen=True)
class WindowsFeature(Feature):
    planner: ClassVar[Planner]
    targets: ClassVar[Targets]
    removal_options: ClassVar[str] = ""  # for a node that has left the cluster
    jobs: Sequence[Job] = ()
    stage: str = FINISHED
    has_later_batch: bool = False
    rendered: RenderedNodes = field(default_factory=RenderedNodes)  # those that a limited `render` keeps
    keeps_record = True

    @classmethod
    @abstractmethod
    def provides(cls, entry: Object) -> set[str]:
        """What a node with this entry needs of the cluster, each as a word that `own_objects` makes objects for."""

    @classmethod
    def prerequisites(cls, job: Job) -> set[str]:
        """What must exist before this job can run on its node."""
        return cls.provides({"given": job.given, **cls.planner.entry(job)}) if job.action == jobs.INSTALL else set()

    @property
    def needed(self) -> set[str]:
        return set().union(*map(self.prerequisites, self.jobs))

    def needs_by_node(self, state: roster.State) -> dict[str, set[str]]:
        needs = {name: self.provides(entry) for name, entry in roster.entries(state).items()}
        more = {name: {*one["needs"], *needs.get(name, ())} for name, one in roster.awaited(state).items()}
        return {**needs, **more}

    @classmethod
    @abstractmethod
    def target(cls, entry: Object) -> Object | None:
        """Where Prometheus scrapes the node."""

    @abstractmethod
    def remains(self, entry: Object) -> str:
        """Our software and the credentials on a node with this entry."""

    @abstractmethod
    def own_objects(self, context: Context, state: Object) -> Sequence[Object]: ...

    @abstractmethod
    def arrival(self, context: Context, state: Object, now: Reader) -> Paths:
        """What a run waits for, once its jobs are done."""

    def cluster_hops(self, context: Context, now: Reader) -> Iterator[health.Hop]:
        return iter(())

    def node_hops(self, context: Context, now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
        """The hops from a working node to the store."""
        return iter(())

    def decide(self, context: Context) -> Decision:
        decision, run = (
            _with_image(context, stack_setup.settled(self.role, context, self._decided(context))),
            context.run,
        )
        if decision.state and run.forget_nodes:
            decision = replace(decision, state=roster.forgetting(decision.state, run.forget_nodes))
        if self.is_last_step and (run.reconciles or run.operation == "uninstall"):
            left = [f"{hop.detail}. {hop.fix}" for hop in self._left_behind(context)]
            return replace(decision, warnings=[*decision.warnings, *left])
        return decision

    def _left_behind(self, context: Context) -> Iterator[health.Hop]:
        live, removed = _live(context), [job.node for job in self.jobs if job.left_out]
        state = roster.forgetting(roster.without_gone(context.recorded, live), [*context.run.forget_nodes, *removed])
        removal = f"ansible-playbook blindspot.openshift.{self.role} -e {self.role}_state=absent{self.removal_options}"
        return leavers.hops(state, live, self.remains, removal)

    def _decided(self, context: Context) -> Decision:
        recorded = context.recorded
        if self.stage in (PREPARED, FINISHED):
            current = replace(self, jobs=[self._if_current(job, context) for job in self.jobs])
            return current._prepared(context) if self.stage == PREPARED else current.finished(context)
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

    def _if_current(self, job: Job, context: Context) -> Job:
        if job.action == jobs.SKIP or job.run.renders:
            return job
        has_moved = job.adds_node and job.stack != context.stack.name
        return (
            job.superseded() if has_moved or not roster.is_current(context.recorded, job, self.planner.entry) else job
        )

    def _prepared(self, context: Context) -> Decision:
        recorded = context.recorded
        if not self.needed:
            return Decision(skipped="nothing to prepare")
        provided = self.needs_by_node(recorded)
        lacking = {
            job.node: {"needs": sorted(needs), "has_node": job.has_node}
            for job in self.jobs
            if not (needs := self.prerequisites(job)) <= provided.get(job.node, set()) or job.stack != job.earlier_stack
        }
        return Decision(roster.awaiting(recorded, lacking))

    def finished(self, context: Context) -> Decision:
        if all(job.action == jobs.SKIP for job in self.jobs):
            return Decision(skipped=self.jobs[0].reason if self.jobs else "no node has finished")
        self._refuse_clashes()
        run, before = context.run, roster.with_rendered(context.recorded, self.rendered.state)
        state = roster.after(before, self.jobs, _live(context), run.limited or run.reconciles, self.planner.entry)
        state = state and roster.without_provided(state, self.provides, context.stack.name)
        self.rendered.require_kept(state or {})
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

    def site(self, context: Context, state: Object) -> Site:
        return context.site(self.targets.purpose, state)

    def scrape_objects(self, context: Context, state: Object) -> list[Object]:
        """With what the role's alerts need to know the Nodes."""
        targets, site = self.targets.under(context.stack.name), self.site(context, state)
        entries, needs = roster.entries(state), set[str]().union(*self.needs_by_node(state).values())
        scraped = {name: target for name, entry in entries.items() if (target := self.target(entry))}
        # A node that is about to change its scheme or certificate is scraped both ways, so that one always answers.
        moving = {name: target for name, _old, target in self._moving(context) if self.stage == PREPARED}
        moving.update({name: old for name, old, _target in self._moving(context) if context.run.renders})
        live = _live(context)
        held = [entry["held"] for name, entry in entries.items() if "held" in entry and _is_there(name, entry, live)]
        is_moving = any(roster.stack_of(entry) != context.stack.name for entry in entries.values())
        login = scrape_login.Plan(targets, context, held, bool(self._scraped_before(context)), is_moving)
        return [
            *targets.objects(scraped, moving, CERTIFICATE in needs, LOGIN in needs and login.can_be_used),
            *(login.objects() if LOGIN in needs else ()),
            *node_series.objects(site, dig(state, STACK, "image", default=""), context.program),
        ]

    def _scraped_before(self, context: Context) -> dict[str, Object]:
        return {name: old for name, entry in roster.entries(context.recorded).items() if (old := self.target(entry))}

    def _moving(self, context: Context) -> Iterator[tuple[str, Object, Object]]:
        """Each node that the jobs move to TLS or to the other stack's certificate, with its old and new target."""
        before = self._scraped_before(context)
        for job in self.jobs:
            entry = roster.entry_of(job, self.planner.entry) if job.action == jobs.INSTALL else None
            old, new = before.get(job.node), entry and self.target(entry)
            if old and new and new["tls"] and (not old["tls"] or roster.stack_of(old) != job.stack):
                yield job.node, old, new

    def edits(self, context: Context, state: Object | None) -> Edits:
        namespaces = [context.stack.namespace(self.targets.purpose)]
        return stack_setup.around(self.own_edits(context), SharedSettings(context, self.role), state, namespaces)

    def own_edits(self, context: Context) -> Edits:
        # Where a GitOps tool has yet to apply the certificate's Service, `require_prepared` says so.
        if CERTIFICATE not in self.needed or (not context.method.is_immediate and any(self._moving(context))):
            return Edits()
        certificate = self.targets.under(context.stack.name).certificate
        fix = "Check it with `oc get clusteroperator service-ca`."
        issued = AwaitSecret(certificate, "tls.key", f"The service CA has not made {certificate}. {fix}")
        needs = permissions.to(context.facts.cluster, "get", certificate.kind, certificate.namespace)
        return Edits(after=[issued] if self.stage == PREPARED else [], needs=needs)

    def require_prepared(self, facts: Reader) -> None:
        if LOGIN in self.needed:
            scrape_login.require_in_monitor(self.targets.under(self.jobs[0].stack), facts)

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

    def nodes(self, state: Mapping[str, Any]) -> dict[str, Object]:
        def described(entry: Object) -> Object:
            given = {**entry.get("given", {}), **dict.fromkeys(entry.get("secrets", ()), SECRET)}
            given = {name: value for name, value in given.items() if name not in ("version", "checksum")}
            return {
                "version": entry.get("version", ""),
                "sha256": dig(entry, "installer", "sha256") or dig(entry, "given", "checksum", default=""),
                "outputs": entry.get("outputs", []),
                "settings": status.changed_settings(self.variables, given),
            }

        return {name: described(entry) for name, entry in roster.known(state).items()}

    def home_site(self, context: Context, state: Object) -> Site | None:
        return self.site(context, state)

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
        # After its last node has left, the role stays in the cluster for the next one.
        is_installed = versions or roster.model(context.recorded) or roster.abandoned(context.recorded)
        return {"release": context.recorded_release, **versions} if is_installed else {}

    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        if context.run.operation != "verify":
            has_login = self.stage != PREPARED and any("held" in one for one in roster.entries(state).values())
            if has_login or (self.stage == PREPARED and self._meets_login_first(context)):
                yield "Prometheus", scrape_login.hops(self.targets.under(context.stack.name), now)
            if self.stage == FINISHED and roster.entries(state):
                yield from self._node_list(context, state, now)
                yield from self.arrival(context, state, now)
            return
        yield "cluster", chain(self._left_behind(context), self.cluster_hops(context, now))
        yield from self._node_list(context, state, now)
        entries, by_node = roster.entries(state), {job.node: job for job in self.jobs}
        for name in sorted(by_node if context.run.limited else {*by_node, *entries}):
            on_node = [health.Hop.of(row) for row in by_node[name].hops] if name in by_node else []
            yield name, chain(on_node, self.node_hops(context, now, name, entries[name]) if name in entries else ())

    def _node_list(self, context: Context, state: Object, now: Reader) -> Paths:
        if any(map(self.target, roster.entries(state).values())):
            yield node_series.NAME, node_series.hops(self.site(context, state), now.cluster)

    def _meets_login_first(self, context: Context) -> bool:
        """Whether a node that is being scraped is about to ask this Prometheus for a password for the first time."""
        before = self._scraped_before(context)
        scraped = (job for job in self.jobs if job.node in before and LOGIN in self.prerequisites(job))
        return any(not job.held or job.stack != job.earlier_stack for job in scraped)

    def summary(self, result: Object, prepared: Sequence[str] = ()) -> Object:
        """The lifecycle's, with a line for each host. `prepared` are the changes that came before the nodes'."""
        nodes = {job.host: self._describe(job) for job in self.jobs}
        lines = [f"{host}: {line}" for host, line in nodes.items()]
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
            "nodes": nodes,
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


def _with_image(context: Context, decision: Decision) -> Decision:
    """For the program that lists the Nodes, where the rules cannot see them."""
    if not decision.state or dig(decision.state, STACK, "sees_platform", default=True):
        return decision
    run, recorded = context.run, dig(context.recorded, STACK, "image")
    image = (recorded if run.reconciles or run.operation == "uninstall" else run.tools_image) or workloads.tools_image(
        context.facts
    )
    return replace(decision, state={**decision.state, STACK: {**decision.state[STACK], "image": image}})


def _live(context: Context) -> dict[str, str | None]:
    """Each Node's address."""
    return {node.name: node.ip for node in map(Node.of, context.facts.items(NODE))}


def _is_there(name: str, entry: Object, live: Collection[str]) -> bool:
    return name in live or not entry["has_node"]


def _in_force(entry: Object) -> InForce:
    given = {**entry["given"], **dict.fromkeys(entry["secrets"], SECRET)}
    return InForce(given, {key: entry[key] for key in ("version", "tls") if key in entry}, {"node_ip": entry["ip"]})
