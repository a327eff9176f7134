"""See modules/run_batches.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import options, run
from ..module_utils._core.options import Table
from ..module_utils._lifecycle import selection
from ..plugin_utils import _run
from ..plugin_utils._action import Action


class ActionModule(Action):
    tables = (Table("", options.text("operation", "What the playbook does.", required=True)),)

    def work(self) -> dict[str, Any]:
        started, failed = _run.started(self.task_vars), _run.failed_hosts(self.task_vars)
        going = [
            list(cluster["nodes"])
            for cluster in started["clusters"]
            if set(cluster["roles"]) & set(run.WINDOWS_ROLES) and not _run.is_stopped(cluster, failed)
        ]
        size = started["batch_size"] or (1 if self.given["operation"] in run.VERSION_MOVES else None)
        # Check mode stores nothing, so a later batch would not know of the earlier ones.
        batches = selection.batches(going, None if self.check_mode else size)
        _run.keep("batches", batches)
        return {"batches": batches}
