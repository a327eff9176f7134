"""The role windows_logging: each node's job, and the cluster's side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._core import health
from .._core.objects import SECRET, Object
from .._kube import permissions, workloads
from .._kube.alerts import console_url
from .._kube.reader import Reader
from .._lifecycle.edits import AwaitSecret
from .._lifecycle.feature import Context, Edits, Paths
from .._windows import jobs, networks
from .._windows.feature import PREPARED, WindowsFeature
from .._windows.jobs import Job
from .._windows.nodes import Node
from .._windows.planning import Ask, Planner
from . import choice, discover, objects, settings
from .settings import ROLE, VARIABLES

_SCRAPE_FIX = (
    f"Check that the network and {ROLE}_allowed_sources let Prometheus reach that port, and that no other program has "
    f"it. To do without the role's alerts, set {ROLE}_metrics: false."
)
_LOKI_QUERY = '{log_type="infrastructure", kubernetes_host="NODE"} | json, under Observe > Logs'


def _uses_token(given: Mapping[str, Any]) -> bool:
    return bool(VARIABLES.value(given, "pod_metadata"))


def _metrics_port(given: Mapping[str, Any]) -> int | None:
    return VARIABLES.value(given, "metrics_port") if VARIABLES.value(given, "metrics") else None


def _target(entry: Object | None) -> Object | None:
    return (
        {"ip": entry["ip"], "port": entry["metrics_port"], "tls": False} if entry and "metrics_port" in entry else None
    )


class LoggingPlanner(Planner):
    role = ROLE
    program = "fluentd"
    location_setting = "package_url"

    def complete(self, job: Job, node: Node, entry: Object | None, ask: Ask) -> Job:
        # Restarting Docker is a request for this run, not a setting to record.
        given = {name: value for name, value in job.given.items() if name != "restart_docker"}
        named = {*given, *job.secrets}
        settings.check_package(given, "package_url" in named, entry["version"] if entry else None)
        try:
            chosen = choice.choose(given, named, ask)
        except choice.NowhereError as error:
            if job.run.required or job.action == jobs.VERIFY:
                raise
            return replace(job, action=jobs.SKIP, reason=str(error).rstrip("."))
        runtime, is_docker = VARIABLES.value(given, "runtime"), node.runtime == "docker"
        token = f"{objects.TOKEN.namespace}/{objects.TOKEN.name}"
        facts = {
            "notes": chosen.notes,
            "metrics_port": _metrics_port(given),
            "allowed_sources": networks.allowed(ROLE, given, ask) if _metrics_port(given) else None,
            "writer": bool(chosen.translation and chosen.translation.needs_writer),
            "runtime": runtime if runtime != "auto" else "docker" if is_docker else "containerd",
            "docker_version": node.runtime_version if is_docker else "",
            "api_url": given.get("api_url") or ask("api", discover.api_url) if _uses_token(given) else None,
            "from_secrets": {"api_token": f"{token}/token", "api_ca_cert": f"{token}/ca.crt"}
            if _uses_token(given)
            else {},
        }
        return replace(job, given=given, facts=facts)

    def lasting(self, recorded: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        return settings.lasting_gem(recorded, given) if settings.is_gem(recorded) else super().lasting(recorded, given)

    def entry(self, job: Job) -> Object:
        own = {key: job.facts.get(key) for key in ("writer", "metrics_port")}
        return {"version": settings.version(job.given), **{key: value for key, value in own.items() if value}}


class Logging(WindowsFeature):
    role = ROLE
    variables = VARIABLES
    planner = LoggingPlanner()
    query = "systemd.t.SYSTEMD_UNIT:kubelet.service AND hostname:NODE, in the log store"

    @classmethod
    def prerequisites(cls, job: Job) -> set[str]:
        return cls.provides({"given": job.given, **cls.planner.entry(job)}) if job.action == jobs.INSTALL else set()

    @classmethod
    def provides(cls, entry: Object) -> set[str]:
        uses = {"token": _uses_token(entry["given"]), "writer": entry.get("writer")}
        return {key for key, used in uses.items() if used}

    def own_objects(self, context: Context, state: Object) -> Sequence[Object]:
        entries = [entry for _name, entry in sorted(state["nodes"].items())]
        images = [
            VARIABLES.value(one["given"], "event_router_image") for one in entries if one["given"].get("event_router")
        ]
        image = images[0] if images and not discover.foreign_routers(context.facts) else None
        scraped = {name: target for name, entry in state["nodes"].items() if (target := _target(entry))}
        tokens = set(state).union(*map(self.provides, entries))
        return objects.objects(tokens, image, scraped, console_url(context.facts) if scraped else "")

    def edits(self, context: Context, state: Object | None) -> Edits:
        if not self.needed:
            return Edits()
        # The step that renders says what the lack of a token means.
        issued = [AwaitSecret(objects.TOKENS[key], "token") for key in sorted(self.needed) if self.stage == PREPARED]
        return Edits(after=issued, needs=permissions.to(context.facts.cluster, "get", SECRET, objects.NAMESPACE))

    def destinations(self, context: Context, state: Object) -> Sequence[str]:
        def place(output: Object) -> str:
            return str(output.get("url") or f"{output['scheme']}://{output['host']}:{output['port']}")

        hosts: dict[str, list[str]] = {}
        for job in self.jobs:
            for output in job.outputs:
                hosts.setdefault(f"{place(output)} ({output['type']})", []).append(job.host)
        return [f"the logs of {', '.join(names)} go to {where}" for where, names in hosts.items()]

    def summary(self, result: Object, prepared: Sequence[str] = ()) -> Object:
        summary = super().summary(result, prepared)
        notes = dict.fromkeys(note for job in self.jobs if job.adds_node for note in job.facts["notes"])
        query = _LOKI_QUERY if any(job.facts.get("writer") for job in self.jobs) else "" if notes else summary["query"]
        return {**summary, "lines": [*summary["lines"], *notes], "query": summary["query"] and query}

    def arrival(self, context: Context, state: Object, now: Reader) -> Paths:
        """Each node's step has seen its own records arrive, which leaves its scrape and the event router."""
        for job in self.jobs:
            if job.adds_node and job.node in state["nodes"]:
                yield job.node, self.node_hops(now, job.node, state["nodes"][job.node])
        if any(job.given.get("event_router") for job in self.jobs) and now.get(objects.EVENT_ROUTER):
            yield "the event router", self.cluster_hops(context, now)

    def node_hops(self, now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
        if target := _target(entry):
            yield from objects.TARGETS.hops(now, name, target, _SCRAPE_FIX)

    def cluster_hops(self, context: Context, now: Reader) -> Iterator[health.Hop]:
        ours = [objects.EVENT_ROUTER] if now.get(objects.EVENT_ROUTER) else []
        if routers := [*discover.foreign_routers(now), *ours]:
            yield replace(workloads.rollout(now.cluster, routers[0]), hop="events")
        else:
            problem = "no event router runs, so Kubernetes events do not reach the store"
            yield health.check(
                "events", problem, f"Set {ROLE}_event_router: true. {health.RERUN}", state=health.WARNING
            )
