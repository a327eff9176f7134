"""Recognises what only looks like a disk or a port: drives for media, further paths to a disk, and a BMC's link.

They come and go with an image, a cable or a reset. A record does not mark them, so names and addresses must tell.
"""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable

from .inventory import Disk, Inventory, Nic

_DRIVE_NAME = re.compile(r"/dev/((sr|scd|fd|zram|loop)\d+|cdrom\d*|dvd\d*)")
# Not a bare "CD" or "virtual disk": real SSDs and RAID volumes are called so.
_DRIVE_MODEL = re.compile(
    r"(cd|dvd|bd).?(rom|ram|rw)|\b(cd|v)?dvd|\bbd.re\b|blu.?ray|floppy|^dv-\d|\b(sata|ide).?cd"
    r"|virtual.?(cd|dvd|media|hdisk|fdd)|(kvm|cimc).?mapped|file.?(stor|cd).?gadget",
    re.I,
)
_DRIVE_VENDOR = re.compile(r"idrac|ami|aten|openbmc|necvmwar|hl-dt-st|tsstcorp|optiarc", re.I)
# A whole WWN of this type has 32 digits. All volumes of one RAID controller may share the first 16, and a serial.
_PART_OF_A_WWN = re.compile(r"0x6[0-9a-f]{0,30}")
_BMC_NAME = re.compile(r"(idrac|ilo|bmc).*")
_USB_NAME = re.compile(r"en(P\d+)?(p\d+s\d+(f\d+)?)?(u\d+)+(c\d+)?(i\d+)?|enx[0-9a-f]{12}|usb\d+")
_LOCAL_MAC = re.compile(r".[26ae]:.*")
# Link-local, and what HPE's iLO and Dell's iDRAC hand out.
_BMC_NETWORKS = tuple(map(ipaddress.ip_network, ("169.254.0.0/16", "16.1.15.0/30", "fde1:53ba:e9a0:de11::/64")))


def is_medium(disk: Disk, aliases: Iterable[str] = ()) -> bool:
    return bool(
        any(_DRIVE_NAME.fullmatch(name) for name in (disk.name, *aliases))
        or _DRIVE_MODEL.search(disk.model.replace("_", " "))
        or _DRIVE_VENDOR.fullmatch(disk.vendor)
    )


def is_bmc_link(nic: Nic) -> bool:
    """A real port can show any one of the signs, so it takes two. A PCI ID or a usable address rules it out."""
    if nic.model:
        return False
    if _BMC_NAME.fullmatch(nic.name):
        return True
    addresses = [ipaddress.ip_address(one) for one in nic.addresses]
    from_bmc = [one for one in addresses if any(one in network for network in _BMC_NETWORKS)]
    if any(not one.is_link_local and one not in from_bmc for one in addresses):
        return False
    signs = [_USB_NAME.fullmatch(nic.name), _LOCAL_MAC.fullmatch(nic.mac), from_bmc]
    return len([sign for sign in signs if sign]) >= 2


def without_further_paths(disks: Iterable[Disk]) -> tuple[Disk, ...]:
    """A disk on several paths is listed once for each, unless multipathd runs."""
    found: dict[object, Disk] = {}
    for number, disk in enumerate(sorted(disks)):
        is_identified = disk.wwn and not _PART_OF_A_WWN.fullmatch(disk.wwn)
        found.setdefault((disk.serial, disk.wwn, disk.size) if is_identified else number, disk)
    return tuple(found.values())


def parts_of(hardware: Inventory, is_live: bool) -> Inventory:
    """Without such devices. The daemon knows a BMC's link by its driver, so its ports need no guess."""
    if hardware.disks:
        hardware = hardware._replace(
            disks=without_further_paths(disk for disk in hardware.disks if not is_medium(disk))
        )
    if hardware.nics and not is_live:
        hardware = hardware._replace(nics=tuple(nic for nic in hardware.nics if not is_bmc_link(nic)))
    return hardware
