"""The role windows_logging: each node's job, and the cluster's side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._core import health
from .._core.objects import SECRET, Object, digest_of
from .._kube import permissions, workloads
from .._kube.alerts import console_url
from .._kube.reader import Reader
from .._lifecycle.edits import AwaitSecret
from .._lifecycle.feature import Context, Edits, Paths
from .._windows import jobs, networks, roster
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
_FOLLOWING = ("forwarder", "outputs", "pod_metadata")  # the settings that decide whether a forwarder can be followed
_LOKI_QUERY = '{log_type="infrastructure", kubernetes_host="NODE"} | json, under Observe > Logs'


def _uses_token(given: Mapping[str, Any]) -> bool:
    return bool(VARIABLES.value(given, "pod_metadata"))


def _metrics_port(given: Mapping[str, Any]) -> int | None:
    return VARIABLES.value(given, "metrics_port") if VARIABLES.value(given, "metrics") else None


def _target(entry: Object | None) -> Object | None:
    return (
        {"ip": entry["ip"], "port": entry["metrics_port"], "tls": False} if entry and "metrics_port" in entry else None
    )


def _stopped(job: Job, entry: Object | None, error: choice.UnfollowableError) -> Job:
    """If the forwarder has changed and the settings have not, the node must not go on by the old one."""
    sends = entry and not job.is_new and job.action == jobs.INSTALL and not job.run.renders
    if not (entry and sends) or any(job.given.get(name) != entry["given"].get(name) for name in _FOLLOWING):
        raise error
    failure = (
        f"{error} So {job.host} stops sending, and keeps its place in each log. Mend the forwarder, and run "
        "blindspot.openshift.reconcile before those logs are rotated away."
    )
    return replace(job, action=jobs.STOP, failure=failure)


class LoggingPlanner(Planner):
    role = ROLE
    program = "fluentd"
    location_setting = "package_url"

    def complete(self, job: Job, node: Node, state: roster.State, ask: Ask) -> Job:
        job = replace(job, given={name: value for name, value in job.given.items() if name not in settings.REQUESTS})
        given, named, entry = job.given, {*job.given, *job.secrets}, roster.own_entry(state, job.node)
        settings.check_package(given, "package_url" in named, entry["version"] if entry else None)
        earlier, is_automatic = entry or roster.model(state), choice.is_automatic(given)
        in_force = {**given, "forwarder": choice.lasting(job, earlier, ask)} if is_automatic else given
        try:
            chosen = choice.choose(in_force, named, ask)
        except choice.UnfollowableError as error:
            return _stopped(job, entry, error)
        except choice.NowhereError as error:
            if job.run.required or job.basis:
                raise
            return replace(job, action=jobs.SKIP, reason=str(error).rstrip("."))
        unfollowed = chosen.translation.left_out if chosen.translation else {}
        news = [why for name, why in unfollowed.items() if name not in (earlier or {}).get("unfollowed", ())]
        if news and job.run.reconciles:
            accept = f"Mend that, or accept it by running blindspot.openshift.{ROLE}."
            job = replace(job, failure=f"{job.host} sends only the other pipelines. {' '.join(news)} {accept}")
        runtime, is_docker = VARIABLES.value(given, "runtime"), node.runtime == "docker"
        token = f"{objects.TOKEN.namespace}/{objects.TOKEN.name}"
        facts = {
            "notes": chosen.notes,
            "forwarder": chosen.place if is_automatic else "",
            "followed": {chosen.place: chosen.digest} if chosen.digest else {},
            "unfollowed": sorted(unfollowed),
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
        return replace(job, facts=facts, choice=chosen)

    def node_options(self, job: Job, in_force: Mapping[str, Any], variables: Mapping[str, Any]) -> Object:
        requests = {name: variables.get(name) for name in settings.REQUESTS if not job.run.reconciles}
        return {**super().node_options(job, in_force, variables), **requests}

    def holds(self, job: Job, facts: Reader) -> bool:
        followed = job.facts.get("followed", {})
        now = {one["place"]: digest_of(one["spec"]) for one in discover.forwarders(facts)} if followed else {}
        return bool(followed.items() <= now.items())

    def lasting(self, recorded: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        return settings.lasting_gem(recorded, given) if settings.is_gem(recorded) else super().lasting(recorded, given)

    def entry(self, job: Job) -> Object:
        own = {key: job.facts.get(key) for key in ("writer", "metrics_port", "forwarder", "unfollowed")}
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
        wanted = objects.objects(tokens, image)
        # Once the last node has gone, the alerts must stay to tell of its successor.
        if not scraped and (entries or not _target(roster.model(state))):
            return objects.with_namespace(wanted)
        unwatched = {*roster.left_out(state), *state["nodes"].keys() - scraped.keys()}
        watching = objects.monitoring(scraped, unwatched, console_url(context.facts))
        return objects.with_namespace([*wanted, *watching], is_monitored=True)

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
