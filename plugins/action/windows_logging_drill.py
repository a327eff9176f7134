"""See modules/windows_logging_drill.py."""

from __future__ import annotations

import uuid
from contextlib import ExitStack
from functools import partial
from typing import Any, Callable

from ..module_utils._core.errors import InputError, NodeError
from ..module_utils._kube.client import poll
from ..module_utils._windows.remote import Remote
from ..module_utils._windows_logs.destinations import Destinations
from ..module_utils._windows_logs.gateway_probe import GatewayProbe, reader_token
from ..module_utils._windows_logs.routing import NODE_LOGS, STORE_NAME
from ..module_utils._windows_logs.store_probe import OutOfReachError
from ..plugin_utils import _scratch
from ..plugin_utils._job_action import JobAction
from ..plugin_utils._node_action import WindowsHost

_FOLDER = r"C:\var\log\blindspot-acceptance"


def _gateways(found: Destinations) -> dict[str, GatewayProbe]:
    routing = found.forwarded
    names = {name for route in routing.routes if NODE_LOGS in route.inputs for name in route.outputs}
    return {one.name: GatewayProbe(one) for one in routing.outputs if one.name in names and "gateway" in one.settings}


class ActionModule(JobAction):
    def work(self) -> dict[str, Any]:
        if not self.job:
            raise InputError("Set job to what windows_logging_plan has returned.")
        found: Destinations = self.sealed.logs or Destinations()
        skipped = "" if found.described else "not installed, or its store is unknown"
        if not skipped and not found.store and not _gateways(found):
            skipped = "only Elasticsearch and a LokiStack that gets node logs can be searched; verify shows the others"
        line = f"skipped: {skipped}" if skipped else self._drill(found)
        result = {"summary": {"lines": [f"{self.host}: {line}"], "query": "", "skipped": skipped}}
        return self.noted(self.this_run, self.access.identity, self.job.role, result)

    def _counters(self, found: Destinations, cleanup: ExitStack) -> dict[str, Callable[[str], int]]:
        gateways = _gateways(found)
        token = (
            cleanup.enter_context(reader_token(self.cluster, self.sealed.node_options["accounts_namespace"]))
            if gateways
            else ""
        )
        counters: dict[str, Callable[[str], int]] = {name: partial(one.count, token) for name, one in gateways.items()}
        if found.store:
            counters[STORE_NAME] = found.store_probe(_scratch.folder(), self.cluster).count
        return counters

    def _drill(self, found: Destinations) -> str:
        if self.check_mode:
            return "would write a log line, and look for it in the store"
        timeout = self.this_run.wait_timeout
        remote, word = Remote(WindowsHost(self), timeout), f"acceptance{uuid.uuid4().hex}"
        with ExitStack() as cleanup:
            try:
                counters = self._counters(found, cleanup)
                cleanup.callback(remote.files, remove=[_FOLDER])
                remote.files({rf"{_FOLDER}\{word}.log": f"blindspot.openshift {word}\r\n".encode()})
                counts = {
                    name: poll(f"waiting for the line in {name}", partial(count, word), timeout)
                    for name, count in counters.items()
                }
            except OutOfReachError as error:
                raise NodeError(f"Cannot search the store from here: {error}. Give a login that may read.") from None
        for name, copies in counts.items():
            # A forwarder sends a copy for each pipeline.
            if not copies or (name == STORE_NAME and copies > 1):
                raise NodeError(
                    f"{name} has {copies} copies of the line written on {self.host}. Unless a filter drops it, run "
                    "blindspot.openshift.verify."
                )
        return f"a log line arrived in the store: {word}"
