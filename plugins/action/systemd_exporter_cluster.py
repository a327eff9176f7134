"""See modules/systemd_exporter_cluster.py."""

from __future__ import annotations

from ..module_utils._systemd import settings
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    role = "systemd_exporter"
    readers = settings.READERS
    programs = ("_systemd.program.exporter",)
