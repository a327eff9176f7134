"""Keeps each control plane's pod addresses and TLS material fresh in the namespace where Prometheus looks.

The role makes the objects, empty, and this program may only fill them. What is copied where comes from its
configuration alone, never from an object that a tenant could write.
"""

from __future__ import annotations

import base64
import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Callable, TypeVar

from ...._core.objects import Object, dig
from ...._pod import serving
from ...._pod.informer import Informer
from ...._pod.kube import Api, ApiError
from ...scrape_sources import Pod, Source, Target, TlsFile
from .. import copies

try:
    from prometheus_client import CollectorRegistry, generate_latest
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
except ImportError:  # the archive always holds it
    pass

T = TypeVar("T")

_RETRY_SECONDS = 5
_SETTLE_SECONDS = 0.5  # a rollout's events come in bursts
_STUCK_SECONDS = 300
log = logging.getLogger(__name__)


def _copies(files: Sequence[TlsFile], item: Object) -> dict[str, str]:
    """The wanted keys of one Secret or ConfigMap, as they stand in our Secret."""
    data = item.get("data") or {}
    return {
        copies.key_of(file): data[file.key]
        if file.kind == "Secret"
        else base64.b64encode(data[file.key].encode()).decode()
        for file in files
        if file.key in data
    }


class PlaneMirror:
    """Nothing is written from a watch that has lost the API server: the last copy is the best there is."""

    def __init__(self, owner: Mirror, namespace: str, destination: str, sources: Sequence[Source]) -> None:
        self.namespace, self._destination, self._sources, self._owner = namespace, destination, sources, owner
        self.targets: frozenset[Target] = frozenset()
        self.in_sync = False
        self._seen: object = None
        self._announced = ""
        self._files = copies.tls_files(sources)
        self._watches: list[Informer[Any]] = []
        self._pods = self._follow(namespace, "Pod", "", Pod.of)
        self._copy = self._follow(
            destination,
            "Secret",
            copies.NAME,
            lambda item: (item["metadata"]["resourceVersion"], item.get("data") or {}),
        )
        self._originals = [
            self._follow(
                namespace, kind, name, partial(_copies, [one for one in self._files if one[:2] == (kind, name)])
            )
            for kind, name in sorted({file[:2] for file in self._files})
        ]

    def _follow(self, namespace: str, kind: str, name: str, keep: Callable[[Object], T | None]) -> Informer[T]:
        path = f"/api/v1/namespaces/{namespace}/{kind.lower()}s"
        query = {"fieldSelector": f"metadata.name={name}"} if name else {}  # RBAC allows a Secret only by its name
        watch = Informer(self._owner.api, [path], keep, query=query, on_change=self._owner.changed.set)
        watch.start()
        self._watches.append(watch)
        return watch

    def stop(self) -> None:
        for watch in self._watches:
            watch.stop()

    def sync(self, mirrored: frozenset[Target]) -> None:
        self.in_sync = all([self._sync_addresses(mirrored), self._sync_tls()])

    def _sync_addresses(self, mirrored: frozenset[Target]) -> bool:
        if not self._pods.healthy:
            return False
        if (pods := self._pods.items()) != self._seen:
            self.targets = frozenset(target for source in self._sources for target in source.targets(pods.values()))
            self._seen = pods
        if mirrored == self.targets:
            return True
        return self._patch("api/v1", "endpoints", {"subsets": copies.subsets(self.namespace, self.targets)})

    def _sync_tls(self) -> bool:
        copy = self._copy.items().get((self._destination, copies.NAME))
        if not copy or not self._copy.healthy or not all(watch.healthy for watch in self._originals):
            return False
        version, present = copy
        fresh = {
            key: text for watch in self._originals for data in watch.items().values() for key, text in data.items()
        }
        # While an original is missing its copy stays, or the operator would drop the whole plane's monitor.
        keys = [copies.key_of(file) for file in self._files]
        wanted = {key: text for key, text in {**present, **fresh}.items() if key in keys}
        if wanted != present:
            return self._patch("api/v1", "secrets", {"data": {**dict.fromkeys(present), **wanted}})
        if version != self._announced:
            # prometheus-operator ignores this Secret, and from 0.85 a monitor's annotations too. A label wakes it.
            change = {"metadata": {"labels": {copies.TLS_VERSION: version}}}
            if not self._patch("apis/monitoring.coreos.com/v1", "servicemonitors", change):
                return False
            self._announced = version
        return len(fresh) == len(keys)

    def _patch(self, api_root: str, resource: str, change: Object) -> bool:
        path = f"/{api_root}/namespaces/{self._destination}/{resource}/{copies.NAME}"
        try:
            self._owner.api.call("PATCH", path, change, content_type="application/merge-patch+json")
        except ApiError as error:
            # A refusal may quote what was sent.
            log.warning("Cannot write %s: %s", path, f"status {error.status}" if resource == "secrets" else error)
            self._owner.writes["error"] += 1
            time.sleep(min(error.retry_after, _RETRY_SECONDS))
            return False
        log.info("Wrote %s", path)
        self._owner.writes["success"] += 1
        return True


