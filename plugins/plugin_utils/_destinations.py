"""Resolves and checks where logs go, once for all the hosts of a task that have the same settings."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Callable

from ..module_utils._core import health
from ..module_utils._core.errors import ClusterError, InputError
from ..module_utils._windows_logs import settings
from ..module_utils._windows_logs.choice import Choice
from ..module_utils._windows_logs.destinations import Destinations
from . import _scratch
from ._cluster_action import ClusterAction

TABLES = (settings.STORE, settings.FORWARDER, settings.VARIABLES.only("pod_metadata", "event_channels"))


def checked(
    action: ClusterAction,
    choose: Callable[[], Choice],
    in_force: Mapping[str, Any],
    listed: Collection[str] | None,
    verifies: bool,
) -> tuple[Destinations, Choice | None, health.Hop]:
    """Only where the run `verifies` is a fault returned as the hop."""
    given = {
        name: value
        for name, value in {**in_force, **action.secrets}.items()
        if any(name in one.options for one in TABLES)
    }

    def resolve() -> tuple[Destinations, Choice | None, health.Hop]:
        found, chosen = Destinations(), None
        try:
            chosen = choose()
            found = Destinations.of(chosen, given, listed, action.cluster.get, action.ask)
            return found, chosen, found.check(_scratch.folder(), action.cluster)
        except (InputError, ClusterError) as error:
            if not verifies:
                raise
            return found, chosen, health.check("store", str(error), f"Remove that cause. {health.RERUN}")

    found, chosen, hop = action.once(["destinations", given, listed, verifies], resolve)
    action.warnings += chosen.translation.warnings if chosen and chosen.translation else []
    return found, chosen, hop
