"""The cluster's side of `windows_logging`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from .._core import health, pins
from .._core.errors import ClusterError, InputError
from .._core.objects import CLUSTER_VERSION, DEPLOYMENT, SECRET, Kind, Object, Ref, dig
from .._kube import permissions, workloads
from .._kube.client import poll
from .._kube.permissions import Need
from .._kube.record import Record
from .._windows import jobs
from .._windows.fleet import WindowsFleet
from .._windows.jobs import Job
from .._windows.nodes import Node
from . import discover
from . import objects as render
from . import settings as windows_logging
from .settings import ROLE

_INFRASTRUCTURE = Ref(Kind("config.openshift.io", "Infrastructure"), "", "cluster")
_TOKEN_TIMEOUT = 60
_NO_STORE = (
    "the cluster has no Elasticsearch (Logging 6 has none, and Loki is not supported); for an external "
    f"Elasticsearch or OpenSearch, set {ROLE}_es_host with a client certificate or a password"
)


def _uses_token(given: Object) -> bool:
    return bool(given.get("pod_metadata", True))


class Logging(WindowsFleet):
    program = "fluentd"
    location_setting = "package_url"
    query = 'systemd.t.SYSTEMD_UNIT:"kubelet.service" AND hostname:NODE, in the log store'

    def complete(self, job: Job, node: Node) -> None:
        job.given.pop("restart_docker", None)  # a request for this run, not a setting to record
        named = {*job.given, *job.secrets}
        installed = dig(self.applier.record().state, "nodes", job.node, "version")
        windows_logging.check_package(job.given, "package_url" in named, installed)
        if "es_host" not in named and not self._offer:
            if self.run.requested or job.action == jobs.VERIFY:
                raise InputError(f"{_NO_STORE}.")
            job.action, job.reason = jobs.SKIP, _NO_STORE
            return
        store = windows_logging.from_cluster(named, job.given, self._offer)
        if "es_host" not in named and not store["keys"] and not named & {"es_client_cert", "es_username"}:
            raise InputError(
                f"{discover.NAMESPACE} has no Secret collector or fluentd with the store's certificates. "
                f"Set {ROLE}_es_ca_cert, {ROLE}_es_client_cert and {ROLE}_es_client_key."
            )
        runtime = job.given.get("runtime", "auto")
        job.facts.update(
            store=store,
            runtime=(node.runtime if node.runtime == "docker" else "containerd") if runtime == "auto" else runtime,
            docker_version=node.runtime_version if node.runtime == "docker" else "",
            cluster_id=self._cluster_id,
            api_url=job.given.get("api_url", self._api_url) if _uses_token(job.given) else None,
        )

    def lasting(self, recorded: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        if windows_logging.is_gem(recorded):
            return windows_logging.lasting_gem(recorded, given)
        return super().lasting(recorded, given)

    def entry(self, job: Job) -> Object:
        return {"version": windows_logging.version(job.given)}

    def objects(self, state: Object) -> Sequence[Object]:
        settings = [entry["given"] for _name, entry in sorted(state["nodes"].items())]
        images = [
            given.get("event_router_image", pins.EVENT_ROUTER_IMAGE) for given in settings if given.get("event_router")
        ]
        image = images[0] if images and not self._foreign_routers else None
        return render.objects(state.get("token", False) or any(map(_uses_token, settings)), image)

    def needs(self, planned: Sequence[Job]) -> list[Need]:
        return permissions.to(self.cluster, "get", SECRET, render.NAMESPACE) if self._wants_token(planned) else []

    def prepared(self, state: Object, planned: Sequence[Job]) -> Object:
        exists = any(_uses_token(entry["given"]) for entry in state.get("nodes", {}).values())
        return {**state, "token": True} if self._wants_token(planned) and not exists else state

    def await_prepared(self, planned: Sequence[Job]) -> None:
        # Without it records still flow, and the node's task says so.
        poll(
            lambda: dig(self.cluster.get(render.TOKEN), "data", "token"),
            min(_TOKEN_TIMEOUT, self.run.wait_timeout),
            0.3,
        )

    def await_data(self, finished: Sequence[Job]) -> None:
        """Each node's task has seen its own records arrive, which leaves the event router."""
        if any(job.given.get("event_router") for job in finished) and self.cluster.get(render.EVENT_ROUTER):
            poll(lambda: self._router_hop().state == health.OK, self.run.wait_timeout)
            if (hop := self._router_hop()).state != health.OK:
                raise ClusterError(f"The event router does not run: {hop.detail}. {hop.fix}")

    def cluster_hops(self, stored: Record) -> Iterator[health.Hop]:
        yield from super().cluster_hops(stored)
        yield self._router_hop()

    def hops(self, name: str, entry: Object) -> Iterator[health.Hop]:
        return iter(())  # the store confirms to the node itself

    def _router_hop(self) -> health.Hop:
        routers = [*self._foreign_routers, *([render.EVENT_ROUTER] if self.cluster.get(render.EVENT_ROUTER) else [])]
        if not routers:
            problem = "no event router runs, so Kubernetes events do not reach the store"
            return health.check(
                "events", problem, f"Set {ROLE}_event_router: true. {health.RERUN}", state=health.WARNING
            )
        hop = workloads.rollout(self.cluster, routers[0])
        return health.Hop("events", hop.state, hop.detail, hop.fix)

    @staticmethod
    def _wants_token(planned: Sequence[Job]) -> bool:
        return any(job.action == jobs.INSTALL and _uses_token(job.given) for job in planned)

    @cached_property
    def _foreign_routers(self) -> list[Ref]:
        """A second router would store each event twice."""
        selector = ",".join(f"{key}={value}" for key, value in render.EVENT_ROUTER_LABELS.items())
        return [
            ref
            for ref in map(Ref.of, self.applier.reader.items(DEPLOYMENT, "", selector))
            if ref != render.EVENT_ROUTER
        ]

    @cached_property
    def _offer(self) -> dict[str, Any]:
        return discover.offer(self.applier.reader, list(self.nodes.values()))

    @cached_property
    def _cluster_id(self) -> str | None:
        cluster_id: str | None = dig(self.applier.reader.get(CLUSTER_VERSION), "spec", "clusterID")
        return cluster_id

    @cached_property
    def _api_url(self) -> str:
        infrastructure = self.applier.reader.get(_INFRASTRUCTURE)
        return str(dig(infrastructure, "status", "apiServerInternalURI", default=self.cluster.transport.server))
