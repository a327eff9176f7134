"""The collector's series in Prometheus' text format.

A large fleet has some 100,000 of them and they rarely change, so each server's lines are rendered once and kept.
prometheus_client can only render all of them for every scrape.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..hardware import changes
from ..hardware.history import Event
from ..hardware.inventory import STORED, Bios, Inventory, Reading, System, digest
from ..names import INSPECTION, LIVE
from .sources import Server

Sample = tuple[str, Mapping[str, object], int]
Lines = dict[str, bytes]  # by family

_PREFIX = "baremetal_hw_"
_FAMILIES = {
    "host_info": "A host and its Node, whether or not its hardware is known.",
    "system_info": "The server's vendor, product and serial number.",
    "bios_info": "The BIOS' vendor, version and date.",
    "cpu_info": "The CPUs' model and architecture.",
    "cpu_count": "The number of logical CPUs.",
    "memory_bytes": "The installed memory.",
    "nic_info": "A physical port, with its addresses and VLANs.",
    "disk_size_bytes": "The size of a disk or RAID volume.",
    "observed_timestamp_seconds": "When the source last looked at the hardware.",
    "change_timestamp_seconds": "When a change was found that is neither accepted nor expired.",
    "host_update_pending": "1 while the host's record lacks the live hardware that it should hold.",
    "daemon_expected": "1 if the Node is ready, so that its daemon should report.",
    "baseline_unreadable": "A part of the baseline that cannot be read, and why.",
    "baseline_unsaved": "A part of the baseline whose last write failed.",
    "hosts": "The number of hosts. Absent until the collector has read them all.",
    "collector_healthy": "1 while the collector follows the API server.",
}
# Prometheus keeps the suffix _count for histograms and summaries, so promtool refuses it on a gauge.
_UNTYPED = ("cpu_count",)


def _escaped(value: object) -> str:
    return str(value).replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n")


def render(samples: Iterable[Sample]) -> Lines:
    families: dict[str, list[str]] = {}
    for family, labels, value in samples:
        pairs = ",".join(f'{name}="{_escaped(text)}"' for name, text in labels.items() if text)
        families.setdefault(family, []).append(f"{_PREFIX}{family}{f'{{{pairs}}}' if pairs else ''} {value}\n")
    return {family: "".join(lines).encode(errors="replace") for family, lines in families.items()}


def page(parts: Sequence[Lines]) -> bytes:
    chunks = []
    for family, meaning in _FAMILIES.items():
        if lines := [part[family] for part in parts if family in part]:
            kind = "untyped" if family in _UNTYPED else "gauge"
            chunks += [f"# HELP {_PREFIX}{family} {meaning}\n# TYPE {_PREFIX}{family} {kind}\n".encode(), *lines]
    return b"".join(chunks)


def identity(server: Server) -> dict[str, object]:
    return {"host": server.name, "host_namespace": server.namespace, "node": server.node}


def of_server(server: Server, record: Reading | None, events: Iterable[Event]) -> Iterator[Sample]:
    host = identity(server)
    yield "host_info", host, 1
    for source, reading in ((INSPECTION, record), (LIVE, server.live)):
        for family, labels, value in _of_hardware(reading.unpack()) if reading else ():
            yield family, {**host, "source": source, **labels}, value
    if record and server.inspected:
        yield "observed_timestamp_seconds", {**host, "source": INSPECTION}, server.inspected
    for event in events:
        change = {"source": event.source, **changes.STORED.dump(event.change)}
        # The ID leaves the cluster. Without the host's UID in it, trying all addresses would reveal them.
        yield "change_timestamp_seconds", {**host, **change, "change_id": digest([server.host.uid, change])}, event.time


def _unique(names: Iterable[str]) -> Iterator[str]:
    """Parts that nothing tells apart are each counted."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}#{seen[name]}"


def _of_hardware(hardware: Inventory) -> Iterator[Sample]:
    yield "system_info", STORED[System].dump(hardware.system), 1
    if any(hardware.bios):
        yield "bios_info", STORED[Bios].dump(hardware.bios), 1
    if hardware.cpu.model or hardware.cpu.arch:
        yield "cpu_info", {"model": hardware.cpu.model, "arch": hardware.cpu.arch}, 1
    if hardware.cpu.threads:
        yield "cpu_count", {}, hardware.cpu.threads
    if hardware.memory:
        yield "memory_bytes", {}, hardware.memory
    nics, disks = hardware.nics or (), hardware.disks or ()
    for name, nic in zip(_unique(nic.name for nic in nics), nics):
        lists = {"addresses": ",".join(nic.addresses), "vlans": ",".join(map(str, nic.vlans))}
        yield "nic_info", {"nic": name, "mac": nic.mac, "model": nic.model, "speed_gbps": nic.speed_gbps, **lists}, 1
    for name, disk in zip(_unique(disk.name for disk in disks), disks):
        labels = {key: getattr(disk, key) for key in ("serial", "wwn", "vendor", "model", "type")}
        yield "disk_size_bytes", {"disk": name, **labels}, disk.size
