"""Follows a control plane's metrics through its pusher into the guest's Prometheus."""

from __future__ import annotations

import calendar
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..._core import health
from ..._core.errors import ClusterError, InputError
from ..._core.objects import DEPLOYMENT, NODE, POD, Kind, Object, Ref, annotations_of, dig
from ..._kube import workloads
from ..._kube.applier import Applier
from ..._kube.prometheus import Prometheus
from ..._kube.reader import Reader
from ..._prometheus.selectors import quote
from .. import components, fixes
from ..control_planes import COREOS, HYPERSHIFT, ControlPlane
from ..discover import pods
from ..estate import Estate
from ..scrape_sources import Source
from . import in_guest
from . import objects as render
from .access import Guest
from .names import GATEWAY, NAMESPACE, PUSHER

COMPONENTS = ("kubeAPIServer", "etcd", "cvo")


def forwards_natively(hosted_cluster: Object) -> bool:
    mode = dig(hosted_cluster, "spec", "monitoring", "metricsForwarding", "mode")
    return bool(
        mode == "Forward" if mode else f"{HYPERSHIFT}/enable-metrics-forwarding" in annotations_of(hosted_cluster)
    )


def scraped_by(guest: Guest) -> list[str]:
    """The jobs that the guest's platform monitoring has already."""
    monitors = guest.cluster.items(Kind(COREOS, "ServiceMonitor"))
    has_api_server = any(
        monitor["metadata"]["namespace"].startswith("openshift-")
        and "default" in dig(monitor, "spec", "namespaceSelector", "matchNames", default=[])
        and dig(monitor, "spec", "selector", "matchLabels", "component") == "apiserver"
        for monitor in monitors
    )
    return [components.BY_KEY["kubeAPIServer"].job] if has_api_server else []


@dataclass(frozen=True)
class GuestHops:
    estate: Estate
    now: Reader

    @property
    def _verifies(self) -> bool:
        return self.estate.context.run.operation == "verify"

    def of(self, plane: ControlPlane, state: Object) -> list[health.Hop]:
        return list(_until_broken(self._hops(plane, state)))

    def _hops(self, plane: ControlPlane, state: Object) -> Iterator[health.Hop]:
        namespace, entry = plane.namespace, state["planes"].get(plane.namespace)
        if forwards_natively(plane.hosted_cluster):
            problem = "HyperShift now forwards these metrics itself, so our pusher is idle" if entry else None
            yield health.check("forwarding", problem, detail="by HyperShift itself", state=health.WARNING)
            return
        guest = in_guest.reach(self.estate.facts, namespace)
        if isinstance(guest, str):
            if self._verifies:  # `install` has warned, and does not wait for one guest that it cannot change
                yield health.check("guest", guest, fixes.AFTER_THE_CAUSE)
        elif not guest or not (entry or plane.sources):
            yield health.check("guest", "its control plane is not up yet", fixes.WHEN_UP, state=health.WARNING)
        elif entry:
            yield from self._data_hops(namespace, guest, state)
        elif self._verifies:
            yield health.check("guest", "it has no pusher")

    def _data_hops(self, namespace: str, guest: Guest, state: Object) -> Iterator[health.Hop]:
        entry, interval = state["planes"][namespace], state["interval"]
        applier = Applier(guest.cluster, in_guest.ROLE, self.estate.context.run)
        stored = applier.record()
        audit = health.check("guest objects", "the guest has no record of ours")
        if stored.exists:
            audit = _renamed(
                "guest objects", applier.audit(stored, render.in_guest(**in_guest.record_state(state, namespace)))
            )
        if audit.state == health.BROKEN and not self._verifies:
            return  # the run has just failed to change this guest, and has warned of that
        yield audit
        yield _renamed("pusher", workloads.rollout(self.now.cluster, Ref(DEPLOYMENT, namespace, PUSHER)))
        if not guest.cluster.items(NODE, metadata_only=True):
            yield health.check("pushgateway", "the guest has no node", "Add a NodePool.", state=health.WARNING)
            return
        yield _renamed("pushgateway", workloads.rollout(guest.cluster, Ref(DEPLOYMENT, NAMESPACE, GATEWAY)))
        prometheus = Prometheus(guest.cluster)
        scraped = workloads.scraped(prometheus, NAMESPACE, GATEWAY)
        yield _renamed(f"guest {scraped.hop}", scraped)
        restart = fixes.restart(namespace, render.LABELS)
        jobs = "|".join(components.BY_KEY[key].job for key in COMPONENTS)  # side-cars' groups are their owners' care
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
        doubled = sorted(set(scraped_by(guest)) - set(entry["scraped_by_guest"]))
        if doubled:
            yield health.check(
                "overlap", f"the guest now scrapes {', '.join(doubled)} itself too", state=health.WARNING
            )

    def _running_jobs(self, namespace: str, state: Object) -> set[str]:
        """Those that the pusher should find a pod of."""
        entry, running = state["planes"][namespace], pods(self.now, [namespace])[namespace]
        sources = [Source.from_data(source) for source in state["sources"][entry["sources"]]]
        jobs = {components.for_monitor(one.monitor).job for one in sources if any(one.targets(running))}
        return jobs - set(entry["scraped_by_guest"])

    def _pushers_start(self, namespace: str) -> int:
        """What an earlier pod pushed says nothing about the present settings."""
        pushers = self.now.cluster.items(POD, namespace, "=".join(*render.LABELS.items()))
        created = (time.strptime(pod["metadata"]["creationTimestamp"], "%Y-%m-%dT%H:%M:%SZ") for pod in pushers)
        return max(map(calendar.timegm, created), default=0)


def _renamed(name: str, hop: health.Hop) -> health.Hop:
    return replace(hop, hop=name)


def _until_broken(hops: Iterator[health.Hop]) -> Iterator[health.Hop]:
    try:
        for hop in hops:
            yield hop
            if hop.state == health.BROKEN:
                return
    except (ClusterError, InputError) as error:
        yield health.check("guest", str(error), "Check the guest with `oc get clusteroperators`.")
