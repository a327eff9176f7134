"""See modules/run_failure.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import options
from ..module_utils._core.options import Table
from ..plugin_utils import _run
from ..plugin_utils._action import Action


class ActionModule(Action):
    tables = (
        Table(
            "",
            options.flag("report", "Whether to report the failure that was noted earlier.", False),
        ),
    )

    def work(self) -> dict[str, Any]:
        if not self.given.get("report"):
            result = self.task_vars["ansible_failed_result"]
            _run.note_failure(self.host, result)
            return {}
        failure = _run.noted_failures()[self.host]
        return {"unreachable" if failure["is_unreachable"] else "failed": True, "msg": failure["msg"]}
