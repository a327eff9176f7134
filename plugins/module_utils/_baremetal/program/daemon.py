"""metal3-daemon: reads its node's hardware, and keeps the node's report up to date."""

from __future__ import annotations

import json
import logging
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from ..._core.objects import MANAGER, Object, dig
from ..._pod import serving
from ..._pod.informer import Informer
from ..._pod.kube import Api
from .. import names
from ..hardware import inventory, report
from . import machine, netlink, network

with suppress(ImportError):  # always in the archive; Ansible's sanity tests import this file without it
    from prometheus_client import CollectorRegistry, Gauge, generate_latest

_INTERVAL = 10
_SETTLE = 2
_STUCK = 300
log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, api: Api, node: str, ignored: list[str], namespace: str) -> None:
        self._namespace, self._reports = namespace, f"/api/v1/namespaces/{namespace}/configmaps"
        self._api, self._name, self._ignored = api, node, ignored
        self._node: Object = {}
        self._stored: Informer[str] = Informer(
            api,
            [self._reports],
            lambda item: dig(item, "data", report.KEY),
            query={"fieldSelector": f"metadata.name={node}"},
        ).start()
        self.tried, self.succeeded = time.monotonic(), 0.0

    def run(self) -> None:
        self._stored.synced.wait(_INTERVAL)
        while True:
            try:
                if self._report():
                    self.succeeded = time.time()
            except OSError as error:
                log.warning("Cannot report the hardware: %s", error)
            self.tried = time.monotonic()
            time.sleep(_INTERVAL if self.succeeded else _SETTLE)

    def _report(self) -> bool:
        """Whether the cluster now holds what the node has. Writes only on a change."""
        if self._node and self._read() in self._stored.items().values():
            return self._stored.healthy
        self._node = self._api.call("GET", f"/api/v1/nodes/{self._name}")
        current = self._read()
        if current in self._stored.items().values():
            return True
        time.sleep(_SETTLE)  # an address on its way from a port to a bridge is on neither for a moment
        if self._read() != current:
            return False
        query = {"fieldManager": MANAGER, "force": "true"}
        item = report.config_map(self._namespace, self._node, current)
        self._api.call("PATCH", f"{self._reports}/{self._name}", item, query, "application/apply-patch+yaml")
        log.info("Reported %s", inventory.compact(json.loads(current)["hardware"]))
        return True

    def _read(self) -> str:
        listed = dig(self._node, "status", "addresses", default=[])
        own = inventory.addresses(entry["address"] for entry in listed if entry["type"] == "InternalIP")
        ports = network.Network(netlink.links(), network.lasting(netlink.addresses(), own, self._ignored))
        return report.text(machine.read(Path(names.HOST_SYSFS), Path(names.HOST_PROCFS), ports))


def main(config: Object) -> None:
    api, node = Api.in_cluster(), os.environ["NODE_NAME"]
    daemon = Daemon(api, node, config["ignored_addresses"], config["reports_namespace"])
    registry = CollectorRegistry()
    Gauge(
        "baremetal_hw_daemon_last_success_timestamp_seconds",
        "When the daemon last found its report in the cluster to be true.",
        ["node"],
        registry=registry,
    ).labels(node).set_function(lambda: daemon.succeeded)
    endpoint = serving.Endpoint(
        lambda: generate_latest(registry),
        serving.gate(api),
        ready=lambda: daemon.succeeded > 0,
        alive=lambda: time.monotonic() - daemon.tried < _STUCK,
        address=("", config["port"]),
    )
    threading.Thread(target=endpoint.serve_forever, daemon=True).start()
    daemon.run()
