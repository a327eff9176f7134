"""See modules/baremetal_hw_cluster.py."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..module_utils._baremetal import objects, settings
from ..plugin_utils._cluster_action import ClusterAction

_RUNBOOK = Path(__file__).parents[2] / "roles/baremetal_hw/files/runbook.md"


class ActionModule(ClusterAction):
    role = "baremetal_hw"
    readers = settings.READERS
    programs = (objects.COLLECTOR_PROGRAM, objects.DAEMON_PROGRAM)

    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        return super().work({**args, "runbook": _RUNBOOK.read_text(encoding="utf-8")})
