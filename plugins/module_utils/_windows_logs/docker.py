"""Points Docker's log driver at fluentd, and back. Restarting Docker kills its pods, so that needs asking for."""

from __future__ import annotations

import json
from collections.abc import Iterator

from .._core import health
from .._core.errors import NodeError
from .._windows.program import NodeProgram
from .._windows.remote import Remote
from .._windows.state import Observation
from . import docker_daemon
from .settings import ROLE

EARLIER = "docker.json"  # daemon.json as it was before us
RESTART = "restart Docker"
_FORMAT = 1
_RESTART = f"Drain the node, then restart Docker, or run again with {ROLE}_restart_docker=true. That kills its pods."
_RESTART_BY_HAND = "Drain the node, then restart Docker yourself: a later run cannot tell that this is due."


class LogDriver:
    def __init__(self, remote: Remote, program: NodeProgram, seen: Observation, wanted: bool, version: str) -> None:
        """Reads both files, so that a broken one is refused before anything changes."""
        self._remote, self._wanted, self._earlier_path = remote, wanted, program.path(EARLIER)
        self._text, self._earlier = seen.texts.get(docker_daemon.PATH), seen.texts.get(self._earlier_path)
        if wanted:
            self._new_text: str | None = docker_daemon.with_fluentd(self._text, version)
        else:
            self._new_text = docker_daemon.restored(self._text, self._original()) if self._earlier else self._text
        self.changes: list[str] = []
        self.restarts: list[str] = []
        self.warnings: list[str] = []

    def _original(self) -> str | None:
        try:
            earlier = json.loads(self._earlier or "")
            if earlier["format"] <= _FORMAT:
                return None if earlier["text"] is None else str(earlier["text"])
        except (KeyError, TypeError, ValueError):
            pass
        raise NodeError(
            f"{self._earlier_path} is damaged or of a newer format. Restore {docker_daemon.PATH}, and delete it."
        )

    def converge(self, restart: bool, check_mode: bool) -> None:
        edits = self._new_text != self._text
        if edits:
            self.changes.append(f"{'set' if self._wanted else 'restore'} Docker's log driver")
        if not check_mode:
            self._write(edits)
        runs_ours = self._runs_fluentd() if self._wanted or edits else None
        is_plain_to_see = self._wanted and runs_ours is False  # Docker tells its driver, but not the options
        if not (is_plain_to_see or (edits and runs_ours)):
            return
        if restart:
            self.changes.append(RESTART)
            self.restarts.append("Docker and its pods")
            if not check_mode:
                self._remote.service("docker", "restarted", force_dependent_services=True)
        else:
            advice = _RESTART if is_plain_to_see else _RESTART_BY_HAND
            self.warnings.append(f"Docker on {self._remote.host} takes the log driver only after a restart. {advice}")

    def _write(self, edits: bool) -> None:
        if edits and not self._earlier:  # first, so that an interruption cannot lose it
            self._remote.files({self._earlier_path: json.dumps({"format": _FORMAT, "text": self._text}).encode()})
        if edits and self._new_text is None:
            self._remote.files(remove=[docker_daemon.PATH])
        elif edits:
            self._remote.files({docker_daemon.PATH: (self._new_text or "").encode()})
        if self._earlier and not self._wanted:
            self._remote.files(remove=[self._earlier_path])

    def _runs_fluentd(self) -> bool | None:
        try:
            driver = self._remote.run("ask Docker", "docker.exe", "info", "--format", "{{json .LoggingDriver}}")
        except NodeError:  # it does not run, and will read the file when it starts
            return None
        return "fluentd" in driver

    def hops(self) -> Iterator[health.Hop]:
        if self._wanted:
            yield health.check("docker", "daemon.json lacks our log settings" if self._new_text != self._text else None)
            if self._runs_fluentd() is False:
                yield health.check("docker", "Docker still uses its earlier log driver", _RESTART)
