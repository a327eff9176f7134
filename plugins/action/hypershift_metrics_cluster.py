"""Reads the variables of hypershift_metrics, and packs its programs."""

from __future__ import annotations

from typing import Any

from ..module_utils._hypershift.feature import PROGRAMS, READERS
from ..plugin_utils._cluster_action import ClusterAction


class ActionModule(ClusterAction):
    role = "hypershift_metrics"
    readers = READERS
    programs = PROGRAMS

    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        result = super().work(args)
        if result.get("expected"):
            self._display.display("\n  ".join(["Expected from the hosted control planes:", *result["expected"]]))
        return result
