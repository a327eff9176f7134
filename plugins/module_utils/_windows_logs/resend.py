"""Has a node's fluentd send the records that it has set aside again. fluentd/delivery/blindspot_resend.rb answers."""

from __future__ import annotations

import uuid
from typing import Callable

from .._core.errors import NodeError
from .._core.objects import Object
from .._kube.client import poll
from .._windows.remote import Remote
from .._windows.snapshots import ORIGINAL
from .._windows.state import Observation
from .service import Fluentd
from .stopping import Backlog

_REQUEST = "state/resend.request"
_VERIFY = "blindspot.openshift.verify"


class Resend:
    def __init__(self, program: Fluentd, remote: Remote, observe: Callable[[], Observation], timeout: int) -> None:
        self._program, self._remote, self._observe, self._timeout = program, remote, observe, timeout
        self.changed = False

    def run(self, check_mode: bool) -> str | None:
        """Returns what it did, or None on a node without the role."""
        seen = self._observe()
        if ORIGINAL not in seen.files:
            return None
        backlog = Backlog.of(self._program, seen)
        if not backlog.set_aside:
            return "no record is set aside"
        self._check(seen, backlog)
        self.changed = True
        if check_mode:
            return f"would send {backlog.set_aside:,} bytes of records that were set aside again"
        request = uuid.uuid4().hex
        self._remote.files({self._program.path(_REQUEST): request.encode()})
        poll("waiting for the records to arrive", lambda: self._has_ended(request), self._timeout, 2)
        return self._outcome(request)

    def _check(self, seen: Observation, backlog: Backlog) -> None:
        host, slot = self._remote.host, self._program.slot(self._program.service(seen))
        if problem := self._program.problem(seen, slot) if slot else "its service is not ours":
            raise NodeError(f"fluentd on {host} cannot send anything: {problem}. Run blindspot.openshift.reconcile.")
        if "resend" not in self._program.status(seen):
            raise NodeError(f"{host} runs an earlier release, which cannot resend. Run blindspot.openshift.upgrade.")
        if backlog.failures:
            raise NodeError(f"An output of {host} is failing, {backlog.failures[0]}. Mend it, and run this again.")

    def _has_ended(self, request: str) -> bool:
        self._seen = self._observe()
        return bool(self._report(request).get("done"))

    def _report(self, request: str) -> Object:
        report: Object = self._program.status(self._seen).get("resend") or {}
        return report if report.get("id") == request else {}

    def _outcome(self, request: str) -> str:
        host, report, status = self._remote.host, self._report(request), self._program.status(self._seen)
        if not report.get("done"):
            cause = status.get("last_refusal") or status.get("last_error") or "no output has named a cause"
            raise NodeError(
                f"The records of {host} have not all arrived after {self._timeout} s: {cause.rstrip('.')}. They wait "
                f"on the node, which goes on trying. Follow that with {_VERIFY}."
            )
        done = f"records sent again: {report['sent']:,}; dropped by a filter: {report['dropped']:,}"
        if not Backlog.of(self._program, self._seen).set_aside:
            return done
        causes = [f"{report['kept']:,} are damaged, or no pipeline can judge them"] if report["kept"] else []
        causes += [f"the latest refusal was: {status['last_rejection']}"] if status.get("last_rejection") else []
        raise NodeError(
            f"Some records of {host} are still set aside: {'; '.join(causes).rstrip('.')}. Remove that cause and "
            f"run this again, or delete {self._program.path('state/rejected.jsonl')} to give them up."
        )
