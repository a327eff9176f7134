"""Deals out the faults, round by round. After each round, everything is mended and the books must balance."""

import itertools
import time
from random import Random

from support.log_node import Node
from support.simulation import receivers
from support.simulation.audit import FATES, Audit, broken_sums
from support.simulation.world import DESTRUCTIVE, ENDING, GENTLE, NOISY, SHOP, World

PATIENCE_SECONDS = 90
ACTS = 2  # in a round


def _deck(random, cards):
    """Each comes once before any comes again, so a short run misses none."""
    while True:
        yield from random.sample(cards, len(cards))


class Simulation:
    def __init__(self, world):
        self.world, self.random = world, world.random
        self.moods = {kind: _deck(self.random, one.MOODS) for kind, one in world.receivers.items()}
        self.gentle, self.ending, self.destructive = (_deck(self.random, it) for it in (GENTLE, ENDING, DESTRUCTIVE))

    def run(self, rounds):
        self.world.receivers["splunk"].acknowledges = self.random.random() < 0.5
        self.world.start()
        self.world.node.wait(self.world.status, "the status file")
        for number in range(rounds):
            print(f"Round {number}")
            audit = Audit(self.world)
            for act in range(ACTS):
                self._act(audit, self._troubles(is_rough=number % 2, is_last=act == ACTS - 1))
            self._settle(audit)

    def _troubles(self, is_rough, is_last):
        """The counts begin anew with each start. So every other round has none, and none follows a destruction."""
        troubles = [next(self.gentle), next(self.ending if is_rough else self.gentle)]
        self.random.shuffle(troubles)
        return [*troubles, next(self.destructive)] if is_rough and is_last else troubles

    def _act(self, audit, troubles):
        world = self.world
        for kind, receiver in world.receivers.items():
            receiver.set_mood(next(self.moods[kind]))
            if receiver.mood in receivers.CAUSES_COPIES:
                audit.may_have_copies.add(kind)
        print(" ", {kind: receiver.mood for kind, receiver in world.receivers.items()})
        for trouble in troubles:
            world.chatter()
            time.sleep(self.random.uniform(0, 1.5))
            print("   ", trouble.__name__, "after line", len(world.lines))
            trouble(world)
        world.write(NOISY, ["plain"])
        last = world.write(SHOP, ["plain"])
        self._until(lambda status: self._unmet(status, last))

    def _unmet(self, status, last):
        """What must happen while the faults last."""
        for kind, receiver in self.world.receivers.items():
            if receiver.mood in receivers.PARTLY_WORKING and not receiver.stored[last]:
                yield f"{kind}: a healthy pod's line does not arrive"
            if receiver.mood and not receiver.has_shown_mood:
                yield f"{kind}: nothing was sent that it could mistreat"
            if receiver.mood in ("refuses everything", "accepts and closes") and not status["outputs"][kind]["failing"]:
                yield f"{kind}: it {receiver.mood}, but does not count as failing"

    def _settle(self, audit):
        world = self.world
        for receiver in world.receivers.values():
            receiver.set_mood(None)
        pods, seen = itertools.cycle(world.pods), []

        def unsettled(status):
            # A store that does not name a bad record must take others before that one can be blamed.
            if any(line.kind == "bad" for kind in world.receivers for line in audit.under_way(kind)):
                world.write(next(pods), ["plain"])
            counts = [[own.get(fate) for fate in FATES] for own in status["outputs"].values()]
            if not seen or seen[-1][0] != status["updated"]:
                seen.append((status["updated"], counts))
            yield from audit.complaints(status)
            if len(seen) < 2 or seen[-2][1] != counts:
                yield "the counts still move"

        self._until(unsettled)

    def _until(self, complaints):
        deadline, found = time.monotonic() + PATIENCE_SECONDS, ["there is no status file"]
        while found and time.monotonic() < deadline:
            time.sleep(0.3)
            status = self.world.node.wait(self.world.status, "the status file")
            assert not (broken := list(broken_sums(status))), "\n".join(broken)
            found = list(complaints(status))
        assert not found, "\n".join([*found, str(status)])


def simulate(folder, seed, rounds, node=Node):
    with World(folder, Random(seed), node) as world:
        Simulation(world).run(rounds)
