"""Pushes a control plane's metrics into its own guest: one group for each replica.

It finds the replicas in its namespace. As a side-car, it is told of a single source by its environment.
"""

from __future__ import annotations

import http.client
import json
import logging
import os
import threading
import time
import zlib
from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ...._core.objects import Object, dig
from ...._pod.informer import Informer
from ...._pod.kube import Api, ApiError
from ...scrape_sources import Pod, Source
from .. import names as guest_push
from .exposition import Filter
from .families import Page
from .gateway import Gateway, Group, RefusalError
from .source import scrape

_NATIVE_FORWARDER = "metrics-proxy"  # HyperShift runs it only while it forwards the same metrics itself
_WORKERS = 16
_ATTEMPTS = 6
log = logging.getLogger(__name__)


class Target(NamedTuple):
    url: str
    source: Object  # its entry in the configuration


def targets(pods: Collection[Pod], sources: list[Object]) -> dict[Group, Target]:
    if any(pod.labels.get("app") == _NATIVE_FORWARDER for pod in pods):
        return {}
    found = {}
    for entry in (entry for entry in sources if entry["push"]):
        source = Source.from_data(entry["source"])
        scheme, path = source.scrape.get("scheme", "http").lower(), source.scrape.get("path", "/metrics")
        for one in source.targets(pods):
            host = f"[{one.ip}]" if ":" in one.ip else one.ip
            found[Group(entry["job"], one.pod)] = Target(f"{scheme}://{host}:{one.port}{path}", entry)
    return found


class Pusher:
    def __init__(self, config: Object, credential: Path = Path(guest_push.CREDENTIAL_FOLDER)) -> None:
        self.interval: int = config["interval"]
        self._timeout = max(self.interval, 10)
        self._labels = config["labels"]
        self.gateway = Gateway(config["server"], credential, self._labels, self._timeout)
        self._pool = ThreadPoolExecutor(_WORKERS)
        self._running: dict[Group, Future[None]] = {}
        self.groups: set[Group] = set()  # all that the Pushgateway may hold
        self._ours: set[Group] = set()  # those with nothing in them from an earlier process
        self._clearing = threading.Lock()

    def round(self, wanted: Mapping[Group, Target]) -> None:
        """Start a push or a deletion for each group that has none under way, so that a slow one delays no other."""
        self._running = {group: work for group, work in self._running.items() if not work.done()}
        self.groups |= set(wanted)
        for group in self.groups.copy() - set(self._running):
            self._running[group] = self._pool.submit(self._tend, group, wanted.get(group))

    def _tend(self, group: Group, target: Target | None) -> None:
        try:
            if target:
                self.push(group, target)
            else:
                self.gateway.delete(group)
                self.groups.discard(group)
                self._ours.discard(group)
        except ApiError as error:
            log.warning("The guest did not take %s/%s: %s", *group, error)
        except Exception:  # the pool would swallow it
            log.exception("Cannot push %s/%s", *group)

    def push(self, group: Group, target: Target) -> None:
        keep = Filter(target.source.get("steps", []), {*group._fields, *self._labels})
        try:
            page = keep(scrape(target.url, target.source.get("tls", {}), self._timeout))
        except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
            log.warning("Cannot scrape %s/%s: %r", *group, error)
            self.gateway.replace(group, "up 0\n")  # its last values must not pass for current ones
            return
        self._deliver(group, page)
        self._ours.add(group)

    def _deliver(self, group: Group, page: Page) -> None:
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                self.gateway.replace(group, f"up 1\n{page.text()}")
                return
            except RefusalError as error:
                if attempt == 1:
                    self._delete_inherited()
                    continue
                names = page.give_way(error.answer)
                if not names or attempt == _ATTEMPTS:
                    raise
                log.warning("Pushing %s of %s/%s untyped or not at all: %s", ", ".join(names[:5]), *group, error)

    def _delete_inherited(self) -> None:
        """An earlier release's groups have no types, and each would keep all the others from gaining theirs."""
        with self._clearing:
            for group in self.groups.copy() - self._ours.copy():
                self.gateway.delete(group)
                self._ours.add(group)


class Ledger:
    """Lists our groups in a ConfigMap, so that after a restart we still delete those whose pod went meanwhile.

    The guest's credential cannot read the Pushgateway.
    """

    def __init__(self, api: Api, namespace: str) -> None:
        self._api, self._path = api, f"/api/v1/namespaces/{namespace}/configmaps/{guest_push.LEDGER}"
        self._stored: set[Group] | None = None

    def update(self, groups: set[Group]) -> None:
        """Store `groups`. The first time, add the earlier process' groups to them."""
        try:
            if self._stored is None:
                self._stored = _groups(dig(self._api.call("GET", self._path), "data", "groups-v1", default="[]"))
                groups |= self._stored
            current = groups.copy()
            if current != self._stored:
                change = {"data": {"groups-v1": json.dumps(sorted(current))}}
                self._api.call("PATCH", self._path, change, content_type="application/merge-patch+json")
                self._stored = current
        except ApiError as error:
            log.warning("Cannot keep the list of groups: %s", error)


def _groups(text: str) -> set[Group]:
    try:
        return {Group(str(job), str(instance)) for job, instance in json.loads(text)}
    except (TypeError, ValueError):
        return set()


def _rest(interval: int) -> None:
    Path(guest_push.HEARTBEAT).touch()
    time.sleep(interval - time.monotonic() % interval)


def _beside_control_plane(pusher: Pusher, config: Object) -> None:
    api, namespace = Api.in_cluster(), config["namespace"]
    pods = Informer(api, [f"/api/v1/namespaces/{namespace}/pods"], Pod.of).start()
    ledger = Ledger(api, namespace)
    while not pods.synced.wait(pusher.interval):
        Path(guest_push.HEARTBEAT).touch()
    while True:
        wanted = targets(pods.items().values(), config["sources"])
        pusher.groups |= set(wanted)
        if pods.healthy:
            ledger.update(pusher.groups)
        pusher.round(wanted)
        _rest(pusher.interval)


def _as_sidecar(pusher: Pusher, config: Object) -> None:
    group = Group(os.environ[guest_push.SIDECAR_JOB], os.environ["POD_NAME"])
    source: Object = next((source for source in config["sources"] if source["job"] == group.job), {})
    try:
        while True:
            try:
                pusher.push(group, Target(os.environ[guest_push.SIDECAR_URL], source))
            except ApiError as error:
                log.warning("The guest did not take %s/%s: %s", *group, error)
            _rest(pusher.interval)
    except SystemExit:  # the pod is going
        pusher.gateway.delete(group)
        raise


def main(config: Object) -> None:
    (_as_sidecar if guest_push.SIDECAR_URL in os.environ else _beside_control_plane)(Pusher(config), config)
