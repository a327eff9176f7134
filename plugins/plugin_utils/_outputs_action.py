"""A module that works out where a node's logs go, from the settings in force."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ..module_utils._windows_logs import choice, credentials, discover, settings, store
from ..module_utils._windows_logs.forwarder.references import References
from ..module_utils._windows_logs.routing import Routing
from ..module_utils._windows_logs.store_probe import OutOfReachError, StoreProbe
from . import _scratch
from ._cluster_action import ClusterAction

TABLES = (settings.STORE, settings.FORWARDER, settings.VARIABLES.only("pod_metadata"))


class OutputsAction(ClusterAction):
    @cached_property
    def named(self) -> list[str]:
        return [*self.given, *self.given.get("credentials", self.secrets)]

    @cached_property
    def chosen(self) -> choice.Choice:
        return choice.choose(self.given, self.named, self.ask)

    def forwarded(self, awaits_token: bool) -> Routing:
        if not self.chosen.translation:
            return Routing()
        references = References(
            self.cluster.get,
            self.chosen.place.partition("/")[0],
            credentials.inline_secrets(self.secrets, self.given.get("credentials")),
            f"{settings.ROLE}_secrets",
            uses_cluster_proxy=True,
            awaits_token=awaits_token,
        )
        return self.chosen.translation.routing(references)

    def store(self) -> tuple[dict[str, Any], StoreProbe | OutOfReachError]:
        """That of the es_ settings, and the means to ask it, or why there are none."""
        prefix, own = settings.STORE.prefix, {key: self.secrets[key] for key in self.secrets if key != "secrets"}
        found = store.find(self.only(settings.STORE), self.named, self.ask("offer", discover.offer))
        listed = self.given.get("credentials")
        gathered = credentials.gather(prefix, {**found.settings, **own}, listed, found.from_secrets, self.cluster.get)
        checked = credentials.store_of(prefix, gathered)
        if gathered.kept_files:
            return found.described(checked), OutOfReachError("only the node has the credentials")
        return found.described(checked), StoreProbe(
            checked, _scratch.folder(), self.cluster if found.cluster_only else None
        )
