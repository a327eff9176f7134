"""See modules/log_outputs_info.py."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..module_utils._core import health, options
from ..module_utils._core.options import Table
from ..module_utils._windows_logs import choice, credentials
from ..plugin_utils import _destinations
from ..plugin_utils._cluster_action import ClusterAction

_OWN = Table(
    "",
    credentials.INSTALLED,
    options.flag("verify", "Whether to return a fault of the store as one of `hops`, instead of failing.", False),
)


class ActionModule(ClusterAction):
    tables = (*_destinations.TABLES, _OWN)

    def work(self) -> dict[str, Any]:
        listed = self.given.get("credentials")
        choose = partial(
            choice.choose, self.given, [*self.given, *(self.secrets if listed is None else listed)], self.ask
        )
        found, chosen, hop = _destinations.checked(self, choose, self.given, listed, bool(self.given.get("verify")))
        return {
            "outputs": found.described,
            "store": found.described_store,
            "followed": [output.name for output in found.forwarded.outputs],
            "hops": health.follow(self.host, [hop]),
            **({"forwarder": chosen.place, "status": hop.detail} if chosen and hop.state == health.OK else {}),
        }
