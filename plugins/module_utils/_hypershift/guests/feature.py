"""Shows each hosted cluster its own control plane's metrics.

A guest belongs to a customer, and may be down or refuse anything. Such trouble is a warning about that guest alone.
Each guest holds a record of its own, so the usual applier serves it.
"""

from __future__ import annotations

import calendar
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, ClassVar

from ..._core import health, inputs, pins
from ..._core.errors import BlindspotError, ClusterError
from ..._core.objects import DEPLOYMENT, NODE, POD, SECRET, Kind, Object, Ref, annotations_of, dig
from ..._kube import workloads
from ..._kube.applier import Applier, Outcome
from ..._kube.client import concurrently, poll
from ..._kube.pod_program import Program
from ..._kube.prometheus import Prometheus
from ..._prometheus.selectors import quote
from .. import components, control_planes, fixes
from ..control_planes import COREOS, HYPERSHIFT, ControlPlane
from ..discover import pods
from ..estate import PREFIX, Context
from ..metrics_sets import MetricsSet
from ..part import Feature, Paths
from ..scrape_sources import Source
from . import access
from . import objects as render
from .access import Guest
from .names import GATEWAY, NAMESPACE, PUSHER

_COMPONENTS = ("kubeAPIServer", "etcd", "cvo")
_GUEST_ROLE = "hypershift_guest_push"  # a guest may be a management cluster too, with a record of this role
_TOUCHED = "guests"  # in `undo`: the planes whose guest may hold our objects
_TOKEN = Ref(SECRET, NAMESPACE, PUSHER)


def forwards_natively(hosted_cluster: Object) -> bool:
    mode = dig(hosted_cluster, "spec", "monitoring", "metricsForwarding", "mode")
    return bool(
        mode == "Forward" if mode else f"{HYPERSHIFT}/enable-metrics-forwarding" in annotations_of(hosted_cluster)
    )


def _scraped_by(guest: Guest) -> list[str]:
    """The jobs that the guest's platform monitoring has already."""
    monitors = guest.cluster.items(Kind(COREOS, "ServiceMonitor"))
    has_api_server = any(
        monitor["metadata"]["namespace"].startswith("openshift-")
        and "default" in dig(monitor, "spec", "namespaceSelector", "matchNames", default=[])
        and dig(monitor, "spec", "selector", "matchLabels", "component") == "apiserver"
        for monitor in monitors
    )
    return [components.BY_KEY["kubeAPIServer"].job] if has_api_server else []


