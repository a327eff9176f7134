"""See modules/windows_logging_drill.py."""

from __future__ import annotations

import uuid
from contextlib import ExitStack
from functools import partial
from typing import Any, Callable

from ..module_utils._core import options, run
from ..module_utils._core.errors import NodeError
from ..module_utils._core.options import Table
from ..module_utils._kube.client import poll
from ..module_utils._windows.remote import Remote
from ..module_utils._windows_logs import credentials
from ..module_utils._windows_logs.gateway_probe import GatewayProbe, reader_token
from ..module_utils._windows_logs.routing import NODE_LOGS, STORE_NAME
from ..module_utils._windows_logs.store_probe import OutOfReachError
from ..plugin_utils._node_action import WindowsHost
from ..plugin_utils._outputs_action import TABLES, OutputsAction

_FOLDER = r"C:\var\log\blindspot-acceptance"
_OWN = Table(
    "",
    options.flag("installed", "Whether the host has the role. If not, nothing is tried.", True),
    credentials.INSTALLED,
)


class ActionModule(OutputsAction):
    tables = (_OWN, *TABLES, run.WAITING)

    def work(self) -> dict[str, Any]:
        skipped = "" if _OWN.value(self.given, "installed") else "not installed, or its store is unknown"
        if not skipped and not self.chosen.has_store and not self._gateways():
            skipped = "only Elasticsearch and a LokiStack that gets node logs can be searched; verify shows the others"
        line = f"skipped: {skipped}" if skipped else self._drill()
        return {"summary": {"lines": [f"{self.host}: {line}"], "query": "", "skipped": skipped}}

    def _gateways(self) -> dict[str, GatewayProbe]:
        routing = self.forwarded(awaits_token=True)
        names = {name for route in routing.routes if NODE_LOGS in route.inputs for name in route.outputs}
        return {
            one.name: GatewayProbe(one) for one in routing.outputs if one.name in names and "gateway" in one.settings
        }

    def _counters(self, cleanup: ExitStack) -> dict[str, Callable[[str], int]]:
        gateways = self._gateways()
        token = cleanup.enter_context(reader_token(self.cluster)) if gateways else ""
        counters: dict[str, Callable[[str], int]] = {name: partial(one.count, token) for name, one in gateways.items()}
        if self.chosen.has_store:
            if isinstance(probe := self.store()[1], OutOfReachError):
                raise probe
            counters[STORE_NAME] = probe.count
        return counters

    def _drill(self) -> str:
        if self.check_mode:
            return "would write a log line, and look for it in the store"
        timeout = self.this_run.wait_timeout
        remote, word = Remote(WindowsHost(self), timeout), f"acceptance{uuid.uuid4().hex}"
        with ExitStack() as cleanup:
            try:
                counters = self._counters(cleanup)
                cleanup.callback(remote.files, remove=[_FOLDER])
                remote.files({rf"{_FOLDER}\{word}.log": f"blindspot.openshift {word}\r\n".encode()})
                found = {
                    name: poll(f"waiting for the line in {name}", partial(count, word), timeout)
                    for name, count in counters.items()
                }
            except OutOfReachError as error:
                raise NodeError(f"Cannot search the store from here: {error}. Give a login that may read.") from None
        for name, copies in found.items():
            # A forwarder sends a copy for each pipeline.
            if not copies or (name == STORE_NAME and copies > 1):
                raise NodeError(
                    f"{name} has {copies} copies of the line written on {self.host}. Unless a filter drops it, run "
                    "blindspot.openshift.verify."
                )
        return f"a log line arrived in the store: {word}"
