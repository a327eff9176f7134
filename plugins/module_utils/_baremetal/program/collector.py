"""The collector: compares every server's hardware with its baseline, and serves the result to Prometheus."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..._core.objects import Object
from ..._pod import serving
from ..._pod.kube import Api, ApiError
from ..hardware.history import History
from . import exposition, updater
from .exposition import Lines, Sample
from .sources import Server, Sources
from .store import BaselineStore

_IDLE = 5  # seconds between passes when nothing happens
_BATCH = 1  # and at least, when much does
_STUCK = 600
log = logging.getLogger(__name__)


class _Rendered(NamedTuple):
    server: Server
    history: str | None
    expires: float
    lines: Lines


class Collector:
    def __init__(self, api: Api, config: Object) -> None:
        self._duration, self._has_daemons = config["alert_duration"], config["daemon"]
        self._wake = threading.Event()
        self._sources = Sources(api, config["reports_namespace"] if self._has_daemons else "", self._wake.set)
        self._store = BaselineStore(api, config["namespace"], self._wake.set)
        self._updater = updater.Updater(api) if config["update_hosts"] else None
        self._rendered: dict[str, _Rendered] = {}
        self._parts: list[Lines] = []
        self.page = exposition.page([exposition.render([("collector_healthy", {}, 0)])])
        self.is_ready, self.passed = False, time.monotonic()

    def run(self) -> None:
        while True:
            self._wake.wait(_IDLE)
            self._wake.clear()
            # With half the hosts listed, the others would look deleted.
            if self._sources.synced:
                self._pass()
            self.passed = time.monotonic()
            time.sleep(_BATCH)

    def _pass(self) -> None:
        is_healthy = self._sources.healthy
        try:
            self._store.refresh()
        except ApiError as error:
            log.warning("Cannot read the baseline: %s", error)
            if not self.is_ready:
                return
            is_healthy = False
        servers, now = self._sources.servers(), int(time.time())
        self._rendered = {key: self._observe(key, server, now) for key, server in servers.items()}
        for shard in self._store.shards.values():
            for key in shard.hosts.keys() - servers.keys():
                del shard.hosts[key]
                shard.is_dirty = True
        parts = [exposition.render(self._own(servers, is_healthy)), *(one.lines for one in self._rendered.values())]
        if parts != self._parts:
            self._parts, self.page, self.is_ready = parts, exposition.page(parts), True
        self._store.save()
        if self._updater and is_healthy:
            # A record is overwritten only once the baseline has it.
            shards = {key: self._store.shard_of(key) for key in servers}
            saved = [key for key, shard in shards.items() if not shard.unreadable and not shard.is_dirty]
            self._updater.update({key: servers[key] for key in saved})

    def _observe(self, key: str, server: Server, now: int) -> _Rendered:
        shard = self._store.shard_of(key)
        stored, earlier = shard.hosts.get(key), self._rendered.get(key)
        is_compared = not shard.unreadable
        if earlier and earlier[:2] == (server, stored) and now < earlier.expires and bool(stored) == is_compared:
            return earlier
        history = History.resume(stored, server.host.uid)
        if is_compared:
            known = set(history.events)
            ours = (*server.host.undo.written, *(self._updater.ours(key) if self._updater else ()))
            history.observe_record(server.host.status, server.data, ours, now)
            history.observe_live(server.live, now)
            history.expire(now - self._duration)
            for event in set(history.events) - known:
                log.info("%s, by %s data: %s", key, event.source, event.change)
            if (text := history.text()) != stored:
                shard.hosts[key], shard.is_dirty = text, True
        samples = exposition.of_server(server, history.record(server.host.status, server.data), history.events)
        expires = min((event.time + self._duration for event in history.events), default=math.inf)
        return _Rendered(server, shard.hosts.get(key), expires, exposition.render(samples))

    def _own(self, servers: Mapping[str, Server], is_healthy: bool) -> Iterator[Sample]:
        yield "collector_healthy", {}, int(is_healthy)
        yield "hosts", {}, sum(bool(server.namespace) for server in servers.values())
        for name, shard in self._store.shards.items():
            if shard.unreadable:
                yield "baseline_unreadable", {"configmap": name, "reason": shard.unreadable}, 1
            if shard.is_refused:
                yield "baseline_unsaved", {"configmap": name}, 1
        for name, node in self._sources.nodes().items() if self._has_daemons else ():
            yield "daemon_expected", {"node": name}, int(node.is_ready)
        for server in servers.values() if self._updater else ():
            if updater.is_pending(server):
                yield "host_update_pending", exposition.identity(server), 1


def main(config: Object) -> None:
    api = Api.in_cluster()
    collector = Collector(api, config)
    endpoint = serving.Endpoint(
        lambda: collector.page,
        serving.gate(api),
        ready=lambda: collector.is_ready,
        alive=lambda: time.monotonic() - collector.passed < _STUCK,
    )
    threading.Thread(target=endpoint.serve_forever, daemon=True).start()
    collector.run()
