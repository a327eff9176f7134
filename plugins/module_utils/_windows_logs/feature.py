"""The role windows_logging: each node's job, and the cluster's side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._core import health
from .._core.objects import NODE, Object, Ref, digest_of
from .._core.sources import Source
from .._kube import alerts as alerting
from .._kube import workloads
from .._kube.alerts import console_url
from .._kube.manifests import manifest
from .._kube.reader import Reader
from .._kube.stacks import Site
from .._lifecycle.edits import AwaitObject
from .._lifecycle.feature import Context, Edits, Paths
from .._lifecycle.text import some_of
from .._windows import jobs, networks, port_keys, roster
from .._windows.feature import CERTIFICATE, LOGIN, PREPARED, WindowsFeature
from .._windows.jobs import Job
from .._windows.nodes import Node
from .._windows.planning import Ask, Planner
from . import accounts, alerts, choice, discover, objects, settings, shared_tokens
from .accounts import READS_PODS, WRITES_AUDIT, WRITES_LOGS, Accounts
from .settings import ROLE, VARIABLES

_SCRAPE_FIX = (
    f"Check that the network and {ROLE}_allowed_sources let Prometheus reach that port, and that no other program has "
    f"it. To do without the role's alerts, set {ROLE}_metrics: false."
)
_FOLLOWING = ("forwarder", "outputs", "pod_metadata")  # the settings that decide whether a forwarder can be followed
_LOKI_QUERY = '{log_type="infrastructure", kubernetes_host="NODE"} | json, under Observe > Logs'


def _metrics_port(given: Mapping[str, Any]) -> int | None:
    return VARIABLES.value(given, "metrics_port") if VARIABLES.value(given, "metrics") else None


def _url(output: Object) -> str:
    return str(output.get("url") or f"{output['scheme']}://{output['host']}:{output['port']}")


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
        uses = {READS_PODS: VARIABLES.value(given, "pod_metadata")}
        uses[WRITES_LOGS] = chosen.translation and chosen.translation.needs_writer
        uses[WRITES_AUDIT] = chosen.translation and chosen.translation.writes_audit
        rights = [right for right, is_used in uses.items() if is_used]
        facts = {
            "notes": chosen.notes,
            "forwarder": chosen.place if is_automatic else "",
            "followed": {chosen.place: chosen.digest} if chosen.digest else {},
            "unfollowed": sorted(unfollowed),
            "metrics_port": _metrics_port(given),
            "allowed_sources": networks.allowed(ROLE, given, ask) if _metrics_port(given) else None,
            **(port_keys.places(objects.TARGETS.under(job.stack)) if _metrics_port(given) else {}),
            "rights": rights,
            "accounts": Accounts.of(job.node, rights).names if rights else [],
            "accounts_namespace": accounts.namespace_in(job.stack),
            "runtime": runtime if runtime != "auto" else "docker" if is_docker else "containerd",
            "docker_version": node.runtime_version if is_docker else "",
            "api_url": given.get("api_url") or ask("api", discover.api_url) if rights else None,
        }
        return replace(job, facts=facts, choice=chosen)

    def source(self, given: Mapping[str, Any]) -> Source:
        return settings.source(given)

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
        own = {key: job.facts.get(key) for key in ("metrics_port", "forwarder", "unfollowed", "credentials")}
        own["writer"] = WRITES_LOGS in job.facts.get("rights", ())  # an earlier release goes by this
        own["outputs"] = [{"name": one["name"], "type": one["type"], "url": _url(one)} for one in job.outputs]
        own["tls"] = bool(own["metrics_port"])
        always = {"version": settings.version(job.given), "rights": job.facts.get("rights", [])}
        return {**always, **{key: value for key, value in own.items() if value}}


class Logging(WindowsFeature):
    role = ROLE
    variables = VARIABLES
    planner = LoggingPlanner()
    targets = objects.TARGETS
    removal_options = f" -e {ROLE}_discard_undelivered=true"  # without its tokens, it can deliver no more
    query = "systemd.t.SYSTEMD_UNIT:kubelet.service AND hostname:NODE, in the log store"

    @classmethod
    def provides(cls, entry: Object) -> set[str]:
        return {*entry.get("rights", ()), *((CERTIFICATE, LOGIN) if entry.get("tls") else ())}

    @classmethod
    def target(cls, entry: Object) -> Object | None:
        port = entry.get("metrics_port")
        return (
            {"ip": entry["ip"], "port": port, "tls": entry.get("tls", False), "stack": roster.stack_of(entry)}
            if port
            else None
        )

    def remains(self, entry: Object) -> str:
        if "rights" not in entry:
            return f"fluentd {entry['version']}, its outputs' credentials, and the tokens that all nodes shared"
        kept = [*entry.get("credentials", ())]
        kept += ["the key of the certificate that all nodes' collectors share"] if entry.get("tls") else []
        still_valid = f", and with these credentials, which still work: {'; '.join(kept)}" if kept else ""
        return f"fluentd {entry['version']}, whose own tokens no longer work{still_valid}"

    def own_objects(self, context: Context, state: Object) -> Sequence[Object]:
        entries = [entry for _name, entry in sorted(state["nodes"].items())]
        images = [
            VARIABLES.value(one["given"], "event_router_image") for one in entries if one["given"].get("event_router")
        ]
        has_router = images and not discover.foreign_routers(context.facts)
        router = objects.event_router(context.stack.name, images[0]) if has_router else []
        wanted, site = [*self._access(context, state), *router], self.site(context, state)
        used = {site.namespace if wanted else "", *(Ref.of(item).namespace for item in wanted)} - {""}
        namespaces = {name: manifest("v1", "Namespace", name) for name in sorted(used)}
        if self._is_watched(state):
            unwatched = {
                *roster.left_out(state),
                *(name for name, one in state["nodes"].items() if not self.target(one)),
            }
            watching = alerting.objects(self.targets.name, site, alerts.of(site, unwatched), console_url(context.facts))
            wanted += [*self.scrape_objects(context, state), *watching]
            namespaces[site.namespace] = site.manifest()
        return [*namespaces.values(), *wanted]

    def _is_watched(self, state: Object) -> bool:
        """Once the last node has gone, the alerts must stay to tell of its successor."""
        entries = roster.entries(state).values() or filter(None, [roster.model(state)])
        return any(map(self.target, entries)) or any(
            CERTIFICATE in one["needs"] for one in roster.awaited(state).values()
        )

    def home_site(self, context: Context, state: Object) -> Site | None:
        return self.site(context, state) if self._is_watched(state) else None

    def _access(self, context: Context, state: Object) -> list[Object]:
        facts, entries, awaited = context.facts, roster.entries(state), roster.awaited(state)
        rights: dict[tuple[str, str], set[str]] = defaultdict(set)  # by node and stack
        for name, entry in entries.items():
            rights[name, roster.stack_of(entry)] |= self.provides(entry) & accounts.CLUSTER_ROLES.keys()
        for name, one in awaited.items():
            rights[name, context.stack.name] |= {*one["needs"]} & accounts.CLUSTER_ROLES.keys()
        # A rendered node has not moved yet.
        on_nodes = roster.entries(context.recorded if context.run.renders else state)
        shared = sorted(
            {*shared_tokens.rights_in_use(one for name, one in on_nodes.items() if name in {*entries, *awaited})}
        )
        uids = {item["metadata"]["name"]: item["metadata"]["uid"] for item in facts.items(NODE)}
        there = {name for name, one in {**entries, **awaited}.items() if name in uids or not one["has_node"]}
        granted = [(name, stack, own) for (name, stack), own in sorted(rights.items()) if own]
        return [
            *accounts.cluster_roles({*shared}.union(*rights.values())),
            *(item for right in shared for item in shared_tokens.objects(facts, right)),
            *(
                item
                for name, stack, own in granted
                if name in there
                for item in accounts.objects(name, uids.get(name), own, stack)
            ),
            *(
                item
                for stack in sorted({one[1] for one in granted})
                for item in accounts.short_lives(stack).objects(facts)
            ),
        ]

    def own_edits(self, context: Context) -> Edits:
        edits = super().own_edits(context)
        if not (rights := self.needed & accounts.CLUSTER_ROLES.keys()):
            return edits
        roles = [AwaitObject(Ref.of(role)) for role in accounts.cluster_roles(rights) if self.stage == PREPARED]
        return Edits(after=[*roles, *edits.after], needs=[*edits.needs, accounts.need_to_issue(context.stack.name)])

    def destinations(self, context: Context, state: Object) -> Sequence[str]:
        hosts: dict[str, list[str]] = {}
        for job in self.jobs:
            for output in job.outputs:
                hosts.setdefault(f"{_url(output)} ({output['type']})", []).append(job.host)
        return [f"the logs of {some_of(names)} go to {where}" for where, names in hosts.items()]

    def summary(self, result: Object, prepared: Sequence[str] = ()) -> Object:
        summary = super().summary(result, prepared)
        notes = dict.fromkeys(note for job in self.jobs if job.adds_node for note in job.facts["notes"])
        query = (
            _LOKI_QUERY
            if any(WRITES_LOGS in job.facts.get("rights", ()) for job in self.jobs)
            else ""
            if notes
            else summary["query"]
        )
        return {**summary, "lines": [*summary["lines"], *notes], "query": summary["query"] and query}

    def arrival(self, context: Context, state: Object, now: Reader) -> Paths:
        """Each node's step has seen its own records arrive, which leaves its scrape and the event router."""
        for job in self.jobs:
            if job.adds_node and job.node in state["nodes"]:
                yield job.node, self.node_hops(context, now, job.node, state["nodes"][job.node])
        if any(job.given.get("event_router") for job in self.jobs) and now.get(
            objects.event_router_in(context.stack.name)
        ):
            yield "the event router", self.cluster_hops(context, now)

    def node_hops(self, context: Context, now: Reader, name: str, entry: Object) -> Iterator[health.Hop]:
        if target := self.target(entry):
            yield from objects.TARGETS.under(context.stack.name).hops(now, name, target, _SCRAPE_FIX)

    def cluster_hops(self, context: Context, now: Reader) -> Iterator[health.Hop]:
        ours = objects.event_router_in(context.stack.name)
        if routers := [*discover.foreign_routers(now), *([ours] if now.get(ours) else ())]:
            yield replace(workloads.rollout(now.cluster, routers[0]), hop="events")
        else:
            yield health.check("events", None, detail=f"off: {ROLE}_event_router would store Kubernetes events")
