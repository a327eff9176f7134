"""Keeps each control plane's pod addresses and TLS material fresh in the namespace where Prometheus looks.

The role makes the objects, empty, and this program may only fill them. What is copied where comes from the
ConfigMaps in its own namespace alone, never from an object that a tenant could write.
"""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...._core.objects import Object
from ...._pod import serving
from ...._pod.kube import Api, ApiError
from ...scrape_sources import Pod, Target
from .. import copies
from .watches import Order, Watches

try:
    from prometheus_client import CollectorRegistry, generate_latest
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
except ImportError:  # the archive always holds it
    pass

_RETRY_SECONDS = 5
_SETTLE_SECONDS = 0.5  # a rollout's events come in bursts
_STUCK_SECONDS = 300
log = logging.getLogger(__name__)


@dataclass
class Plane:
    order: Order
    destination: str
    pods: Sequence[Pod] | None = None  # from which `targets` was worked out
    targets: frozenset[Target] = frozenset()
    announced: str = ""  # the version of our Secret that the monitor's label has
    in_sync: bool = False


class Mirror:
    """Nothing is written from a watch that has lost the API server: the last copy is the best there is."""

    def __init__(self, api: Api, config: Object) -> None:
        self._api, self._changed = api, threading.Event()
        self._writes = Counter(success=0, error=0)
        self._planes: dict[str, Plane] = {}
        self._progress = time.monotonic()
        self.watches = Watches(api, config["namespace"], self._changed.set)

    def is_alive(self) -> bool:
        return time.monotonic() - self._progress < _STUCK_SECONDS

    def run(self) -> None:
        while True:
            self._changed.wait(_RETRY_SECONDS)
            time.sleep(_SETTLE_SECONDS)
            self._changed.clear()
            self._progress = time.monotonic()
            # The layouts need not be fresh: the last ones that we saw are good enough to go on with.
            if self.watches.endpoints.healthy and self.watches.layouts.synced.is_set():
                self._sync()

    def _sync(self) -> None:
        """A plane is followed for as long as its Endpoints object exists, which goes with the plane's namespace."""
        orders, earlier = self.watches.orders(), self._planes
        self.watches.follow(file for order in orders.values() for file in order.files)
        self._planes = {
            name: earlier[name] if name in earlier and earlier[name].order == order else Plane(order, name)
            for name, order in orders.items()
            if self.watches.endpoints.get(name, copies.NAME) is not None
        }
        pods = self.watches.pods_by_namespace() if self.watches.pods.healthy else None
        has_addresses = {}  # first, because they are urgent, and polling for keys takes time
        for name, plane in self._planes.items():
            has_addresses[name] = pods is not None and self._sync_addresses(plane, pods.get(plane.order.namespace, []))
            self._progress = time.monotonic()
        for name, plane in self._planes.items():
            plane.in_sync = self._sync_tls(plane) and has_addresses[name]
            self._progress = time.monotonic()
        self.watches.polled.end_round()

    def _sync_addresses(self, plane: Plane, pods: Sequence[Pod]) -> bool:
        if pods != plane.pods:
            plane.targets = frozenset(target for source in plane.order.sources for target in source.targets(pods))
            plane.pods = pods
        if self.watches.endpoints.get(plane.destination, copies.NAME) == plane.targets:
            return True
        change = {"subsets": copies.subsets(plane.order.namespace, plane.targets)}
        return bool(self._patch(plane, "api/v1", "endpoints", change))

    def _sync_tls(self, plane: Plane) -> bool:
        status, copy = self.watches.polled.secret(plane.destination, copies.NAME)
        fresh = self.watches.originals(plane.order)
        if status != 200 or not copy or fresh is None:
            return False
        version, present = copy["version"], copy["data"]
        # While an original is missing its copy stays, or the operator would drop the whole plane's monitor.
        keys = {copies.key_of(file) for file in plane.order.files}
        wanted = {key: text for key, text in {**present, **fresh}.items() if key in keys}
        if wanted != present:
            written = self._patch(plane, "api/v1", "secrets", {"data": {**dict.fromkeys(present), **wanted}})
            if not written:
                return False
            self.watches.polled.wrote(written)
            version = written["metadata"]["resourceVersion"]
        if version != plane.announced:
            # prometheus-operator ignores this Secret, and from 0.85 a monitor's annotations too. A label wakes it.
            change = {"metadata": {"labels": {copies.TLS_VERSION: version}}}
            if not self._patch(plane, "apis/monitoring.coreos.com/v1", "servicemonitors", change):
                return False
            plane.announced = version
        return keys <= fresh.keys()

    def _patch(self, plane: Plane, api_root: str, resource: str, change: Object) -> Object | None:
        path = f"/{api_root}/namespaces/{plane.destination}/{resource}/{copies.NAME}"
        try:
            written = self._api.call("PATCH", path, change, content_type="application/merge-patch+json")
        except ApiError as error:
            # A refusal may quote what was sent.
            log.warning("Cannot write %s: %s", path, f"status {error.status}" if resource == "secrets" else error)
            self._writes["error"] += 1
            time.sleep(min(error.retry_after, _RETRY_SECONDS))
            return None
        log.info("Wrote %s", path)
        self._writes["success"] += 1
        return written

    def collect(self) -> Iterator[Metric]:
        connected = self.watches.endpoints.healthy
        yield GaugeMetricFamily("hypershift_mirror_api_up", "Whether the API server is being watched.", connected)
        in_sync = GaugeMetricFamily(
            "hypershift_mirror_in_sync", "Whether a plane's copies are fresh.", labels=["plane"]
        )
        targets = GaugeMetricFamily("hypershift_mirror_targets", "The addresses of a plane.", labels=["plane"])
        for plane in self._planes.values():
            in_sync.add_metric([plane.order.namespace], connected and plane.in_sync)
            targets.add_metric([plane.order.namespace], len(plane.targets))
        writes = CounterMetricFamily("hypershift_mirror_writes", "Writes to the API server.", labels=["result"])
        for result, count in self._writes.items():
            writes.add_metric([result], count)
        yield from (in_sync, targets, writes)


def main(config: Object) -> None:
    api = Api.in_cluster()
    program, registry = Mirror(api, config), CollectorRegistry()
    registry.register(program)
    endpoint = serving.Endpoint(
        lambda: generate_latest(registry),
        serving.gate(api),
        ready=program.watches.endpoints.synced.is_set,
        alive=program.is_alive,
    )
    threading.Thread(target=endpoint.serve_forever, daemon=True).start()
    program.run()
