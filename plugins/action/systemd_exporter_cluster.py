"""See modules/systemd_exporter_cluster.py."""

from __future__ import annotations

from ..module_utils._model import systemd_exporter
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    role = "systemd_exporter"
    readers = systemd_exporter.READERS
    programs = ("systemd.exporter",)
