"""Finds the stored changes that are only about a drive for media or a BMC's link. Release 0.1.0 announced those."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import devices, inventory
from .changes import MODIFIED, Change, disk_text, nic_text
from .inventory import Disk, Inventory, Nic

_NEXT_FIELD = re.compile(r", (?=(?:MAC|model|serial|WWN|size|address|VLAN) )")


def _fields(text: str) -> dict[str, str]:
    return {name: value for name, _space, value in (field.partition(" ") for field in _NEXT_FIELD.split(text))}


def among(changes: Sequence[Change], baseline: Inventory, is_live: bool) -> list[Change]:
    """A change keeps less of a device than the baseline does, so one that is still there is looked up."""
    media = [disk for disk in baseline.disks or () if devices.is_medium(disk)]
    links = [nic for nic in baseline.nics or () if not is_live and devices.is_bmc_link(nic)]
    known = {*map(disk_text, media), *map(nic_text, links)}
    places = {("disk", disk.name) for disk in media} | {("nic", nic.name) for nic in links}

    def is_device(change: Change, text: str) -> bool:
        if text == "none" or text in known:
            return True
        fields = _fields(text)
        if change.component == "disk":
            return devices.is_medium(Disk(change.part, model=fields.get("model", "")))
        addresses = inventory.addresses(fields.get("address", "").split())
        nic = Nic(change.part, fields.get("MAC", ""), fields.get("model", ""), addresses=addresses)
        is_predecessor = ("nic", nic.name) in places and not nic.model and not addresses
        return not is_live and (is_predecessor or devices.is_bmc_link(nic))

    of_parts = [change for change in changes if change.component in ("disk", "nic")]
    found = [one for one in of_parts if one.change != MODIFIED and is_device(one, one.old) and is_device(one, one.new)]
    # A modification names only the place.
    places |= {(one.component, one.part) for one in found}
    return found + [one for one in of_parts if one.change == MODIFIED and (one.component, one.part) in places]
