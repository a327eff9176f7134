"""Compares what the pods printed with what the receivers have, and both with the counts in the status file."""

from support.simulation.lines import MAY_BE_SET_ASIDE, numbers_in

FATES = ("delivered", "waiting", "dropped", "rejected", "lost")


def _some(lines):
    return f"{len(lines)} lines, such as {', '.join(f'{line.kind} {line.number}' for line in lines[:4])}"


def broken_sums(status):
    for kind, counts in status["outputs"].items():
        if counts.get("received") != sum(counts.get(fate, 0) for fate in FATES):
            yield f"{kind}: the counts do not add up: { {name: counts.get(name) for name in ('received', *FATES)} }"


class Audit:
    """Of the lines that are printed from now on. It begins while nothing is under way."""

    def __init__(self, world):
        self.world, self.first, self.before = world, len(world.lines), world.status()
        self.starts, self.destructions = world.starts, world.destructions
        self.may_have_copies = set()
        self.earlier_gaps = {kind: self._gaps(kind, self.before) for kind in world.receivers}

    def _lines(self):
        return [self.world.lines[number] for number in range(self.first, len(self.world.lines))]

    def _set_aside(self, kind):
        return {number for output, text in self.world.set_aside() if output == kind for number in numbers_in(text)}

    def _without_fate(self, kind):
        receiver = self.world.receivers[kind]
        found = {*receiver.stored, *receiver.discarded, *self._set_aside(kind)}
        return [line for line in self._lines() if line.number not in found and line.kind not in receiver.forbidden]

    def under_way(self, kind):
        return [line for line in self._without_fate(kind) if line.number not in self.world.destroyed[kind]]

    def complaints(self, status):
        """None, once all has settled."""
        yield from broken_sums(status)
        for name in ("failing", "paused", "unreadable", "buffered_bytes", "stranded_bytes"):
            if status[name]:
                yield f"{name} is {status[name]!r}, though all is well"
        if status["faults"]:
            yield f"there was a fault: {status['last_fault']}"
        for kind, receiver in self.world.receivers.items():
            with receiver.lock:
                found = [*dict.fromkeys(receiver.complaints), *self._fates(kind), *self._counts(kind, status)]
            yield from (f"{kind}: {complaint}" for complaint in found)

    def _fates(self, kind):
        receiver, aside = self.world.receivers[kind], self._set_aside(kind) - self.world.destroyed[kind]
        if missing := self.under_way(kind):
            yield f"never got {_some(missing)}"
        if blamed := [line for line in self._lines() if line.number in aside and line.kind not in MAY_BE_SET_ASIDE]:
            yield f"set aside for no fault of theirs: {_some(blamed)}"
        most = 1 + 2 * (self.world.starts - self.starts)  # a kill may repeat both a reading and a request
        copied = [line for line in self._lines() if receiver.stored[line.number] > most]
        if copied and kind not in self.may_have_copies:
            yield f"got too many copies of {_some(copied)}"

    def _counts(self, kind, status):
        world, receiver, counts = self.world, self.world.receivers[kind], status["outputs"][kind]
        if not len(set(receiver.confirmed)) <= counts["delivered"] <= len(receiver.confirmed):
            yield f"{counts['delivered']} count as delivered, but it has confirmed {len(receiver.confirmed)}"
        aside = [text for output, text in world.set_aside()[world.set_aside_before :] if output == kind]
        if counts["rejected"] != len(aside):
            yield f"{counts['rejected']} count as set aside, but the file has {len(aside)}"

        has_run_on = world.starts == self.starts
        gaps = self._gaps(kind, status)
        if world.destructions == self.destructions:
            if gaps != (self.earlier_gaps[kind] if has_run_on else 0):
                yield f"it has discarded {receiver.admitted_losses}, but {gaps:+} more count as lost"
        elif (gone := self._without_fate(kind)) and gaps < 1 and not any("\0" in text for text in aside):
            yield f"nothing counts the loss of {_some(gone)}"

        if has_run_on:
            dropped = sum(line.kind in receiver.forbidden for line in self._lines())
            for name, right in (("received", len(self._lines())), ("dropped", dropped)):
                if (counted := counts.get(name, 0) - self.before["outputs"][kind].get(name, 0)) != right:
                    yield f"{counted} more count as {name}, and not {right}"

    def _gaps(self, kind, status):
        """The losses that are counted for this output or for all, less those that its receiver has owned up to."""
        others = sum(counts["lost"] for name, counts in status["outputs"].items() if name != kind)
        return status["lost"] - others - self.world.receivers[kind].admitted_losses
