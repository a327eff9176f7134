"""windows_exporter, and its predecessor wmi_exporter, as a program to install."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from .._core import health
from .._windows import command_line, msi, port_keys
from .._windows.download import Downloader, InstallerFile
from .._windows.firewall import FirewallRule, open_to_others, untouchable
from .._windows.port_keys import PortKeys
from .._windows.program import SLOTS, NodeProgram
from .._windows.remote import Remote
from .._windows.snapshots import ORIGINAL
from .._windows.state import Observation, Service
from . import event_log, extra_flags, own_flags, settings, web_config
from .settings import ROLE, Settings

RULE_NAME = "blindspot-windows-exporter"
# Ours, and those that the MSIs make, which would otherwise keep the port open to everyone.
_RULE_NAMES = rf"\|Name=({RULE_NAME}|windows_exporter|(windows_exporter|WMI Exporter) \(HTTP \d*\))\|"
_SLACK_SECONDS = 30  # for the remote call itself
_HEALTH_LINES = r"^(windows|wmi)_exporter_(build_info|collector_success)\{.*"


def is_run_by_wmco(seen: Observation) -> bool:
    return any(service.description.startswith("OpenShift managed") for service in seen.services.values())


def version_of_named_installer(given: Mapping[str, Any], downloader: Downloader) -> str | None:
    """Fetch and check the installer if the user gave a URL or a checksum. The default is fetched only when needed."""
    if not given.get("install", True) or not {"msi_url", "checksum"} & set(given):
        return None
    if "version" in given:
        Settings.of(given)  # its refusals say more than a failed download would
    found = downloader.examine(settings.source(given))
    return msi.version_of(found.path, found.source, settings.UPGRADE_CODE, given.get("version"))


class Exporter(NodeProgram):
    role = ROLE
    upgrade_code = settings.UPGRADE_CODE
    service_names = ("windows_exporter", "wmi_exporter")
    option_names = (extra_flags.NOTE,)
    live_files = ("tls.crt", "tls.key", "web.yaml")

    def __init__(self, given: Mapping[str, Any], sources: list[str], keys: PortKeys, downloader: Downloader) -> None:
        super().__init__(settings.source(given), downloader)
        self._settings, self._keys = Settings.of(given), keys
        self.version = self._settings.version
        self.title = settings.program_name(self.version)
        self.firewall_rule = FirewallRule.admitting(RULE_NAME, self._settings.port, sources)
        self._rule = self.firewall_rule

    def query(self) -> dict[str, Any]:
        probe = {"port": self._settings.port, "tls": self._settings.tls, "lines": _HEALTH_LINES}
        probe.update({"authorization": self._keys.logins[0].header} if self._keys.logins else {})
        query = super().query()
        return {**query, "read": [*query["read"], own_flags.STOCK_CONFIG], "firewall": _RULE_NAMES, "probe": probe}

    def check_installer(self, file: InstallerFile) -> None:
        msi.version_of(file.path, file.source, self.upgrade_code, self.version)

    def installer_properties(self) -> str:
        """The MSI starts the service at once, and that first start must not offer another port or plain HTTP."""
        return command_line.msi_properties(
            {
                "ENABLED_COLLECTORS": ",".join(self._settings.collectors),
                "LISTEN_PORT": str(self._settings.port),
                "REMOTE_ADDR": ",".join(self._rule.sources),
                "LISTEN_ADDR": "127.0.0.1" if self._settings.tls else "",
            }
        )

    def files(self, slot: str) -> dict[str, bytes | None]:
        if not self._settings.tls:
            return {}
        web = web_config.text(self.path(f"{slot}/tls.crt"), self.path(f"{slot}/tls.key"), self._keys.logins)
        return {"tls.crt": self._keys.certificate, "tls.key": self._keys.key, "web.yaml": web.encode()}

    def _flags(self, slot: str, has_config_file: bool = False) -> dict[str, str | None]:
        """A configuration file, which is the admin's, can set whatever no flag sets."""
        no_tls = "" if has_config_file and self._settings.can_serve_tls else None
        return {
            "--collectors.enabled": ",".join(self._settings.collectors),
            self._settings.listen_flag: f":{self._settings.port}",
            "--web.config.file": self.path(f"{slot}/web.yaml") if self._settings.tls else no_tls,
            "--telemetry.path": "/metrics" if has_config_file else None,
        }

    def inheriting(self, new: Service, old: Service, seen: Observation) -> Service:
        command = own_flags.carried(old.command, new.command, seen.texts)
        return replace(super().inheriting(new, old, seen), command=command, options=old.options)

    def refusal(self, remote: Remote, service: Service) -> str:
        return own_flags.refusal(remote, service)

    def launched(self, service: Service, slot: str) -> Service:
        service = extra_flags.applied(service, self._settings.flags)
        flags = self._flags(slot, has_config_file="--config.file" in service.command)
        return replace(service, command=command_line.with_flags(service.command, flags))

    def problem(self, seen: Observation, slot: str, started_after: int = 0) -> str | None:
        port = self._settings.port
        if "error" in seen.probe:
            return f"nothing answers on port {port} ({seen.probe['error'].rstrip('.')}); see the Application event log"
        if not _collectors(seen):
            return f"port {port} answers {seen.probe['status']!r}, without the exporter's metrics"
        built = re.findall(r'_build_info\{.*\bversion="v?([0-9.]+)', "\n".join(seen.probe["lines"]))
        return f"version {built[0]} answers on port {port}" if built and built[0] != self.version else None

    def own_error(self, remote: Remote, since: int, now: int) -> str:
        return event_log.last_error(remote, self.title, now - since + _SLACK_SECONDS)

    def warnings(self, before: Observation, after: Observation) -> list[str]:
        warnings = super().warnings(before, after)
        if others := self._rules_of_others(after):
            warnings.append(f"On this node, {others.detail}. {others.fix}")
        theirs = None if ORIGINAL in before.files else self.service(before)
        if theirs and theirs.running and not _collectors(before):
            url = f"{'https' if self._settings.tls else 'http'}://NODE:{self._settings.port}/metrics"
            warnings.append(
                f"The exporter that was on this node had another port, path, scheme or login, and now serves {url}. "
                "Adapt any other Prometheus that scrapes it."
            )
        earlier = self.installed_version(before)
        if earlier and settings.program_name(earlier) != self.title:
            old, new = (name.partition("_")[0] for name in (settings.program_name(earlier), self.title))
            warnings.append(f"The metric prefix changes from {old}_ to {new}_. Adapt your own queries and alerts.")
        if failing := _failing(after):
            warnings.append(f"These collectors fail: {failing}. See the Application event log.")
        return warnings

    def _rules_of_others(self, seen: Observation) -> health.Hop | None:
        """About the rules that open our port too widely and that no run removes."""
        ours_to_change = {rule.name for rule in seen.firewall} - untouchable(seen.firewall, self._rule)
        names = sorted(open_to_others(seen.inbound_rules, self._rule, self.title) - ours_to_change)
        if not names:
            return None
        commands = "; ".join(f'netsh advfirewall firewall delete rule name="{name}"' for name in names)
        return health.Hop(
            "firewall",
            health.WARNING,
            f"the firewall rule {', '.join(names)} may admit others, and stays because it is not ours",
            f"If nothing else needs it, run in PowerShell on the node: {commands}",
        )

    def hops(self, seen: Observation) -> Iterator[health.Hop]:
        failing = _failing(seen)
        yield health.check(
            "collectors", failing and f"failing: {failing}", "See the Application event log.", state=health.WARNING
        )
        ours = [
            rule for rule in seen.firewall if rule.name == RULE_NAME and rule.admits and rule.port == self._rule.port
        ]
        if not ours:
            yield health.check("firewall", f"no rule of ours opens port {self._rule.port}")
        kept = untouchable(seen.firewall, self._rule)
        differs = [rule for rule in seen.firewall if rule.admits and rule.name not in kept] != [self._rule]
        others = self._rules_of_others(seen)
        if others:
            yield others
        if differs or not others:
            problem = "the rules differ from the wanted networks" if differs else None
            yield health.check("firewall", problem, detail=" ".join(self._rule.sources), state=health.WARNING)
        if self._settings.tls:
            slot = self.slot(self.service(seen)) or SLOTS[0]
            yield from port_keys.hops(self.stale_files(seen, slot), "tls.crt", "web.yaml")


def _collectors(seen: Observation) -> dict[str, str]:
    return dict(re.findall(r'_collector_success\{collector="([^"]+)"\} (\S+)', "\n".join(seen.probe.get("lines", []))))


def _failing(seen: Observation) -> str:
    return ", ".join(sorted(name for name, value in _collectors(seen).items() if value != "1"))
