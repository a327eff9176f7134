"""See modules/windows_monitoring_node.py."""

from __future__ import annotations

import base64
from typing import Any

from ..module_utils._core.errors import ClusterError
from ..module_utils._core.objects import dig
from ..module_utils._windows.jobs import Job
from ..module_utils._windows.state import Observation
from ..module_utils._windows_metrics import service, settings
from ..module_utils._windows_metrics.objects import CERTIFICATE
from ..plugin_utils._windows.node_action import NodeAction


class ActionModule(NodeAction):
    role = settings.ROLE
    readers = settings.READERS

    def program(self, job: Job, given: dict[str, Any]) -> service.Exporter:
        certificate = self._certificate() if given.get("tls") else {}
        return service.Exporter(given, job.facts.get("allowed_sources", []), certificate, self.downloader)

    def reason_to_leave(self, seen: Observation) -> str:
        if service.is_run_by_wmco(seen):
            return "the Windows Machine Config Operator runs the exporter on this node"
        return ""

    def _certificate(self) -> dict[str, bytes]:
        data = dig(self.cluster.get(CERTIFICATE), "data", default={})
        if not data and not self._task.check_mode:
            raise ClusterError(f"{CERTIFICATE} is missing. Check `oc get clusteroperator service-ca`, and run again.")
        return {name: base64.b64decode(data.get(name, "")) for name in ("tls.crt", "tls.key")}