class GuestPush(Feature):
    name = "guest_push"
    readers: ClassVar[dict[str, inputs.Reader[Any]]] = {
        "guest_push": inputs.boolean,
        "guest_push_clusters": inputs.list_of(inputs.text),
        "guest_push_interval": inputs.integer(1, 3600),
        "pushgateway_image": inputs.text,
    }
    programs = ("_hypershift.guests.program.main",)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._guests: dict[str, Guest | None] = {}  # each by its plane's namespace
        self._trouble: dict[str, str] = {}
        self._credentials: dict[str, dict[str, str]] = {}
        self._settled: dict[str, list[health.Hop]] = {}

    def is_on(self) -> bool:
        return bool(self.context.settings.get("guest_push"))

    def _guest(self, namespace: str) -> Guest | None:
        if namespace not in self._guests:
            try:
                self._guests[namespace] = access.connect(self.reader, namespace)
            except ClusterError as error:
                self._guests[namespace], self._trouble[namespace] = None, str(error)
        return self._guests[namespace]

    def _planes(self, recorded: Sequence[str]) -> list[ControlPlane]:
        planes, wanted = self.context.planes, self.context.settings.get("guest_push_clusters")
        if not wanted:
            return planes
        known = list(self.context.discovery.clusters)
        chosen = control_planes.choose(known, wanted, f"{PREFIX}guest_push_clusters", recorded)
        return [plane for plane in planes if plane.cluster in chosen]

    def state(self, old: Object) -> Object:
        """Planes name their sources by number, since most have the same and the record's size is limited."""
        settings = self.context.settings
        planes = self._planes(old.get("named", []))
        native = [plane.cluster for plane in planes if forwards_natively(plane.hosted_cluster)]
        self.role.notes += [
            f"{cluster}: no pusher, because HyperShift forwards its metrics itself" for cluster in native
        ]
        planes = [plane for plane in planes if plane.cluster not in native]
        entries, profiles = {}, []
        for plane, facts in zip(planes, concurrently(self._guest_facts, planes)):
            earlier = old.get("planes", {}).get(plane.namespace, {})
            if not facts and earlier.get("id") == plane.cluster_id:  # a guest that is away keeps its pusher
                facts = {key: earlier[key] for key in ("server", "scraped_by_guest")}
            sources = [asdict(one) for one in plane.sources if components.for_monitor(one.monitor).key in _COMPONENTS]
            if facts and sources:
                if sources not in profiles:
                    profiles.append(sources)
                network = dig(plane.hosted_cluster, "spec", "networking", "networkType", default="OVNKubernetes")
                entries[plane.namespace] = {
                    **facts,
                    "id": plane.cluster_id,
                    "set": self.context.set_name(plane),
                    "sources": profiles.index(sources),
                    "isolate": network in ("OVNKubernetes", "OpenShiftSDN"),  # others may not admit the proxy
                }
        return {
            "named": settings.get("guest_push_clusters", []),
            "image": settings.get("pushgateway_image", pins.PUSHGATEWAY_IMAGE),
            "interval": settings.get("guest_push_interval", 30),
            "planes": entries,
            "sources": profiles,
            "sets": {name: asdict(self.context.metrics_set(name)) for name in {one["set"] for one in entries.values()}},
        }

    def _guest_facts(self, plane: ControlPlane) -> Object:
        try:
            guest = self._guest(plane.namespace)
            return {"server": guest.server, "scraped_by_guest": _scraped_by(guest)} if guest else {}
        except ClusterError as error:
            self._guests[plane.namespace], self._trouble[plane.namespace] = None, str(error)
            return {}

    def edit_before(self, new: Object | None) -> Outcome:
        wanted = new["planes"] if new else {}
        namespaces = sorted({*(self.remembered(_TOUCHED) or []), *wanted})
        outcome = Outcome()
        if not namespaces:
            return outcome
        self.applier.remember(_TOUCHED, namespaces)
        for part in concurrently(lambda name: self._converge(name, new if name in wanted else None), namespaces):
            outcome.add(part)
        self.applier.remember(
            _TOUCHED, [name for name in namespaces if name in wanted or name in self._trouble] or None
        )
        return outcome

    def _applier(self, guest: Guest) -> Applier:
        return Applier(guest.cluster, _GUEST_ROLE, self.role.run, self.applier.check_mode, self.applier.show_diff)

    def _converge(self, namespace: str, state: Object | None) -> Outcome:
        outcome = Outcome()
        try:
            if guest := self._guest(namespace):
                self._converge_guest(namespace, guest, state, outcome)
        except BlindspotError as error:
            self._trouble[namespace] = str(error)
        place = f"in the guest of {namespace}"
        outcome.changes = [f"{change} {place}" for change in outcome.changes]
        for diff in outcome.diff:
            diff.update({side: f"{diff[side]} {place}" for side in ("before_header", "after_header")})
        if namespace in self._trouble and not state:
            outcome.warnings.append(
                f"Our objects stay {place}. {self._trouble[namespace].rstrip('.')}. To remove them, delete its "
                f"namespace {NAMESPACE} and its ConfigMap openshift-config/blindspot-hypershift-guest-push."
            )
        return outcome

    def _converge_guest(self, namespace: str, guest: Guest, state: Object | None, outcome: Outcome) -> None:
        applier = self._applier(guest)
        own = state and _in_guest(state, namespace)
        # Kubernetes deletes a token's Secret that it sees before its account, so one pass may not do.
        for _attempt in range(3):
            outcome.add(applier.converge(lambda _old: own, lambda stored: render.in_guest(**stored)))
            if not own:
                return
            token = poll(lambda: dig(guest.cluster.get(_TOKEN), "data", "token"), 0 if applier.check_mode else 10, 0.3)
            if token or applier.check_mode:
                self._credentials[namespace] = {"token": token or "", "ca.crt": guest.ca}
                return
        raise ClusterError(f"The guest's controller manager puts no token into {_TOKEN}")

    @cached_property
    def _stored_credentials(self) -> dict[str, dict[str, str]]:
        secrets = self.reader.items(SECRET, selector="=".join(*render.LABELS.items()))
        return {
            one["metadata"]["namespace"]: one.get("data", {}) for one in secrets if one["metadata"]["name"] == PUSHER
        }

    def objects(self, state: Object) -> Sequence[Object]:
        objects = []
        for namespace, plane in state["planes"].items():
            credential = self._credentials.get(namespace) or self._stored_credentials.get(namespace)
            if credential:
                sources = [Source(**fields) for fields in state["sources"][plane["sources"]]]
                metrics_set = MetricsSet(**state["sets"][plane["set"]])
                config = render.config(namespace, plane, sources, metrics_set, state["interval"])
                program = Program(
                    PUSHER,
                    namespace,
                    self.context.image,
                    self.role.programs["_hypershift.guests.program.main"],
                    config,
                    "40Mi",
                )
                objects += render.beside_control_plane(program, credential)
        return objects

    def edit_after(self, new: Object) -> Outcome:
        if self.role.run.wait and not self.applier.check_mode:
            return Outcome()  # the wait reports the same
        troubled = [name for name in sorted(self._trouble) if name in {one.namespace for one in self.context.planes}]
        return Outcome(warnings=[f"The guest of {name} is left as it was. {self._trouble[name]}" for name in troubled])

    def moves(self, old: Object, new: Object) -> list[str]:
        return [f"Pushgateway: {old['image']} -> {new['image']}"] if old["image"] != new["image"] else []

    def paths(self, state: Object) -> Paths:
        def follow(plane: ControlPlane) -> tuple[str, list[health.Hop]]:
            hops = self._settled.get(plane.namespace) or list(_until_broken(self._hops(plane, state)))
            if hops[-1].state != health.BROKEN:
                self._settled[plane.namespace] = hops
            return f"{plane.cluster} guest", hops

        return concurrently(follow, self._planes(state["named"]))

    def _hops(self, plane: ControlPlane, state: Object) -> Iterator[health.Hop]:
        namespace, entry = plane.namespace, state["planes"].get(plane.namespace)
        if forwards_natively(plane.hosted_cluster):
            problem = "HyperShift now forwards these metrics itself, so our pusher is idle" if entry else None
            yield health.check("forwarding", problem, detail="by HyperShift itself", state=health.WARNING)
            return
        guest = self._guest(namespace)
        if namespace in self._trouble:
            # `install` does not wait for, or fail over, one guest that it cannot change.
            severity = health.BROKEN if self.role.run.operation == "verify" else health.WARNING
            yield health.check("guest", self._trouble[namespace], fixes.AFTER_THE_CAUSE, state=severity)
        elif not guest or not (entry or plane.sources):
            yield health.check("guest", "its control plane is not up yet", fixes.WHEN_UP, state=health.WARNING)
        elif not entry:
            yield health.check("guest", "it has no pusher")
        else:
            yield from self._data_hops(namespace, guest, state)

    def _data_hops(self, namespace: str, guest: Guest, state: Object) -> Iterator[health.Hop]:
        entry, interval = state["planes"][namespace], state["interval"]
        applier = self._applier(guest)
        stored = applier.record()
        if not stored.exists:
            yield health.check("guest objects", "the guest has no record of ours")
        audit = applier.audit(stored, render.in_guest(**_in_guest(state, namespace)))
        yield health.Hop("guest objects", audit.state, audit.detail, audit.fix)
        yield _renamed("pusher", workloads.rollout(self.cluster, Ref(DEPLOYMENT, namespace, PUSHER)))
        if not guest.cluster.items(NODE, metadata_only=True):
            yield health.check("pushgateway", "the guest has no node", "Add a NodePool.", state=health.WARNING)
            return
        yield _renamed("pushgateway", workloads.rollout(guest.cluster, Ref(DEPLOYMENT, NAMESPACE, GATEWAY)))
        prometheus = Prometheus(guest.cluster)
        scraped = workloads.scraped(prometheus, NAMESPACE, GATEWAY)
        yield _renamed(f"guest {scraped.hop}", scraped)
        restart = fixes.restart(namespace, render.LABELS)
        jobs = "|".join(components.BY_KEY[key].job for key in _COMPONENTS)  # side-cars' groups are their owners' care
        ours = f'{{namespace="{NAMESPACE}", _id={quote(entry["id"])}, job=~"{jobs}", instance!=""}}'
        # Against the time of the scrape, which may be a whole interval of the guest's Prometheus ago.
        ages = prometheus.query(f"timestamp(push_time_seconds{ours}) - push_time_seconds{ours}")
        late = [one for one in ages if one.value > render.stale_after(interval)]
        late += prometheus.query(f"push_time_seconds{ours} < {self._pushers_start(namespace)}")
        stale = sorted({one.labels["instance"] for one in late})
        missing = sorted(self._running_jobs(namespace, state) - {one.labels["job"] for one in ages})
        problem = f"no fresh push of {', '.join(stale)}" if stale else None
        if missing or not ages:
            problem = f"nothing has been pushed of {', '.join(missing) or 'any component'}"
        yield health.check("push", problem, restart, f"{len(ages)} replicas")
        ups = prometheus.query(f"up{ours}")
        down = sorted(one.labels["instance"] for one in ups if not one.value)
        lost_jobs = {one.labels["job"] for one in ups} - {one.labels["job"] for one in ups if one.value}
        problem = f"the pusher cannot scrape {', '.join(down)}" if down else None
        yield health.check("source", problem, restart, f"{len(ups)} up", health.BROKEN if lost_jobs else health.WARNING)
        doubled = sorted(set(_scraped_by(guest)) - set(entry["scraped_by_guest"]))
        if doubled:
            yield health.check(
                "overlap", f"the guest now scrapes {', '.join(doubled)} itself too", state=health.WARNING
            )

    def _running_jobs(self, namespace: str, state: Object) -> set[str]:
        """Those that the pusher should find a pod of."""
        entry, running = state["planes"][namespace], pods(self.reader, [namespace])[namespace]
        sources = [Source(**source) for source in state["sources"][entry["sources"]]]
        jobs = {components.for_monitor(one.monitor).job for one in sources if any(one.targets(running))}
        return jobs - set(entry["scraped_by_guest"])

    def _pushers_start(self, namespace: str) -> int:
        """What an earlier pod pushed says nothing about the present settings."""
        pushers = self.cluster.items(POD, namespace, "=".join(*render.LABELS.items()))
        created = (time.strptime(pod["metadata"]["creationTimestamp"], "%Y-%m-%dT%H:%M:%SZ") for pod in pushers)
        return max(map(calendar.timegm, created), default=0)


def _in_guest(state: Object, namespace: str) -> Object:
    """What one guest's record holds: nothing about any other."""
    return {"image": state["image"], "interval": state["interval"], "isolate": state["planes"][namespace]["isolate"]}


def _renamed(name: str, hop: health.Hop) -> health.Hop:
    return health.Hop(name, hop.state, hop.detail, hop.fix)


def _until_broken(hops: Iterator[health.Hop]) -> Iterator[health.Hop]:
    try:
        for hop in hops:
            yield hop
            if hop.state == health.BROKEN:
                return
    except BlindspotError as error:
        yield health.check("guest", str(error), "Check the guest with `oc get clusteroperators`.")
