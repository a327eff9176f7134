"""fluentd as a program to install, from fluent-package's MSI or from a gem."""

from __future__ import annotations

import json
import ntpath
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Callable

from ...module_utils._model import health, log_pipeline, windows_logging
from ...module_utils._model.errors import NodeError
from ...module_utils._model.log_pipeline import Pipeline
from ...module_utils._model.windows_logging import ROLE
from ...module_utils._model.windows_state import Observation, Service
from ...module_utils._render import certificates, docker_daemon
from ...module_utils._render import fluentd as render
from .. import _fluentd, _gem, _msi
from .._download import Downloader
from . import docker
from .program import SLOTS, Program
from .remote import Remote

SERVICE = "fluentdwinsvc"
EXPIRY_WARNING_DAYS = 30
# Windows keeps no record of a gem, so we keep its version and the file itself.
_GEM_VERSION, _GEM_FILE = "installed-gem.txt", "installed.gem"
_STATUS = "state/status.json"
_STATUS_MAX_AGE = 20
_ALWAYS_THERE = ("application", "security", "system")
_CERTIFICATES = {render.STORE_CERT: "the client certificate", render.STORE_CA: "the store's CA"}


def _version_of(path: Path, given: Mapping[str, Any], wanted: str | None) -> str:
    source = windows_logging.source(given)
    if windows_logging.is_gem(given):
        return _gem.version_of(path, source, wanted)
    return _msi.version_of(path, source, windows_logging.UPGRADE_CODE, wanted)


def version_of_named_installer(given: Mapping[str, Any], downloader: Downloader) -> str | None:
    """Fetch and check the package if the user gave a URL or a checksum. The default is fetched only when needed."""
    version = None
    if {"package_url", "checksum"} & set(given):
        version = _version_of(downloader.fetch(windows_logging.source(given)), given, given.get("version"))
    windows_logging.check_version({**given, "version": version} if version else given)
    return version


def _seconds(timestamp: str) -> float:
    return datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()


