"""See modules/run_failure.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import options
from ..module_utils._core.options import Table
from ..module_utils._lifecycle.itinerary import Failure
from ..plugin_utils import _journal
from ..plugin_utils._action import Action


class ActionModule(Action):
    tables = (Table("", options.mapping("result", "The failed result to note. Without it, the host now fails.")),)

    def work(self) -> dict[str, Any]:
        _journal.itinerary()
        if result := self.given.get("result"):
            message, is_unreachable = str(result.get("msg", "")), bool(result.get("is_unreachable"))
            _journal.note_failure(Failure(self.host, message, is_unreachable, result.get("stops", "cluster")))
            return {}
        failure = _journal.failure_of(self.host)
        return {"unreachable" if failure.is_unreachable else "failed": True, "msg": failure.message}
