"""fluentd as a program to install, from fluent-package's MSI or from a gem."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Callable

from .._core import certificates, health
from .._core.errors import InputError, NodeError
from .._windows import msi, port_keys
from .._windows.download import Downloader, InstallerFile
from .._windows.firewall import ONLY_ITSELF, FirewallRule
from .._windows.nodes import merge_networks
from .._windows.port_keys import PortKeys
from .._windows.program import SLOTS, Delivery, NodeProgram
from .._windows.remote import Remote
from .._windows.state import Observation, Service
from . import config as render
from . import delivery, docker, docker_daemon, gem, gem_file, node_token, settings
from . import pipeline as log_pipeline
from .gem import SERVICE, Gem
from .settings import ROLE

EXPIRY_WARNING_DAYS = 30
RULE_NAME = "blindspot-windows-logging"
# Any user may create these before the MSI does, and then put Ruby code where the service finds it.
_PACKAGE_FOLDERS = (r"C:\opt", r"C:\opt\fluent")
_STATUS = "state/status.json"
_TOKEN = f"state/{log_pipeline.TOKEN_FILE}"
_STATUS_MAX_AGE = 20
_LOGS = ("state/log/fluentd-supervisor-0.log", "state/log/fluentd-0.log")
_ERROR = re.compile(r"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [-+]\d{4}) \[(?:error|fatal)\]: (.+)", re.M)
_ALWAYS_THERE = ("application", "security", "system")
_CREDENTIAL = re.compile(r"credentials/store-(?:(.+)\.)?(ca\.crt|client\.crt|client\.key|token)")
_TITLES = {"ca.crt": "CA", "client.crt": "client certificate", "client.key": "client key", "token": "token"}


def _version_of(file: InstallerFile, given: Mapping[str, Any], wanted: str | None) -> str:
    if settings.is_gem(given):
        return gem_file.version_of(file.path, file.source, wanted)
    return msi.version_of(file.path, file.source, settings.UPGRADE_CODE, wanted)


def version_of_named_installer(given: Mapping[str, Any], downloader: Downloader) -> str | None:
    """Fetch and check the package if the user gave a URL or a checksum. The default is fetched only when needed."""
    version = None
    if not settings.names_a_file(given):
        settings.check_version(given)
        return None  # the record may have the rest
    if {"package_url", "checksum"} & set(given):
        version = _version_of(downloader.examine(settings.source(given)), given, given.get("version"))
    settings.check_version({**given, "version": version} if version else given)
    return version


def _title(file: str) -> str | None:
    """Of the credentials that expire or are renewed."""
    if not (match := _CREDENTIAL.fullmatch(file)):
        return None
    return f"the {_TITLES[match[2]]} for {match[1] or 'the store'}"


def _seconds(timestamp: str) -> float:
    return datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()


def _folder_hop(seen: Observation) -> health.Hop | None:
    if not seen.foreign_owners:
        return None
    folder, owner = min(seen.foreign_owners.items())
    return health.Hop(
        "folder",
        health.WARNING,
        f"{folder} belongs to the account {owner}, which could make fluentd run its code as SYSTEM",
        f"If you trust what it holds, run on the node: icacls {folder} /setowner *S-1-5-32-544 /T "
        f"and then: icacls {folder} /remove:g *{owner} /T",
    )


class Fluentd(NodeProgram):
    role = ROLE
    upgrade_code = settings.UPGRADE_CODE
    service_names = (SERVICE,)
    option_names = ("fluentdopt",)
    keeps_state = True
    measures_backlog = False  # only a removal needs that
    readable_files = (render.CONFIG,)
    live_files = tuple(render.METRICS_FILES.values())
    state_secrets = (_TOKEN,)

    def __init__(
        self,
        given: Mapping[str, Any],
        downloader: Downloader,
        configuration: Callable[[str], dict[str, bytes | None]],
        hint: str = "",
        keys: PortKeys | None = None,
        issuer: node_token.Issuer | None = None,
    ) -> None:
        """`configuration` gives the files for a folder on the node. `hint` is for when no record arrives."""
        super().__init__(settings.source(given), downloader)
        self._given, self._configuration, self._hint = given, configuration, hint
        self._keys, self._issuer = keys, issuer
        self._is_gem = settings.is_gem(given)
        self.version = settings.version(given)
        if "metrics_port" in given:
            sources = given.get("allowed_sources") or ONLY_ITSELF
            self.firewall_rule = FirewallRule.admitting(RULE_NAME, given["metrics_port"], merge_networks(sources))
        self.title, self.installer_suffix = ("fluentd", ".gem") if self._is_gem else ("fluent-package", ".msi")

    def _forward(self, relative: str) -> str:
        return self.path(relative).replace("\\", "/")

    def _certificates(self) -> dict[str, str]:
        names = {render.STORE_CERT, render.STORE_CA, *self.files(SLOTS[0])}
        return {name: title for name in sorted(names) if name.endswith(".crt") and (title := _title(name))}

    def query(self) -> dict[str, Any]:
        own = [
            _STATUS,
            gem.VERSION,
            gem.CHANGING,
            docker.EARLIER,
            *(f"{slot}/{name}" for slot in SLOTS for name in self._certificates()),
        ]
        query = super().query()
        return {
            **query,
            "read": [*query["read"], *map(self.path, own), docker_daemon.PATH],
            "firewall": rf"\|Name={RULE_NAME}\|",
            "programs": ["ruby.exe"],
            "sizes": self.measures_backlog,
            "owned_by_admins": [] if self._is_gem else list(_PACKAGE_FOLDERS),
        }

    def _gem_version(self, seen: Observation) -> str | None:
        return Gem(self.path, seen).version

    def installed_version(self, seen: Observation) -> str | None:
        return super().installed_version(seen) or self._gem_version(seen)

    def installer_on_node(self, seen: Observation) -> str | None:
        return self.path(gem.FILE) if gem.FILE in seen.files else super().installer_on_node(seen)

    def check(self, seen: Observation, is_ours: bool) -> None:
        service = self.service(seen)
        if service and not is_ours and (service.running or service.start_mode in ("auto", "delayed")):
            raise NodeError(
                f"The node runs a fluentd that is not ours, so it was left alone. Stop and disable {SERVICE} first."
            )
        if seen.product if self._is_gem else self._gem_version(seen):
            raise NodeError(settings.other_kind(has_gem=not self._is_gem))
        if not is_ours and (hop := _folder_hop(seen)):
            raise NodeError(f"{hop.detail}. {hop.fix}")
        if self._is_gem and "ruby.exe" not in seen.programs:
            raise NodeError(
                f"A gem needs Ruby, and the node has no ruby.exe on its path. Give an MSI in {ROLE}_package_url."
            )

    def installer(self) -> Path:
        if not settings.names_a_file(self._given):
            raise InputError(settings.NO_GEM)
        return super().installer()

    def install(self, remote: Remote, seen: Observation, installer: str, version: str, as_ours: bool) -> None:
        if installer.endswith(".gem"):
            plugins = ["fluent-plugin-windows-eventlog"] if self._given.get("event_channels", True) else []
            Gem(self.path, seen).install(remote, installer, version, plugins)
        else:
            super().install(remote, seen, installer, version, as_ours)

    def uninstall(self, remote: Remote, seen: Observation) -> None:
        if self._gem_version(seen):
            Gem(self.path, seen).uninstall(remote)
        else:
            super().uninstall(remote, seen)

    def check_installer(self, file: InstallerFile) -> None:
        _version_of(file, self._given, self.version)

    def files(self, slot: str) -> dict[str, bytes | None]:
        files = self._configuration(self._forward(slot))
        if not self._keys:
            return files
        digests = "".join(f"{hashlib.sha256(login.header.encode()).hexdigest()}\n" for login in self._keys.logins)
        return {**files, **dict(zip(self.live_files, (self._keys.certificate, self._keys.key, digests.encode())))}

    def deliveries(self, seen: Observation) -> Sequence[Delivery]:
        issuer, service = self._issuer, self.service(seen)
        status = self.status(seen) if service and service.running else {}
        if not issuer or not node_token.is_needed(status, issuer.uids, seen.time):
            return ()
        return [Delivery("give it a new token", _TOKEN, lambda: issuer.issue().encode())]

    def launched(self, service: Service, slot: str) -> Service:
        # On Windows, fluentd writes fluentd-0.log and fluentd-supervisor-0.log beside the name that -o gives.
        words = [*render.arguments(self._forward(slot)), "-o", self._forward("state/log/fluentd.log")]
        return replace(
            service, options={"fluentdopt": " ".join(word if word[0] == "-" else f'"{word}"' for word in words)}
        )

    def validate(self, remote: Remote, seen: Observation, slot: str) -> None:
        arguments = render.arguments(self._forward(slot))
        remote.run("use the new configuration", *gem.ruby(seen, "fluentd"), "--dry-run", "-q", *arguments)
        for channel in self._given.get("event_channels", ()):
            if channel.lower() not in _ALWAYS_THERE:  # fluentd would only log a warning
                remote.run(f"find the event channel {channel}", "wevtutil.exe", "get-log", channel)

    def status(self, seen: Observation) -> dict[str, Any]:
        try:
            status = dict(json.loads(seen.texts.get(self.path(_STATUS), "{}")))
        except ValueError:
            return {}
        return status if status.get("format") == log_pipeline.STATUS_FORMAT else {}

    def problem(self, seen: Observation, slot: str, started_after: int = 0) -> str | None:
        status, log = self.status(seen), f"see its log in {self.path('state/log')}"
        if status.get("config_dir") != self._forward(slot) or _seconds(status["started"]) < started_after:
            return f"it has not started with this configuration; {log}"
        age = seen.time - _seconds(status["updated"])
        return f"it has shown no life for {age:.0f} s; {log}" if age > _STATUS_MAX_AGE else None

    def delivery_problem(self, seen: Observation) -> str | None:
        status = self.status(seen)
        problems = (delivery.problem(name, output, self._hint) for name, output in delivery.outputs(status))
        return node_token.problem(status) or next(filter(None, problems), None)

    def own_error(self, remote: Remote, since: int, now: int) -> str:
        texts = self.read(remote, list(map(self.path, _LOGS))).values()
        errors = [
            (datetime.strptime(stamp, "%Y-%m-%d %H:%M:%S %z").timestamp(), message)
            for text in texts
            for stamp, message in _ERROR.findall(text)
        ]
        # The first one is the cause. The supervisor then only says that its worker has died.
        return str(min((one for one in errors if one[0] >= since), default=(0, ""))[1])

    def warnings(self, before: Observation, after: Observation) -> list[str]:
        fixes = [(hop.detail, health.for_role(ROLE, asdict(hop))["fix"]) for hop in self._side_hops(after) if hop.fix]
        return super().warnings(before, after) + [f"{detail}. {fix}" for detail, fix in fixes]

    def hops(self, seen: Observation) -> Iterator[health.Hop]:
        yield from node_token.hops(self.status(seen))
        yield from self._drift_hops(seen)
        yield from self._side_hops(seen)
        if seen.firewall != ([self.firewall_rule] if self.firewall_rule else []):
            yield health.check("firewall", "the rule for the metrics' port is not as wanted", state=health.WARNING)
        yield from delivery.hops(self.status(seen), self.path("state"), self._hint)

    def _drift_hops(self, seen: Observation) -> Iterator[health.Hop]:
        """What a run would now put on the node. Once records have stopped, that is the likely cause."""
        service = self.service(seen)
        slot = self.slot(service) or SLOTS[0]
        present = seen.files_in(slot)
        stale = [
            name
            for name, data in self.files(slot).items()
            if data is not None and present.get(name) != hashlib.sha256(data).hexdigest()
        ]
        if self._keys:
            yield from port_keys.hops(stale, render.METRICS_FILES["cert_file"], render.METRICS_FILES["logins_file"])
            stale = [name for name in stale if name not in self.live_files]
        state = health.BROKEN if self.status(seen).get("failing") else health.WARNING
        if replaced := list(filter(None, map(_title, stale))):
            yield health.check(
                "certificate", f"the node lacks the current version of {', '.join(replaced)}", state=state
            )
        elif stale or (service and self.launched(service, slot) != service):
            problem = f"the node lacks the current version of {', '.join(stale) or 'the options of the service'}"
            yield health.check("configuration", problem, state=health.WARNING)

    def _side_hops(self, seen: Observation) -> Iterator[health.Hop]:
        status, slot = self.status(seen), self.slot(self.service(seen))
        if hop := _folder_hop(seen):
            yield hop
        for name, title in self._certificates().items():
            if text := seen.texts.get(self.path(f"{slot}/{name}")):
                # A CA bundle works while any of its certificates does.
                end = (
                    max(certificates.expiries(title, text))
                    if name.endswith("ca.crt")
                    else certificates.expiry(title, text)
                )
                days = (end - datetime.now(timezone.utc)).total_seconds() / 86400
                problem = f"{title} {'expired' if days < 0 else 'expires'} on {end:%Y-%m-%d}"
                fix = f"Renew it. {health.RERUN}"
                state = health.BROKEN if days < 0 else health.WARNING
                yield health.check("certificate", problem if days <= EXPIRY_WARNING_DAYS else None, fix, problem, state)
        yield from node_token.warnings(status)
        yield from delivery.warnings(status, self.path("state"))
