"""Reads the variables of hypershift_metrics, and packs its programs."""

from __future__ import annotations

from ..module_utils._roles.hypershift_metrics.role import PROGRAMS, READERS
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    role = "hypershift_metrics"
    readers = READERS
    programs = PROGRAMS
