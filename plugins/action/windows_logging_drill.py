"""See modules/windows_logging_drill.py."""

from __future__ import annotations

import uuid
from typing import Any

from ..module_utils._core import options, run
from ..module_utils._core.errors import NodeError
from ..module_utils._core.options import Table
from ..module_utils._kube.client import poll
from ..module_utils._windows.remote import Remote
from ..module_utils._windows_logs import credentials, settings
from ..module_utils._windows_logs.store_probe import OutOfReachError, StoreProbe
from ..plugin_utils import _scratch
from ..plugin_utils._cluster_action import ClusterAction
from ..plugin_utils._node_action import WindowsHost

_FOLDER = r"C:\var\log\blindspot-acceptance"
_OWN = Table(
    "",
    options.mapping(
        "output", "One of the outputs that `log_outputs_info` has returned. Without one, nothing is tried."
    ),
    credentials.INSTALLED,
)


class ActionModule(ClusterAction):
    tables = (_OWN, settings.STORE.only(*credentials.STORE_FILES), run.WAITING)

    def work(self) -> dict[str, Any]:
        skipped = "" if "output" in self.given else "not installed, or its store is unknown"
        line = f"skipped: {skipped}" if skipped else self._drill(self.given["output"])
        return {"summary": {"lines": [f"{self.host}: {line}"], "query": "", "skipped": skipped}}

    def _probe(self, output: dict[str, Any]) -> StoreProbe:
        prefix, given = settings.STORE.prefix, {**{f"es_{key}": value for key, value in output.items()}, **self.secrets}
        gathered = credentials.gather(
            prefix, given, self.given.get("credentials"), output["from_secrets"], self.cluster.get
        )
        if gathered.kept_files:
            raise OutOfReachError("only the node has the credentials")
        return StoreProbe(
            credentials.store_of(prefix, gathered), _scratch.folder(), self.cluster if output["cluster_only"] else None
        )

    def _drill(self, output: dict[str, Any]) -> str:
        if self.check_mode:
            return "would write a log line, and look for it in the store"
        timeout = self.this_run.wait_timeout
        remote, word = Remote(WindowsHost(self), timeout), f"acceptance{uuid.uuid4().hex}"
        try:
            probe = self._probe(output)
            remote.files({rf"{_FOLDER}\{word}.log": f"blindspot.openshift {word}\r\n".encode()})
            found = poll(lambda: probe.count(word), timeout)
        except OutOfReachError as error:
            raise NodeError(f"Cannot search the store from here: {error}. Give a login that may read.") from None
        finally:
            remote.files(remove=[_FOLDER])
        if found != 1:
            raise NodeError(
                f"The store has {found} copies of the line written on {self.host}. Run blindspot.openshift.verify."
            )
        return f"a log line arrived in the store: {word}"
