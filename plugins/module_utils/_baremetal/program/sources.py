"""Watches hosts, their records, their Nodes and the daemons' reports, and joins them."""

from __future__ import annotations

import re
import sys
from datetime import datetime
from typing import Any, Callable, NamedTuple

from ..._core.objects import Object, annotations_of, dig, labels_of
from ..._pod.informer import Informer, Key
from ..._pod.kube import Api
from .. import names
from ..hardware import baseline, external_inspection, inventory, record, report
from ..hardware.external_inspection import Undo
from ..hardware.inventory import Reading


class Host(NamedTuple):
    """All that we keep of a BareMetalHost: nothing about its BMC."""

    uid: str
    status: Reading | None = None
    inspected: int = 0
    machine: Key | None = None
    boot_mac: str = ""
    is_settled: bool = False
    is_disabled: bool = False
    has_details: bool = False  # a record waits for the operator
    undo: Undo = Undo()


class Data(NamedTuple):
    reading: Reading
    created: int


class NodeFacts(NamedTuple):
    uid: str
    host: Key | None
    is_ready: bool
    addresses: tuple[str, ...]


class Report(NamedTuple):
    reading: Reading
    macs: tuple[str, ...]


class Server(NamedTuple):
    """A host with all that is known of it. A Node without a host is one too, called node/NAME."""

    namespace: str
    name: str
    host: Host
    node: str = ""
    data: Reading | None = None
    live: Reading | None = None
    inspected: int = 0
    node_addresses: tuple[str, ...] = ()


def _seconds(moment: Any) -> int:
    try:
        return int(datetime.fromisoformat(str(moment).replace("Z", "+00:00")).timestamp())
    except ValueError:
        return 0


def _record(hardware: Any) -> Reading | None:
    reading = record.read(hardware)
    return reading._replace(packed=sys.intern(reading.packed)) if reading else None  # the two copies share one text


def _host(item: Object) -> Host:
    consumer, namespace = dig(item, "spec", "consumerRef", default={}), item["metadata"]["namespace"]
    is_machine = consumer.get("kind") == "Machine"
    try:
        undo = Undo.of(item) or Undo()
    except ValueError:
        undo = Undo()  # the updater refuses such a host
    return Host(
        item["metadata"]["uid"],
        _record(dig(item, "status", "hardware")),
        _seconds(dig(item, "status", "operationHistory", "inspect", "end")),
        (consumer.get("namespace") or namespace, consumer.get("name", "")) if is_machine else None,
        inventory.identifier(dig(item, "spec", "bootMACAddress")).lower(),
        external_inspection.is_settled(item),
        external_inspection.is_disabled(item),
        external_inspection.DETAILS in annotations_of(item),
        undo._replace(status=None, data=None),
    )


def _data(item: Object) -> Data | None:
    reading = _record(dig(item, "spec", "hardware"))
    return Data(reading, _seconds(item["metadata"].get("creationTimestamp"))) if reading else None


def _node(item: Object) -> NodeFacts | None:
    if labels_of(item).get("kubernetes.io/os") != "linux":
        return None
    provider = re.match(r"baremetalhost:///([^/]+)/([^/]+)", dig(item, "spec", "providerID", default=""))
    conditions = dig(item, "status", "conditions", default=[])
    is_ready = any(one["type"] == "Ready" and one["status"] == "True" for one in conditions)
    listed = dig(item, "status", "addresses", default=[])
    addresses = inventory.addresses(one["address"] for one in listed if one["type"] == "InternalIP")
    return NodeFacts(item["metadata"]["uid"], (provider[1], provider[2]) if provider else None, is_ready, addresses)


def _report(item: Object) -> Report | None:
    reading = report.read(item)
    return Report(reading, tuple(nic.mac for nic in reading.unpack().nics or () if nic.mac)) if reading else None


class Sources:
    def __init__(self, api: Api, reports_namespace: str, on_change: Callable[[], None]) -> None:
        self._started: list[Informer[Any]] = []

        def watch(path: str, keep: Callable[[Object], Any], optional: bool = False) -> Informer[Any]:
            self._started.append(Informer(api, [path], keep, optional=optional, on_change=on_change).start())
            return self._started[-1]

        self._hosts: Informer[Host] = watch(f"/apis/{names.METAL3}/baremetalhosts", _host)
        self._data: Informer[Data] = watch(f"/apis/{names.METAL3}/hardwaredata", _data, optional=True)
        self._nodes: Informer[NodeFacts] = watch("/api/v1/nodes", _node)
        self._machines: Informer[str] = watch(
            "/apis/machine.openshift.io/v1beta1/machines",
            lambda item: dig(item, "status", "nodeRef", "name"),
            optional=True,
        )
        reports = f"/api/v1/namespaces/{reports_namespace}/configmaps"
        self._reports: Informer[Report] | None = watch(reports, _report) if reports_namespace else None

    @property
    def synced(self) -> bool:
        return all(informer.synced.is_set() for informer in self._started)

    @property
    def healthy(self) -> bool:
        return all(informer.healthy for informer in self._started)

    def nodes(self) -> dict[str, NodeFacts]:
        return {name: node for (_namespace, name), node in self._nodes.items().items()}

    def servers(self) -> dict[str, Server]:
        """By their key in the baseline."""
        hosts, data, machines, nodes = self._hosts.items(), self._data.items(), self._machines.items(), self.nodes()
        stored = self._reports.items() if self._reports else {}
        reports = {name: one for (_namespace, name), one in stored.items() if name in nodes}
        by_provider = {node.host: name for name, node in nodes.items() if node.host}
        links = {key: machines.get(host.machine or ("", "")) or by_provider.get(key, "") for key, host in hosts.items()}
        # Without the Machine API, nothing links the two but the port that the host boots from.
        linked = set(links.values())
        by_mac = {mac: name for name, one in reports.items() if name not in linked for mac in one.macs}
        servers = []
        for key, host in hosts.items():
            node, copy = links[key] or by_mac.get(host.boot_mac, ""), data.get(key)
            live = reports[node].reading if node in reports else None
            inspected = host.inspected or (copy.created if copy else 0)
            addresses = nodes[node].addresses if node in nodes else ()
            servers.append(Server(*key, host, node, copy.reading if copy else None, live, inspected, addresses))
        for name in reports.keys() - {server.node for server in servers}:
            servers.append(Server("", f"node/{name}", Host(nodes[name].uid), name, live=reports[name].reading))
        return {baseline.key_of(server.namespace, server.name): server for server in servers}
