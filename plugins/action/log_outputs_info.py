"""See modules/log_outputs_info.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import health, options
from ..module_utils._core.errors import ClusterError, InputError
from ..module_utils._core.options import Table
from ..module_utils._windows_logs import credentials, discover, outputs, settings
from ..module_utils._windows_logs.pipeline import Store
from ..module_utils._windows_logs.store_probe import OutOfReachError, StoreProbe
from ..plugin_utils import _scratch
from ..plugin_utils._cluster_action import ClusterAction

_OWN = Table(
    "",
    credentials.INSTALLED,
    options.flag("verify", "Whether to return a fault of the store as one of `hops`, instead of failing.", False),
)


class ActionModule(ClusterAction):
    tables = (settings.STORE, _OWN)

    def work(self) -> dict[str, Any]:
        found: dict[str, Any] = {"outputs": []}
        try:
            named = [*self.only(settings.STORE), *self.given.get("credentials", self.secrets)]
            output = outputs.find(self.only(settings.STORE), named, self.ask("offer", discover.offer))
            gathered = credentials.gather(
                settings.STORE.prefix,
                {**output.settings, **self.secrets},
                self.given.get("credentials"),
                output.from_secrets,
                lambda ref: self.cluster.get(ref),
            )
            store = credentials.store_of(settings.STORE.prefix, gathered)
            found["outputs"] = [output.described(store)]
            status = self._status(store, gathered, output)
        except (InputError, ClusterError) as error:
            if not self.given.get("verify"):
                raise
            cause, _dot, fix = str(error).partition(". ")
            return {**found, "hops": health.follow(self.host, [health.check("store", cause, fix or health.RERUN)])}
        return {**found, "status": status, "hops": health.follow(self.host, [health.Hop("store", health.OK, status)])}

    def _status(self, store: Store, gathered: credentials.Gathered, output: outputs.Output) -> str:
        """Out of reach is no fault: the node's own delivery decides."""
        try:
            if gathered.kept_files:
                raise OutOfReachError("only the node has the credentials")
            return StoreProbe(store, _scratch.folder(), self.cluster if output.cluster_only else None).check()
        except OutOfReachError as error:
            return f"not checked from the controller: {error}"
