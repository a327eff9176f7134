"""See modules/log_outputs_info.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import health, options
from ..module_utils._core.errors import ClusterError, InputError
from ..module_utils._core.options import Table
from ..module_utils._windows_logs import credentials
from ..module_utils._windows_logs.gateway_probe import GatewayProbe
from ..module_utils._windows_logs.store_probe import OutOfReachError, StoreProbe
from ..plugin_utils._outputs_action import TABLES, OutputsAction

_OWN = Table(
    "",
    credentials.INSTALLED,
    options.flag("verify", "Whether to return a fault of the store as one of `hops`, instead of failing.", False),
)


def _status(probe: StoreProbe | GatewayProbe | OutOfReachError) -> str:
    """Out of reach is no fault: the node's own delivery decides."""
    try:
        if isinstance(probe, OutOfReachError):
            raise probe
        return probe.check()
    except OutOfReachError as error:
        return f"not checked from the controller: {error}"


class ActionModule(OutputsAction):
    tables = (*TABLES, _OWN)

    def work(self) -> dict[str, Any]:
        found = self.once(["outputs", self.given, self.secrets], self._find)
        hop = health.Hop.of(found.pop("hop"))
        return {**found, "hops": health.follow(self.host, [hop])}

    def _find(self) -> dict[str, Any]:
        found: dict[str, Any] = {"outputs": [], "store": {}, "followed": []}
        try:
            probes = self._describe(found)
            found["status"] = "; ".join(map(_status, probes)) or "only the node can check these outputs"
            hop = health.Hop("store", health.OK, found["status"])
        except (InputError, ClusterError) as error:
            if not self.given.get("verify"):
                raise
            cause, _dot, fix = str(error).partition(". ")
            hop = health.check("store", cause, fix or health.RERUN)
        return {**found, "hop": vars(hop)}

    def _describe(self, found: dict[str, Any]) -> list[StoreProbe | GatewayProbe | OutOfReachError]:
        """Fills in `found`, and returns what can be asked about it."""
        chosen, outputs = self.chosen, self.forwarded(awaits_token=not self.given.get("verify")).outputs
        probes: list[StoreProbe | GatewayProbe | OutOfReachError] = []
        if chosen.has_store:
            found["store"], probe = self.store()
            found["outputs"].append(found["store"])
            probes.append(probe)
        found["forwarder"] = chosen.place
        if translation := chosen.translation:
            found["outputs"] += [
                {"name": one.name, "type": translation.types[one.name], "url": one.url} for one in outputs
            ]
            found.update(followed=[one.name for one in outputs], warnings=translation.warnings)
        return [*probes, *(GatewayProbe(one) for one in outputs if one.settings.get("gateway"))]
