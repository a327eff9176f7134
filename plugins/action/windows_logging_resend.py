"""See modules/windows_logging_resend.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import common
from ..module_utils._windows.installer import Installer
from ..module_utils._windows.remote import Remote
from ..module_utils._windows_logs.resend import Resend
from ..module_utils._windows_logs.service import Fluentd
from ..module_utils._windows_logs.settings import ROLE
from ..plugin_utils import _journal
from ..plugin_utils._cluster_action import ClusterAction
from ..plugin_utils._node_action import WindowsHost, downloader


class ActionModule(ClusterAction):
    tables = (common.WAITING.only("wait_timeout"), common.FOR_ROLES.only("journal"))
    needs_cluster = False

    def work(self) -> dict[str, Any]:
        timeout = self.this_run.wait_timeout
        remote, program = Remote(WindowsHost(self), timeout), Fluentd({}, downloader(self), lambda place: {})
        program.measures_backlog = True
        resend = Resend(program, remote, Installer(remote, program, self.this_run, self.check_mode).observe, timeout)
        try:
            done = resend.run(self.check_mode)
        finally:
            self.always_returned["changed"] = resend.changed
        skipped = "" if done else "not installed"
        summary = {"lines": [f"{self.host}: {done or f'skipped: {skipped}'}"], "query": "", "skipped": skipped}
        result = {"changed": resend.changed, "summary": summary}
        cluster = self.this_run.journal and _journal.itinerary().visit_of(self.host).identity
        return self.noted(self.this_run, cluster, ROLE, result) if cluster else result
