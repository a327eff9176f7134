"""Reads a running server's hardware from sysfs and procfs."""

from __future__ import annotations

import os
import re
import struct
from pathlib import Path

from ..hardware import devices
from ..hardware.inventory import Bios, Cpu, Disk, Inventory, Nic, System, identifier, text
from .network import Network

_SECTOR = 512  # sysfs counts in these, whatever the disk's own
_SMALLEST_MODULE = 128  # MiB; some firmware lists its flash chip too
_PCI_ADDRESS = re.compile(r"[0-9a-f]{4,}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]")
_REPRESENTOR = re.compile(r"(c\d+)?pf\d+(vf|sf)\d+")
_USB = re.compile(r"/usb\d+/")
_NETWORK_STORAGE = re.compile(r"/(session\d+|rport-[^/]+|tcm_loop[^/]*|rbd)/")  # iSCSI, Fibre Channel, LIO, Ceph
_BMC_LINK_DRIVERS = ("cdc_ether", "cdc_eem", "cdc_ncm", "rndis_host")


def _bytes(path: Path) -> bytes:
    """Many attributes are absent, or refuse to be read while a link is down."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _text(path: Path) -> str:
    return text(_bytes(path).decode(errors="replace"))


def _number(path: Path) -> int:
    value = _text(path)
    return int(value) if value.isdecimal() else 0


def read(sysfs: Path, procfs: Path, network: Network) -> Inventory:
    """Raises OSError rather than report a server without parts."""
    dmi = sysfs / "class/dmi/id"
    nics = (_nic(folder, network) for folder in (sysfs / "class/net").iterdir())
    disks = (_disk(folder) for folder in (sysfs / "block").iterdir())
    return Inventory(
        System(_text(dmi / "sys_vendor"), _text(dmi / "product_name"), identifier(_text(dmi / "product_serial"))),
        Bios(*(_text(dmi / f"bios_{name}") for name in Bios._fields)),
        _cpu((procfs / "cpuinfo").read_text(errors="replace")),
        _installed_memory(sysfs) or _usable_memory(procfs),
        tuple(sorted(filter(None, nics))),
        tuple(sorted(disk for disk in disks if disk and not devices.is_medium(disk))),
        _lent_cards(sysfs),
    )


def _cpu(cpuinfo: str) -> Cpu:
    model = re.search(r"^(?:model name|cpu)\s*:(.*)$", cpuinfo, re.M)
    return Cpu(text(model and model[1]), os.uname().machine, len(re.findall(r"^processor\b", cpuinfo, re.M)))


def _installed_memory(sysfs: Path) -> int:
    """The sum of SMBIOS' memory devices (type 17), which no kernel update moves."""
    total = 0
    for entry in sysfs.glob("firmware/dmi/entries/17-*/raw"):
        raw = _bytes(entry).ljust(0x20, b"\0")
        (size,) = struct.unpack_from("<H", raw, 0x0C)
        if size == 0x7FFF:  # from 32 GiB, the size is in the extended field
            total += struct.unpack_from("<I", raw, 0x1C)[0] << 20
        elif _SMALLEST_MODULE <= size < 0x7FFF:  # beyond are "unknown" and sizes in KiB
            total += size << 20
    return total


def _usable_memory(procfs: Path) -> int:
    total = re.search(r"^MemTotal:\s*(\d+) kB", (procfs / "meminfo").read_text(), re.M)
    return int(total[1]) << 10 if total else 0


def _nic(folder: Path, network: Network) -> Nic | None:
    device, link = folder / "device", network.links.get(folder.name)
    if link is None or not device.exists() or (device / "physfn").is_symlink():
        return None
    if _REPRESENTOR.fullmatch(_text(folder / "phys_port_name")) or (device / "sfnum").exists():
        return None
    if (device / "driver").resolve().name in _BMC_LINK_DRIVERS:
        return None
    # A bond gives all its ports one MAC.
    mac = link.permanent_mac or _text(folder / "bonding_slave/perm_hwaddr") or link.mac
    slots = _PCI_ADDRESS.findall(str(device.resolve()))
    return Nic(
        text(link.name),
        identifier(mac),
        text(f"{_text(device / 'vendor')} {_text(device / 'device')}"),
        slots[-1] if slots else "",
        _number(folder / "speed") // 1000,
        network.addresses_of(link),
        network.vlans_of(link),
    )


def _lent_cards(sysfs: Path) -> tuple[str, ...]:
    """Network cards that are on the bus, but have no interface in the host's network namespace."""
    cards = [
        device
        for device in sysfs.glob("bus/pci/devices/*")
        if _text(device / "class").startswith("0x02") and not (device / "physfn").is_symlink()
    ]
    return tuple(sorted(card.name for card in cards if not [*card.glob("net/*"), *card.glob("virtio*/net/*")]))


def _is_local(folder: Path) -> bool:
    device, path = folder / "device", str(folder.resolve())
    if not device.exists() or _number(folder / "hidden") or _NETWORK_STORAGE.search(str(device.resolve()) + "/"):
        return False
    if _USB.search(path) and _number(folder / "removable"):
        return False  # also a BMC's virtual media
    if folder.name.startswith("nvme"):
        # With native multipath, the device is a subsystem that links to its controllers.
        return "pcie" in map(_text, [device / "transport", *device.glob("nvme*/transport")])
    return True


def _disk(folder: Path) -> Disk | None:
    device, size = folder / "device", _number(folder / "size") * _SECTOR
    if not size or not _is_local(folder):
        return None
    serial_page = _bytes(device / "vpd_pg80")[4:].decode(errors="replace")
    scheme, _dot, wwn = (_text(folder / "wwid") or _text(device / "wwid")).lower().partition(".")
    address = device.resolve().name
    return Disk(
        f"/dev/{folder.name}",
        identifier(_text(device / "serial") or _text(folder / "serial") or serial_page),
        # Other schemes are made up from the model and the serial number.
        {"naa": f"0x{wwn}", "eui": f"eui.{wwn}"}.get(scheme, "") if identifier(wwn) else "",
        _text(device / "vendor"),
        _text(device / "model"),
        size,
        "NVME" if folder.name.startswith("nvme") else "HDD" if _number(folder / "queue/rotational") else "SSD",
        address if re.fullmatch(r"\d+(:\d+){3}", address) else "",
    )
