"""See modules/win_fluentd.py."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..module_utils._core import health, inputs, options
from ..module_utils._core.errors import InputError
from ..module_utils._core.options import Table
from ..module_utils._windows.installer import Installer
from ..module_utils._windows.state import Observation
from ..module_utils._windows_logs import accounts, service, settings, stopping
from ..module_utils._windows_logs.bundle import Bundle
from ..module_utils._windows_logs.docker import LogDriver
from ..module_utils._windows_logs.node_token import Issuer
from ..plugin_utils._node_action import STATE, TABLES, NodeAction, downloader

_PACKAGE = settings.VARIABLES.only("package_url", "version", "checksum", *settings.REQUESTS, "event_channels").changed(
    "event_channels", description="The event channels that the configuration follows, and that the host must have."
)
_OWN = Table(
    "",
    options.choice(
        "state",
        f"{STATE.description} `stopped` keeps fluentd from sending, and leaves its positions and buffers.",
        *(*STATE.choices, "stopped"),
        default=STATE.default,
    ),
    options.text("src", "The folder on the controller that `fluentd_config` has written. Needed to install."),
    options.choice(
        "runtime", "`docker` also points Docker's log driver at fluentd.", "containerd", "docker", default="containerd"
    ),
    options.text("docker_version", "Docker's version, which decides the names of the log driver's options."),
    options.number("metrics_port", "The `metrics_port` of the configuration, to be opened in the firewall.", 1, 65535),
    replace(
        options.ALLOWED_SOURCES, description="The networks that may reach that port. Without any, it stays closed."
    ),
    options.listing(
        "accounts",
        "The node's ServiceAccounts, as a `job` has them. Unless it holds a working token of the first, it gets one.",
    ),
    options.text("accounts_namespace", "Their namespace."),
    options.text("hint", "A sentence that is added to the error if no record arrives."),
)


class ActionModule(NodeAction):
    tables = (_OWN, _PACKAGE, *TABLES)

    def program(self) -> service.Fluentd:
        given: dict[str, Any] = {} if self.removes else {**self.given, **self.secrets}
        if self.installs and "src" not in given:
            raise InputError("Set src: the folder that fluentd_config has written.")
        if self.installs and given.get("version", "").count(".") < 2:
            given["version"] = service.version_of_named_installer(given, downloader(self)) or settings.version(given)
        bundle = Bundle(Path(self._loader.get_basedir(), Path(given["src"]).expanduser())) if "src" in given else None
        program = service.Fluentd(
            given,
            downloader(self),
            bundle.files if bundle else lambda place: {},
            given.get("hint", ""),
            self.port_keys if bundle and "tls_secret" in given else None,
            self._issuer if self.installs and given.get("accounts") else None,
        )
        program.measures_backlog = self.removes
        return program

    @cached_property
    def _issuer(self) -> Issuer:
        inputs.require("", self.given, ["accounts_namespace"], " with accounts")
        namespace = self.given["accounts_namespace"]

        def issue() -> str:
            self.hidden.add(token := accounts.issue(self.cluster, namespace, self.given["accounts"][0]))
            return token

        return Issuer(accounts.uids(self.cluster, namespace, self.given["accounts"]), issue)

    def _log_driver(self, installer: Installer, seen: Observation) -> LogDriver:
        wanted = not self.removes and self.given.get("runtime") == "docker"
        return LogDriver(self.remote, installer.program, seen, wanted, self.given.get("docker_version", ""))

    def converge(self, installer: Installer, seen: Observation) -> None:
        if self.given.get("state") == "stopped":
            stopping.keep_stopped(installer, self.remote, seen)
            return
        if self.removes and not self.given.get("discard_undelivered"):
            seen = stopping.Drain(installer, self.program(), self.remote, self.this_run.wait_timeout).complete(seen)
        driver = self._log_driver(installer, seen)
        if not self.removes:
            installer.ensure(seen)
        driver.converge(_PACKAGE.value(self.given, "restart_docker"), installer.check_mode)
        if self.removes:
            installer.remove(seen)
        installer.changes += driver.changes
        installer.foreign += driver.changes
        installer.restarts += driver.restarts
        installer.warnings += driver.warnings

    def hops(self, installer: Installer, seen: Observation) -> Iterator[health.Hop]:
        yield from self._log_driver(installer, seen).hops()
        yield from installer.hops(seen)
