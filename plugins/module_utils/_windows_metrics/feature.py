"""The role windows_monitoring: each node's job, and the cluster's side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._core import health
from .._core.objects import NODE, Object
from .._core.run import PLATFORM
from .._core.sources import Source
from .._kube.alerts import console_url
from .._kube.reader import Reader
from .._lifecycle.feature import Context, Decision, Paths
from .._windows import jobs, networks, port_keys, roster
from .._windows.feature import CERTIFICATE, LOGIN, WindowsFeature
from .._windows.jobs import Job
from .._windows.nodes import Node
from .._windows.planning import Ask, Planner
from .._windows.targets import Targets
from . import checks, discover, objects
from .series import JOB
from .settings import DEFAULT_PORT, ROLE, VARIABLES, Settings, source

_BY_WMCO = "the Windows Machine Config Operator manages this node, and runs its own exporter"
_FOR_WMCO = "for_wmco"  # a key of the state
_TARGETS = Targets(JOB, "windows", DEFAULT_PORT)


class MonitoringPlanner(Planner):
    role = ROLE
    program = "the exporter"
    location_setting = "msi_url"

    def expects(self, node: Node | None) -> bool:
        return not (node and node.wmco)

    def complete(self, job: Job, node: Node, state: roster.State, ask: Ask) -> Job:
        settings, verifies = Settings.of(job.given), job.action == jobs.VERIFY
        if node.wmco:
            return replace(job, action=jobs.SKIP if verifies else jobs.UNREGISTER, reason=_BY_WMCO)
        if not settings.install:
            return replace(job, action=jobs.SKIP if verifies else jobs.REGISTER)
        sources = networks.allowed(ROLE, job.given, ask)
        places = port_keys.places(_TARGETS.under(job.stack)) if settings.tls else {}
        return replace(job, facts={"allowed_sources": sources, **places})

    def source(self, given: Mapping[str, Any]) -> Source:
        return source(given)

    def entry(self, job: Job) -> Object:
        settings = Settings.of(job.given)
        return {"version": settings.version, "port": settings.port, "tls": settings.tls}


class Monitoring(WindowsFeature):
    role = ROLE
    variables = VARIABLES
    planner = MonitoringPlanner()
    targets = _TARGETS
    query = f"up{{job='{JOB}'}}"

    @classmethod
    def provides(cls, entry: Object) -> set[str]:
        return {CERTIFICATE, *([LOGIN] if entry["given"].get("install", True) else [])} if entry["tls"] else set()

    @classmethod
    def target(cls, entry: Object) -> Object:
        return entry

    def remains(self, entry: Object) -> str:
        key = ", and the key of the certificate that all nodes' exporters share" if entry["tls"] else ""
        return f"the exporter {entry['version']}{key}"

    def finished(self, context: Context) -> Decision:
        """The dashboard and the pods' series serve the operator's nodes too, even if we have none of our own."""
        decision, run = super().finished(context), context.run
        has_such_nodes = context.recorded.get(_FOR_WMCO) or any(job.reason == _BY_WMCO for job in self.jobs)
        is_removed = not run.limited and all(job.left_out == jobs.BY_ADMIN for job in self.jobs)
        if decision.skipped or is_removed or not has_such_nodes:
            return decision
        return replace(decision, state={"nodes": {}, **(decision.state or {}), _FOR_WMCO: True})

    def installed(self, context: Context) -> dict[str, str]:
        return super().installed(context) or (
            {"release": context.recorded_release} if _FOR_WMCO in context.recorded else {}
        )

    def own_objects(self, context: Context, state: Object) -> Sequence[Object]:
        site, console = self.site(context, state), console_url(context.facts)
        # That operator's rules see only the platform's series.
        elsewhere = discover.recorded_by_wmco(context.facts) if site.stack.name == PLATFORM else {}
        return [
            site.manifest(),
            *self.scrape_objects(context, state),
            *objects.objects(site, state, elsewhere, console),
        ]

    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        yield from super().paths(context, state, now)
        named = {job.node for job in self.jobs}
        for node in map(Node.of, now.items(NODE)) if context.run.operation == "verify" else ():
            if node.wmco and (node.name in named or not context.run.limited):
                yield node.name, checks.of_wmco(now, node.name)

    def arrival(self, context: Context, state: Object, now: Reader) -> Paths:
        worked = [job.node for job in self.jobs if job.action != jobs.SKIP]
        targets = _TARGETS.under(context.stack.name)
        return [(name, checks.scrape(targets, now, name, state["nodes"].get(name))) for name in worked]

    def node_hops(self, context: Context, now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
        yield from checks.address(now, name, entry)
        yield from checks.scrape(_TARGETS.under(context.stack.name), now, name, entry)
        yield from checks.console(context.site(_TARGETS.purpose, context.recorded), now, name)
