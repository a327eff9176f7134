"""Stops fluentd on a node without losing a record: to keep it from sending, or to remove it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .._core.errors import NodeError
from .._kube.client import poll
from .._windows.installer import Installer
from .._windows.remote import Remote
from .._windows.snapshots import ORIGINAL
from .._windows.state import Observation
from . import delivery
from .gem import SERVICE
from .service import Fluentd
from .settings import ROLE

_DISABLED = "disabled"
_BUFFERED = re.compile(r"v\d+/(buffer|outputs/[^/]+)/buffer\.\w+\.log")
_SET_ASIDE = re.compile(r"rejected\.jsonl.*|v\d+/resend/.*\.jsonl")
_A_MOMENTS_BYTES = 1 << 20  # a busy node's buffers are never empty while it reads
_STOPS = 3


def keep_stopped(installer: Installer, remote: Remote, seen: Observation) -> None:
    """Also after a reboot. The positions and buffers stay, and the next installation starts it again."""
    service = installer.program.service(seen)
    if service and ORIGINAL in seen.files and (service.running or service.start_mode != _DISABLED):
        installer.changes.append("stop the service")
        if not installer.check_mode:
            remote.configure_service(replace(service, running=False, start_mode=_DISABLED))


@dataclass(frozen=True)
class Backlog:
    """What the node has read and not delivered. The files tell, because fluentd may be stopped, or an older one."""

    buffered: int  # bytes
    set_aside: int  # bytes
    records: int  # in the buffers, as far as fluentd has said
    failures: list[str]

    @classmethod
    def of(cls, program: Fluentd, seen: Observation) -> Backlog:
        buffered, set_aside = (
            sum(size for name, size in seen.sizes.items() if kind.fullmatch(name)) for kind in (_BUFFERED, _SET_ASIDE)
        )
        outputs = delivery.outputs(program.status(seen))
        failures = [f"{name}: {one['last_error'].rstrip('.')}" for name, one in outputs if one.get("failing")]
        return cls(buffered, set_aside, sum(one.get("waiting", 0) for _name, one in outputs), failures)

    def has_settled(self, earlier: Backlog | None = None) -> bool:
        """Whether waiting would gain nothing more. fluentd sends the last of it when it stops."""
        is_steady = earlier is not None and self.buffered >= earlier.buffered
        return not self.buffered or (not self.failures and (self.buffered <= _A_MOMENTS_BYTES or is_steady))

    def __str__(self) -> str:
        records = f" ({self.records:,} records)" if self.records else ""
        parts = [f"{self.buffered:,} bytes of buffered logs{records}"] if self.buffered else []
        parts += [f"{self.set_aside:,} bytes of records that were set aside"] if self.set_aside else []
        return " and ".join(parts)


class Drain:
    def __init__(self, installer: Installer, program: Fluentd, remote: Remote, timeout: int) -> None:
        self._installer, self._program, self._remote, self._timeout = installer, program, remote, timeout

    def complete(self, seen: Observation) -> Observation:
        """Returns the node once fluentd has stopped with nothing left to deliver. Otherwise it runs on."""
        if ORIGINAL not in seen.files:  # it has never worked here, so the logs are where they were
            return seen
        for _attempt in range(_STOPS):
            backlog, service = Backlog.of(self._program, seen), self._program.service(seen)
            runs = bool(service and service.running)
            if backlog.set_aside:
                raise self._refusal(backlog, "Send those with blindspot.openshift.windows_logging_resend")
            if not runs and not backlog.buffered:
                return seen
            if not service or service.start_mode == _DISABLED:  # it may have been stopped for sending too much
                raise self._refusal(backlog, "Its service is disabled. Start it with blindspot.openshift.reconcile")
            if self._installer.check_mode:
                if backlog.buffered and backlog.failures:
                    raise self._refusal(backlog)
                return seen
            seen = self._stop_once_settled(seen, runs)
        if (backlog := Backlog.of(self._program, seen)).buffered or backlog.set_aside:
            self._remote.service(SERVICE, "started")
            raise self._refusal(backlog)
        return seen

    def _stop_once_settled(self, seen: Observation, runs: bool) -> Observation:
        backlog = Backlog.of(self._program, seen)

        def settled() -> bool:
            nonlocal backlog
            earlier, backlog = backlog, Backlog.of(self._program, self._installer.observe())
            return backlog.has_settled(earlier)

        if not runs:
            self._remote.service(SERVICE, "started")
        if not (runs and backlog.has_settled()) and not poll(
            lambda: f"waiting for {backlog}", settled, self._timeout, 3
        ):
            raise self._refusal(backlog)
        self._remote.service(SERVICE, "stopped")
        return self._installer.observe()

    def _refusal(self, backlog: Backlog, fix: str = "Mend the way to the store") -> NodeError:
        causes = "".join(f" The output {failure}." for failure in backlog.failures)
        return NodeError(
            f"{self._remote.host} holds {backlog}, which it has not delivered, so fluentd and its credentials stay."
            f"{causes} {fix}, and run this again. Or delete them with -e {ROLE}_discard_undelivered=true"
        )
