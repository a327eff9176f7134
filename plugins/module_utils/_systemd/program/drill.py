"""Starts a transient unit, kills its process once so that systemd restarts it, and stops it when the pod ends."""

from __future__ import annotations

import logging
import signal
import time
from collections.abc import Sequence
from typing import Any

from ..._core.objects import Object
from .bus import NO_SUCH_UNIT, SYSTEMD, Array, Bus, Call, get, manager

_TIMEOUT = 30
log = logging.getLogger(__name__)


def _ask(bus: Bus, call: Call, *harmless: str) -> Any:
    return bus.ask([call], time.monotonic() + _TIMEOUT, harmless)[0]


def _start(bus: Bus, names: Sequence[str], lifetime: int) -> str:
    # It ends by itself, and is then forgotten, even if this program is killed.
    properties = Array(
        [
            ("Description", ("s", "Acceptance test of blindspot.openshift")),
            ("ExecStart", ("a(sasb)", Array([("/bin/sleep", Array(["sleep", str(lifetime)]), False)]))),
            ("Restart", ("s", "on-abort")),
            ("CollectMode", ("s", "inactive-or-failed")),
        ]
    )
    for name in names:
        start = manager("StartTransientUnit", "ssa(sv)a(sa(sv))", name, "fail", properties, Array())
        if _ask(bus, start, f"{SYSTEMD}.UnitExists"):  # it does if the host has a template of that name
            return name
    raise SystemExit(f"The node already has a unit or a template for each of: {', '.join(names)}")


def main(config: Object) -> None:
    bus = Bus(config["bus"])
    name = _start(bus, config["names"], config["lifetime"])
    try:
        path = _ask(bus, manager("GetUnit", "s", name))
        while not _ask(bus, get(path, "Service", "MainPID"))[1]:
            time.sleep(0.2)
        _ask(bus, manager("KillUnit", "ssi", name, "main", int(signal.SIGKILL)))
        log.info("Killed the process of %s", name)
        time.sleep(config["lifetime"])
    finally:
        _ask(bus, manager("StopUnit", "ss", name, "replace"), NO_SUCH_UNIT)
