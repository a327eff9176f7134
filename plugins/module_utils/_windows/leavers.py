"""What is still on the nodes that have left the cluster, which no run reaches by itself."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Callable

from .._core import health
from .._core.objects import Object
from . import roster

_MOST_NAMED = 10


def hops(
    state: roster.State, live: Collection[str], remains: Callable[[Object], str], removal: str
) -> Iterator[health.Hop]:
    """`remains` says what a node with this entry holds, and `removal` is the command that takes it off."""
    alike = defaultdict(list)
    for name, entry in sorted(roster.abandoned(state).items()):
        if name not in live:
            alike[remains(entry)].append(name)
    for what, names in alike.items():
        shown = names[:_MOST_NAMED]
        more = f" and {len(names) - len(shown)} more" if names != shown else ""
        yield health.Hop(
            "left behind",
            health.WARNING,
            f"{', '.join(shown)}{more} left the cluster with {what}",
            f"To remove that, list each under this name in the inventory, and run: {removal} --limit {','.join(shown)} "
            f"If the machines are destroyed, run reconcile with -e blindspot_forget_nodes={','.join(shown)}",
        )
