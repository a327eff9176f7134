"""Tells a real change of hardware from the noise between two readings of one source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Callable, NamedTuple

from ..._core.stored import Keys
from .inventory import Disk, Inventory, Nic, Part, routable

ADDED, REMOVED, REPLACED, MODIFIED = "added", "removed", "replaced", "modified"
_GIB = 1 << 30


class Change(NamedTuple):
    component: str
    change: str
    part: str
    old: str
    new: str


STORED = Keys(component="component", change="change", part="part", old="old", new="new")


def compare(old: Inventory, new: Inventory, exact_addresses: bool) -> tuple[list[Change], Inventory]:
    """The changes, and the next baseline: `new`, with what it does not know filled in from `old`.

    Without `exact_addresses`, a port that has none is taken to have missed its DHCP lease during inspection.
    """
    system, bios, cpu = _filled(old.system, new.system), _filled(old.bios, new.bios), _filled(old.cpu, new.cpu)
    if _differs(old.system.serial, new.system.serial):
        system = new.system
    changes = [
        *_fixed_part("system", old.system, system, "serial"),
        *_fixed_part("bios", old.bios, bios),
        *_fixed_part("cpu", old.cpu, cpu, "model"),
    ]
    memory = old.memory or new.memory  # drift does not move the baseline, so it cannot add up unseen
    if _memory_differs(old.memory, new.memory):
        changes.append(Change("memory", MODIFIED, "memory", _size(old.memory), _size(new.memory)))
        memory = new.memory
    nics, disks = (new.nics if old.nics is None else old.nics), (new.disks if old.disks is None else old.disks)
    if old.nics is not None and new.nics is not None:
        nics = _compare_nics(old.nics, new.nics, new.lent, exact_addresses, changes)
    if old.disks is not None and new.disks is not None:
        disks = _compare_disks(old.disks, new.disks, changes)
    return changes, Inventory(system, bios, cpu, memory, nics, disks)


def _plain(value: object) -> str:
    """Tools disagree on case, spaces and underscores."""
    return re.sub(r"[\s_]", "", str(value)).lower()


def _differs(old: object, new: object) -> bool:
    return bool(old and new) and old != new and _plain(old) != _plain(new)


def _same(old: object, new: object) -> bool:
    return bool(old and new) and not _differs(old, new)


def _filled(old: Part, new: Part) -> Part:
    return type(new)._make(now or before for before, now in zip(old, new))


def _fixed_part(component: str, old: Part, new: Part, identity: str = "") -> Iterator[Change]:
    fields = [name for name, before, now in zip(old._fields, old, new) if _differs(before, now)]
    if fields:
        before, now = (", ".join(f"{name} {getattr(part, name)}" for name in fields) for part in (old, new))
        yield Change(component, REPLACED if identity in fields else MODIFIED, component, before, now)


def _size(size: int) -> str:
    return f"{round(size / _GIB, 2):g} GiB"


def _memory_differs(old: int, new: int) -> bool:
    if not old or not new:
        return False
    # Whole GiB are installed memory, where one module of 96 counts. Anything else is what a kernel left usable.
    if old % _GIB == new % _GIB == 0:
        return abs(new - old) > old / 100
    return abs(new - old) > max(old / 20, min(old / 4, _GIB / 2))


def _pair(old: list[Part], new: list[Part], *tests: Callable[[Part, Part], bool]) -> list[tuple[Part, Part]]:
    """Take the parts that belong together out of both lists, by the surest test first."""
    pairs = []
    for test in tests:
        for before in list(old):
            now = next((candidate for candidate in new if test(before, candidate)), None)
            if now is not None:
                old.remove(before)
                new.remove(now)
                pairs.append((before, now))
    return pairs


def _words(**values: object) -> str:
    return ", ".join(f"{name} {value}" for name, value in values.items() if value)


def _settings(nic: Nic) -> dict[str, str]:
    return {"address": " ".join(routable(nic.addresses)), "VLAN": " ".join(map(str, nic.vlans))}


def nic_text(nic: Nic) -> str:
    return _words(MAC=nic.mac, model=nic.model, **_settings(nic)) or nic.name


def _compare_nics(
    old: Sequence[Nic], new: Sequence[Nic], lent: Sequence[str], exact_addresses: bool, changes: list[Change]
) -> tuple[Nic, ...]:
    gone, came, kept = list(old), list(new), []
    for before, now in _pair(
        gone,
        came,
        lambda a, b: a.mac == b.mac and a.name == b.name,
        lambda a, b: _same(a.mac, b.mac),
        lambda a, b: _same(a.name, b.name) and not _differs(a.mac, b.mac),
    ):
        if not exact_addresses and not routable(now.addresses):
            now = now._replace(addresses=before.addresses)
        elif not exact_addresses and not routable(before.addresses):
            before = before._replace(addresses=now.addresses)
        was, has = _settings(before), _settings(now)
        if _differs(before.model, now.model):
            was["model"], has["model"] = before.model, now.model
        if fields := [name for name in was if was[name] != has[name]]:
            texts = (", ".join(f"{name} {values[name] or 'none'}" for name in fields) for values in (was, has))
            changes.append(Change("nic", MODIFIED, now.name or now.mac, *texts))
        kept.append(_filled(before, now)._replace(addresses=now.addresses, vlans=now.vlans))
    for before, now in _pair(gone, came, lambda a, b: _same(a.pci, b.pci), lambda a, b: _same(a.name, b.name)):
        changes.append(Change("nic", REPLACED, now.name or now.mac, nic_text(before), nic_text(now)))
        kept.append(now)
    kept += [nic for nic in gone if nic.pci in lent]
    changes += [
        Change("nic", REMOVED, nic.name or nic.mac, nic_text(nic), "none") for nic in gone if nic.pci not in lent
    ]
    changes += [Change("nic", ADDED, nic.name or nic.mac, "none", nic_text(nic)) for nic in came]
    return tuple(sorted(kept + came))


def disk_text(disk: Disk) -> str:
    return _words(model=disk.model, serial=disk.serial, WWN=disk.wwn, size=disk.size and _size(disk.size)) or disk.name


def _may_be_one(a: Disk, b: Disk) -> bool:
    # One reading may have the WWN with its extension, and the other without.
    return not _differs(a.serial, b.serial) and (a.wwn.startswith(b.wwn) or b.wwn.startswith(a.wwn))


def _are_one(a: Disk, b: Disk) -> bool:
    return _may_be_one(a, b) and bool((a.serial and b.serial) or (a.wwn and b.wwn))


def _look_alike(a: Disk, b: Disk) -> bool:
    return not _differs(a.size, b.size) and not _differs(a.model, b.model)


def _share_a_slot(a: Disk, b: Disk) -> bool:
    return _same(a.hctl, b.hctl) or _same(a.name, b.name)


def _compare_disks(old: Sequence[Disk], new: Sequence[Disk], changes: list[Change]) -> tuple[Disk, ...]:
    gone, came, kept = list(old), list(new), []
    for before, now in _pair(
        gone,
        came,
        lambda a, b: a == b,
        lambda a, b: _are_one(a, b) and (a.serial, a.wwn, a.size) == (b.serial, b.wwn, b.size),
        lambda a, b: _are_one(a, b) and a.size == b.size,  # RAID volumes may differ in nothing else
        _are_one,
        lambda a, b: (a.serial, a.wwn) == (b.serial, b.wwn) and _look_alike(a, b),
        lambda a, b: _may_be_one(a, b) and _look_alike(a, b),
        lambda a, b: _may_be_one(a, b) and _share_a_slot(a, b) and not _differs(a.model, b.model),
    ):
        if _differs(before.size, now.size):
            sizes = (f"size {disk.size} bytes" for disk in (before, now))
            changes.append(Change("disk", MODIFIED, now.name, *sizes))
        kept.append(_filled(before, now))
    for before, now in _pair(gone, came, _share_a_slot, _look_alike, lambda a, b: len(gone) == len(came) == 1):
        changes.append(Change("disk", REPLACED, now.name, disk_text(before), disk_text(now)))
        kept.append(now)
    changes += [Change("disk", REMOVED, disk.name, disk_text(disk), "none") for disk in gone]
    changes += [Change("disk", ADDED, disk.name, "none", disk_text(disk)) for disk in came]
    return tuple(sorted(kept + came))