class Fluentd(Program):
    role = ROLE
    upgrade_code = windows_logging.UPGRADE_CODE
    service_names = (SERVICE,)
    option_names = ("fluentdopt",)
    keeps_state = True

    def __init__(
        self,
        given: Mapping[str, Any],
        downloader: Downloader,
        pipeline: Callable[[str, str], Pipeline],
        kept: Collection[str] = (),
        hint: str = "",
    ) -> None:
        """`pipeline` takes the folders for configuration and state. `kept` are files to leave as the node has them."""
        super().__init__(windows_logging.source(given), downloader)
        self._given, self._pipeline, self._kept, self._hint = given, pipeline, kept, hint
        self._is_gem = windows_logging.is_gem(given)
        self.version = windows_logging.version(given)
        self.title, self.installer_suffix = ("fluentd", ".gem") if self._is_gem else ("fluent-package", ".msi")

    def _forward(self, relative: str) -> str:
        return self.path(relative).replace("\\", "/")

    def query(self) -> dict[str, Any]:
        own = [_STATUS, _GEM_VERSION, docker.EARLIER, *(f"{slot}/{name}" for slot in SLOTS for name in _CERTIFICATES)]
        query = super().query()
        return {**query, "read": [*query["read"], *map(self.path, own), docker_daemon.PATH], "programs": ["ruby.exe"]}

    def _gem_version(self, seen: Observation) -> str | None:
        return seen.texts.get(self.path(_GEM_VERSION))

    def installed_version(self, seen: Observation) -> str | None:
        return super().installed_version(seen) or self._gem_version(seen)

    def installer_on_node(self, seen: Observation) -> str | None:
        return self.path(_GEM_FILE) if _GEM_FILE in seen.files else super().installer_on_node(seen)

    def check(self, seen: Observation, is_ours: bool) -> None:
        service = self.service(seen)
        if service and not is_ours and (service.running or service.start_mode in ("auto", "delayed")):
            raise NodeError(
                f"The node runs a fluentd that is not ours, so it was left alone. Stop and disable {SERVICE} first."
            )
        if seen.product if self._is_gem else self._gem_version(seen):
            raise NodeError(
                f"The node has fluentd from {'an MSI' if self._is_gem else 'a gem'}. Give such a package in "
                f"{ROLE}_package_url, or uninstall first."
            )
        if self._is_gem and "ruby.exe" not in seen.programs:
            raise NodeError(
                f"A gem needs Ruby, and the node has no ruby.exe on its path. Give an MSI in {ROLE}_package_url."
            )

    def _ruby(self, seen: Observation, script: str) -> list[str]:
        """The start of a command that runs a script of the service's Ruby, as the service itself does."""
        service = self.service(seen)
        command = service.command.replace('"', "").replace("/", "\\") if service else seen.programs.get("ruby.exe", "")
        folder = ntpath.dirname(command.partition(".exe")[0])
        return [ntpath.join(folder, "ruby.exe"), ntpath.join(folder, script)]

    def install(self, remote: Remote, seen: Observation, installer: str, version: str, as_ours: bool) -> None:
        if not installer.endswith(".gem"):
            super().install(remote, seen, installer, version, as_ours)
            return
        gem, earlier = self._ruby(seen, "gem"), self._gem_version(seen)
        plugins = ["fluent-plugin-windows-eventlog"] if self._given.get("event_channels", True) else []
        remote.run("install the gem", *gem, "install", "--no-document", "--conservative", installer, *plugins)
        if earlier and earlier != version:  # Ruby would run the newer of two
            remote.run("remove the earlier gem", *gem, "uninstall", "fluentd", "--version", earlier, "--force")
        remote.files({self.path(_GEM_VERSION): version.encode()}, {self.path(_GEM_FILE): installer})
        if not self.service(seen):
            remote.run("register the service", *self._ruby(seen, "fluentd"), "--reg-winsvc", "i")

    def uninstall(self, remote: Remote, seen: Observation) -> None:
        version = self._gem_version(seen)
        if not version:
            super().uninstall(remote, seen)
            return
        if self.service(seen):
            remote.service(SERVICE, "absent")
        remote.run(
            "remove the gem",
            *self._ruby(seen, "gem"),
            "uninstall",
            "fluentd",
            "--version",
            version,
            "--force",
            "--executables",
        )
        remote.files(remove=[self.path(_GEM_VERSION), self.path(_GEM_FILE)])

    def check_installer(self, path: Path) -> None:
        _version_of(path, self._given, self.version)

    def files(self, slot: str) -> dict[str, bytes | None]:
        texts = _fluentd.render(self._pipeline(self._forward(slot), self._forward("state")))
        return {name: None if name in self._kept else text.encode() for name, text in texts.items()}

    def _arguments(self, slot: str) -> list[str]:
        return ["-c", self._forward(f"{slot}/{render.CONFIG}"), "-p", self._forward(f"{slot}/plugins")]

    def launched(self, service: Service, slot: str) -> Service:
        words = [*self._arguments(slot), "-o", self._forward("state/log/fluentd.log")]
        return replace(
            service, options={"fluentdopt": " ".join(word if word[0] == "-" else f'"{word}"' for word in words)}
        )

    def validate(self, remote: Remote, seen: Observation, slot: str) -> None:
        remote.run("use the new configuration", *self._ruby(seen, "fluentd"), "--dry-run", "-q", *self._arguments(slot))
        for channel in self._given.get("event_channels", ()):
            if channel.lower() not in _ALWAYS_THERE:  # fluentd would only log a warning
                remote.run(f"find the event channel {channel}", "wevtutil.exe", "get-log", channel)

    def _status(self, seen: Observation) -> dict[str, Any]:
        try:
            status = dict(json.loads(seen.texts.get(self.path(_STATUS), "{}")))
        except ValueError:
            return {}
        return status if status.get("format") == log_pipeline.STATUS_FORMAT else {}

    def problem(self, seen: Observation, slot: str, started_after: int = 0) -> str | None:
        status, log = self._status(seen), f"see its log in {self.path('state/log')}"
        if status.get("config_dir") != self._forward(slot) or _seconds(status["started"]) < started_after:
            return f"it has not started with this configuration; {log}"
        age = seen.time - _seconds(status["updated"])
        return f"it has shown no life for {age:.0f} s; {log}" if age > _STATUS_MAX_AGE else None

    def delivery_problem(self, seen: Observation) -> str | None:
        status = self._status(seen)
        if status.get("failing"):
            return f"{status['last_error'].rstrip('.')}{self._hint}"
        return None if status.get("delivered") else "the store has confirmed no record yet"

    def warnings(self, before: Observation, after: Observation) -> list[str]:
        return super().warnings(before, after) + [
            f"{hop.detail}. {hop.fix}" for hop in self._side_hops(after) if hop.fix
        ]

    def hops(self, seen: Observation) -> Iterator[health.Hop]:
        yield from self._side_hops(seen)
        status = self._status(seen)
        detail = f"{status['delivered']} records confirmed, {status['buffered_bytes']} bytes waiting"
        fix = f"Check the store and the way to it from the node. Records wait in {self.path('state')}."
        yield health.check("delivery", self.delivery_problem(seen), fix, detail)

    def _side_hops(self, seen: Observation) -> Iterator[health.Hop]:
        status, slot = self._status(seen), self.slot(self.service(seen))
        for name, title in _CERTIFICATES.items():
            if text := seen.texts.get(self.path(f"{slot}/{name}")):
                # A CA bundle works while any of its certificates does.
                end = (
                    max(certificates.expiries(title, text))
                    if name == render.STORE_CA
                    else certificates.expiry(title, text)
                )
                days = (end - datetime.now(timezone.utc)).total_seconds() / 86400
                problem = f"{title} {'expired' if days < 0 else 'expires'} on {end:%Y-%m-%d}"
                fix = "Renew it, and run blindspot.openshift.install again."
                state = health.BROKEN if days < 0 else health.WARNING
                yield health.check("certificate", problem if days <= EXPIRY_WARNING_DAYS else None, fix, problem, state)
        if status.get("metadata") == "failing":
            problem = f"records lack pod labels: {status['metadata_error']}"
            yield health.check("metadata", problem, f"Check {ROLE}_api_url from the node.", state=health.WARNING)
        if status.get("rejected"):
            problem = f"the store rejected {status['rejected']} records, the last with: {status['last_rejection']}"
            yield health.check(
                "rejected", problem, f"They are kept in {self.path('state/rejected.jsonl')}.", state=health.WARNING
            )
