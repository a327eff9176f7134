"""One host's entry in the baseline: what each source last said, and the changes that are still announced."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import NamedTuple

from ..._core.objects import Object
from ..names import INSPECTION, LIVE
from . import devices, inventory
from .changes import MODIFIED, STORED, Change, compare, disk_text
from .inventory import Inventory, Reading

STATUS, DATA = "status", "data"  # the two copies of the operator's record
WRITTEN = "written"  # the history of the records that we wrote ourselves
MOST_CHANGES = 200


class Event(NamedTuple):
    source: str
    change: Change
    time: int


def _change(stored: Object) -> Change:
    return Change(**{name: str(value) for name, value in STORED.load(stored).items()})


def _is_false(change: Change, whole: Inventory, parts: Inventory) -> bool:
    """Whether it is only about devices that `parts` lacks. A real disk may have had a drive's name before."""
    if change.component == "nic":
        return any(nic.name == change.part for nic in {*(whole.nics or ())} - {*(parts.nics or ())})
    drives = [disk for disk in whole.disks or () if devices.is_medium(disk)] if change.component == "disk" else []
    if change.change == MODIFIED:
        return any(disk.name == change.part for disk in drives)
    return {change.old, change.new} <= {"none", *map(disk_text, drives)}


class History:
    def __init__(self, stored: Object) -> None:
        """Raises ValueError for a damaged entry."""
        try:
            self.uid = str(stored["uid"])
            self._seen: dict[str, str] = dict(stored["seen"])
            self._newest = str(stored["newest"])
            self._baselines: dict[str, Object] = dict(stored["baselines"])
            self.events = [Event(str(one["source"]), _change(one), int(one["time"])) for one in stored["changes"]]
        except (KeyError, TypeError) as error:
            raise ValueError(f"not a host's history: {error!r}") from None
        self._stored = stored

    @classmethod
    def resume(cls, text: str | None, uid: str) -> History:
        """A new object of the same name is another host."""
        history = cls(json.loads(text)) if text else None
        if history and history.uid == uid:
            history._migrate()
            return history
        return cls({"uid": uid, "seen": {}, "newest": DATA, "baselines": {}, "changes": []})

    def validate(self) -> None:
        for stored in self._baselines.values():
            inventory.load(stored)

    def text(self) -> str:
        """With any key that a later release has added."""
        changes = [{"source": one.source, "time": one.time, **STORED.dump(one.change)} for one in self.events]
        known = {"seen": self._seen, "newest": self._newest, "baselines": self._baselines, "changes": changes}
        return inventory.compact({**self._stored, **known})

    def observe_live(self, reading: Reading | None, now: int) -> None:
        if reading and self._is_news(LIVE, reading):
            self._advance(LIVE, [LIVE], reading, now)

    def observe_record(self, status: Reading | None, data: Reading | None, ours: Collection[str], now: int) -> None:
        """Of the two copies, the one that changed last counts. `ours` are the digests of our own writes."""
        news = {copy: one for copy, one in ((STATUS, status), (DATA, data)) if one and self._is_news(copy, one)}
        if not news:
            return
        foreign = [copy for copy, one in news.items() if one.digest not in ours]
        self._newest = (foreign or list(news))[-1]
        reading = news[self._newest]
        if not foreign:
            self._baselines[WRITTEN] = json.loads(reading.packed)
        # Someone may have edited our record, or the host was inspected anew: the closer history is this one's own.
        elif self._advance(INSPECTION, [INSPECTION, WRITTEN], reading, now) == INSPECTION:
            self._baselines.pop(WRITTEN, None)

    def record(self, status: Reading | None, data: Reading | None) -> Reading | None:
        return (status or data) if self._newest == STATUS else (data or status)

    def expire(self, before: int) -> None:
        self.events = [event for event in self.events if event.time > before]

    def _migrate(self) -> None:
        """Earlier releases stored devices that are no parts. They go, and so do the open changes about them."""
        for track, stored in self._baselines.items():
            whole = inventory.load(stored)
            if (parts := devices.parts_of(whole, track == LIVE)) != whole:
                self._baselines[track] = inventory.dump(parts)
                self.events = [
                    one for one in self.events if one.source != track or not _is_false(one.change, whole, parts)
                ]

    def _is_news(self, copy: str, reading: Reading) -> bool:
        earlier, self._seen[copy] = self._seen.get(copy), reading.digest
        return earlier != reading.digest

    def _advance(self, source: str, tracks: list[str], reading: Reading, now: int) -> str:
        if source not in self._baselines:
            self._baselines[source] = json.loads(reading.packed)
            return source
        results = {
            track: compare(inventory.load(self._baselines[track]), reading.unpack(), exact_addresses=source == LIVE)
            for track in tracks
            if track in self._baselines
        }
        closest = min(results, key=lambda track: len(results[track][0]))
        changes, baseline = results[closest]
        self._baselines[closest] = inventory.dump(baseline)
        earlier = [event for event in self.events if event.source != source or event.change not in changes]
        self.events = [*earlier, *(Event(source, change, now) for change in dict.fromkeys(changes))][-MOST_CHANGES:]
        return closest