class Mirror:
    """Follows a plane for as long as its Endpoints object exists, which goes with the plane's namespace."""

    def __init__(self, api: Api, config: Object) -> None:
        self.api, self._config = api, config
        self.changed = threading.Event()
        self.writes = Counter(success=0, error=0)
        self._planes: dict[str, PlaneMirror] = {}
        self._progress = time.monotonic()
        self.endpoints: Informer[frozenset[Target]] = Informer(
            api,
            ["/api/v1/endpoints"],
            copies.targets_in,
            query={"labelSelector": copies.LABEL, "fieldSelector": f"metadata.name={copies.NAME}"},
            on_change=self.changed.set,
        ).start()

    def is_alive(self) -> bool:
        return time.monotonic() - self._progress < _STUCK_SECONDS

    def run(self) -> None:
        while True:
            self.changed.wait(_RETRY_SECONDS)
            time.sleep(_SETTLE_SECONDS)
            self.changed.clear()
            self._progress = time.monotonic()
            if self.endpoints.healthy:
                self._sync()

    def _sync(self) -> None:
        mirrored = {namespace: targets for (namespace, _name), targets in self.endpoints.items().items()}
        for destination in self._planes.keys() - mirrored.keys():
            self._planes.pop(destination).stop()
        for destination, targets in mirrored.items():
            if plane := dig(self._config, "planes", destination):
                if destination not in self._planes:
                    sources = [Source.from_data(fields) for fields in self._config["layouts"][plane["layout"]]]
                    self._planes[destination] = PlaneMirror(self, plane["namespace"], destination, sources)
                self._planes[destination].sync(targets)
                self._progress = time.monotonic()

    def collect(self) -> Iterator[Metric]:
        connected = self.endpoints.healthy
        yield GaugeMetricFamily("hypershift_mirror_api_up", "Whether the API server is being watched.", connected)
        in_sync = GaugeMetricFamily(
            "hypershift_mirror_in_sync", "Whether a plane's copies are fresh.", labels=["plane"]
        )
        targets = GaugeMetricFamily("hypershift_mirror_targets", "The addresses of a plane.", labels=["plane"])
        for plane in self._planes.copy().values():
            in_sync.add_metric([plane.namespace], connected and plane.in_sync)
            targets.add_metric([plane.namespace], len(plane.targets))
        writes = CounterMetricFamily("hypershift_mirror_writes", "Writes to the API server.", labels=["result"])
        for result, count in self.writes.items():
            writes.add_metric([result], count)
        yield from (in_sync, targets, writes)


def main(config: Object) -> None:
    api = Api.in_cluster()
    program, registry = Mirror(api, config), CollectorRegistry()
    registry.register(program)
    endpoint = serving.Endpoint(
        lambda: generate_latest(registry),
        serving.client_ca(api),
        ready=program.endpoints.synced.is_set,
        alive=program.is_alive,
    )
    threading.Thread(target=endpoint.serve_forever, daemon=True).start()
    program.run()
