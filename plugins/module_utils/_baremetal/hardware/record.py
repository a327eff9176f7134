"""Reads and writes the operator's hardware record: a host's `status.hardware`, or a HardwareData's `spec.hardware`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ..._core.objects import Object, dig
from . import devices, inventory
from .inventory import Bios, Cpu, Disk, Inventory, Nic, Reading, System, identifier, number, text

_MIB = 1 << 20
# A record does not say which NICs are SR-IOV functions. systemd's names do, and so do the commonest PCI IDs.
_FUNCTION_NAME = re.compile(r"(en|ib)[ops]\d\w*v\d+")
_FUNCTION_MODEL = re.compile(
    r"0x8086 0x(10ca|10ed|1515|1520|154c|1565|15a8|1889|37cd)|0x15b3 0x(1004|101[468ace])|0x14e4 0x(16dc|180[67])"
)
_STACKED_NAME = re.compile(r"(bond|team|br|vlan|veth|ovs|ovn).*|.*\.\d+")


def read(hardware: Any) -> Reading | None:
    if not isinstance(hardware, dict) or not inventory.without_blanks(hardware):
        return None
    return Reading.of(parse(hardware), hardware)


def parse(hardware: Object) -> Inventory:
    def texts(path: str, *keys: str) -> list[str]:
        return [text(dig(hardware, *path.split("."), key)) for key in keys]

    vendor, product, serial = texts("systemVendor", "manufacturer", "productName", "serialNumber")
    model, arch = texts("cpu", "model", "arch")
    # An empty list is left out. A server can lose its last disk, but not be inspected without a NIC.
    has_nics = isinstance(hardware.get("nics"), list)
    has_disks = has_nics or isinstance(hardware.get("storage"), list)
    return Inventory(
        System(vendor, product, identifier(serial)),
        Bios(*texts("firmware.bios", "vendor", "version", "date")),
        Cpu(model, arch, number(dig(hardware, "cpu", "count"))),
        number(hardware.get("ramMebibytes")) * _MIB,
        _nics(_rows(hardware, "nics")) if has_nics else None,
        devices.without_further_paths(map(_disk, filter(_is_fixed, _rows(hardware, "storage")))) if has_disks else None,
    )


def _rows(parent: Object, key: str) -> list[Object]:
    rows = parent.get(key)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []


def _mac(row: Object) -> str:
    return identifier(row.get("mac")).lower().replace("-", ":")


def _nic(row: Object) -> Nic:
    vlans = {number(row.get("vlanId")), *(number(vlan.get("id")) for vlan in _rows(row, "vlans"))}
    return Nic(
        text(row.get("name")),
        _mac(row),
        identifier(row.get("model")),
        text(row.get("pciAddress")),
        number(row.get("speedGbps")),
        inventory.addresses([row.get("ip")]),
        tuple(sorted(vlans - {0})),
    )


def _joined(port: Nic, other: Nic) -> Nic:
    return port._replace(
        addresses=inventory.addresses([*port.addresses, *other.addresses]),
        vlans=tuple(sorted({*port.vlans, *other.vlans})),
    )


def _nics(rows: list[Object]) -> tuple[Nic, ...]:
    """One for each port. The record has a row for each address, and rows for bonds and VLANs."""
    merged: dict[tuple[str, str], Nic] = {}
    for nic in sorted(map(_nic, rows), reverse=True):  # the row with a model comes first
        if not _FUNCTION_NAME.fullmatch(nic.name) and not _FUNCTION_MODEL.fullmatch(nic.model.lower()):
            merged[nic.name, nic.mac] = _joined(merged.get((nic.name, nic.mac), nic), nic)
    modelled = {nic.mac for nic in merged.values() if nic.model and nic.mac}
    stacked = [
        nic for nic in merged.values() if not nic.model and (nic.mac in modelled or _STACKED_NAME.fullmatch(nic.name))
    ]
    ports = [nic for nic in merged.values() if nic not in stacked]
    for upper in stacked:
        if tag := re.fullmatch(r".*\.(\d{1,4})", upper.name):
            upper = upper._replace(vlans=(*upper.vlans, int(tag[1])))
        ports = [_joined(port, upper) if port.mac and port.mac == upper.mac else port for port in ports]
    return tuple(sorted(port for port in ports if not devices.is_bmc_link(port)))


def _is_fixed(row: Object) -> bool:
    aliases = row.get("alternateNames")
    return not devices.is_medium(_disk(row), map(text, aliases) if isinstance(aliases, list) else ())


def _disk(row: Object) -> Disk:
    return Disk(
        text(row.get("name")),
        identifier(row.get("serialNumber")),
        (identifier(row.get("wwnWithExtension")) or identifier(row.get("wwn"))).lower(),
        text(row.get("vendor")),
        text(row.get("model")),
        number(row.get("sizeBytes")),
        text(row.get("type")) or ("HDD" if row.get("rotational") else ""),
        text(row.get("hctl")),
    )


def _stable_names(earlier: Object, disk: Disk) -> Object:
    """Inspection names a disk by its path, which admins copy into root device hints. `sda` can be another disk."""
    same = [row for row in _rows(earlier, "storage") if disk.serial and row.get("serialNumber") == disk.serial]
    if len(same) != 1 or text(same[0].get("hctl")) != disk.hctl or "/by-" not in text(same[0].get("name")):
        return {}
    others = [name for name in same[0].get("alternateNames") or () if "/by-" in name]
    return {"name": same[0]["name"], "alternateNames": [disk.name, *others]}


def updated(earlier: Object, live: Inventory, node_addresses: Iterable[str] = ()) -> Object:
    """A record of the live hardware. What only inspection knows stays, such as the host name and the PXE port."""
    system, cpu = live.system, live.cpu
    known = {
        "systemVendor": {"manufacturer": system.vendor, "productName": system.product, "serialNumber": system.serial},
        "cpu": {"model": cpu.model, "arch": cpu.arch, "count": cpu.threads},
        "firmware": {"bios": {"vendor": live.bios.vendor, "version": live.bios.version, "date": live.bios.date}},
    }
    record = {**earlier, **{key: {**earlier.get(key, {}), **inventory.without_blanks(known[key])} for key in known}}
    record["ramMebibytes"] = live.memory // _MIB or earlier.get("ramMebibytes")
    ports = {_mac(row): row for row in _rows(earlier, "nics") if row.get("model")}
    # The schema, or later Ironic, refuses a MAC of another form, and with it the whole record.
    nics = [nic for nic in live.nics or () if re.fullmatch(r"[0-9a-f]{2}(:[0-9a-f]{2}){5}", nic.mac)]
    # The Machine takes its addresses from the record, and etcd's operator and certificate approval rely on them.
    recorded = inventory.addresses(text(row.get("ip")) for row in _rows(earlier, "nics"))
    if lost := set(node_addresses).intersection(recorded).difference(*(nic.addresses for nic in nics)):
        raise ValueError(f"no port has the Node's address {min(lost)}, which the record must keep")
    record["nics"] = [
        {
            **{key: value for key, value in ports.get(nic.mac, {}).items() if key in ("pxe", "lldp", "pciAddress")},
            "name": nic.name,
            "mac": nic.mac,
            "model": nic.model,
            "speedGbps": nic.speed_gbps,
            "ip": address,
            "vlans": [{"id": vlan} for vlan in nic.vlans],
        }
        for nic in nics
        for address in nic.addresses or ("",)
    ]
    record["storage"] = [
        {
            "name": disk.name,
            "serialNumber": disk.serial,
            "vendor": disk.vendor,
            "model": disk.model,
            "sizeBytes": disk.size,
            "type": disk.type,
            "rotational": disk.type == "HDD",
            "hctl": disk.hctl,
            "wwn": disk.wwn[:18] if disk.wwn.startswith("0x") else disk.wwn,
            "wwnWithExtension": disk.wwn,
            **_stable_names(earlier, disk),
        }
        for disk in live.disks or ()
    ]
    return dict(inventory.without_blanks(record))
