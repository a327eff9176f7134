"""The settings of `windows_monitoring`, and what each version of the exporter takes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._core import inputs, options, pins, sources, versions
from .._core.errors import InputError
from .._core.options import Table

ROLE = "windows_monitoring"
UPGRADE_CODE = "66A6EB5B-1FC2-4B14-A362-5CEEC6413308"
DEFAULT_PORT = 9182
SET_BY_US = (
    "--collectors.enabled",
    "--web.listen-address",
    "--telemetry.addr",
    "--telemetry.path",
    "--web.config.file",
)
_LONGEST_FLAGS = 4000

_OLDEST, _RENAMED, _FIRST_WITH_TLS, _NEWEST_KNOWN = (0, 9), (0, 13), (0, 16), (0, 31)
_LAST_PATCH = {10: 4, 11: 1, 17: 1, 18: 1, 23: 1, 25: 1, 26: 2, 27: 3, 28: 2, 29: 2, 30: 9, 31: 8}
_DOTNET = ("exceptions", "interop", "jit", "loading", "locksandthreads", "memory", "remoting", "security")
_OLD_DOTNET = " ".join(f"netframework_clr{name}" for name in _DOTNET)
_OLD_CLUSTER = " ".join(f"mscluster_{name}" for name in ("cluster", "network", "node", "resource", "resourcegroup"))
# Collectors by the 0.N line that added or removed them. An unknown one makes the exporter exit.
_ADDED = {
    9: "ad adfs container cpu cs dns hyperv iis logical_disk logon memory msmq mssql net os process service system "
    f"tcp textfile thermalzone vmware {_OLD_DOTNET}",
    12: "dhcp exchange remote_fx terminal_services",
    14: "fsrmquota",
    15: "time",
    16: "cache cpu_info dfsr smtp",
    18: "adcs",
    19: f"scheduled_task {_OLD_CLUSTER}",
    22: "disk_drive teradici_pcoip vmware_blast",
    23: "diskdrive nps",
    24: "physical_disk",
    25: "smb",
    26: "license printer smbclient",
    28: "mscluster",
    29: "netframework perfdata",
    30: "pagefile performancecounter udp update",
    31: "gpu",
}
_REMOVED = {
    23: "disk_drive",
    28: _OLD_CLUSTER,
    29: _OLD_DOTNET,
    30: "perfdata teradici_pcoip vmware_blast",
    31: "cs logon",
}
_SINCE = {name: f"0.{minor}" for minor, names in _ADDED.items() for name in names.split()} | {"filetime": "0.29.1"}
_GONE = {name: f"0.{minor}" for minor, names in _REMOVED.items() for name in names.split()}
# The exporter's own defaults, plus what the console's memory and pod graphs need.
_DEFAULTS = ("container", "cpu", "cs", "logical_disk", "memory", "net", "os", "physical_disk", "service", "system")


def _collector(name: str, value: Any) -> str:
    # YAML reads an unquoted [defaults] as a list.
    word = inputs.text(name, "defaults" if value == ["defaults"] else value).lower().strip("[]")
    if not re.fullmatch(r"[a-z0-9_]+", word):
        raise InputError(f"{name} holds {value!r:.100}, which is not a collector's name. Separate names with commas.")
    return word


def _flag(name: str, value: Any) -> str:
    match = re.fullmatch(r"(--[a-z][a-z0-9.-]*)(?:(=|\s+)(.*))?", inputs.text(name, value))
    if not match:
        raise InputError(f"{name} holds {value!r:.100}, which is no flag. Write --NAME=VALUE, or --NAME.")
    flag, text = match[1], re.sub(r"^([\"'])(.*)\1$", r"\2", match[3] or "")
    if flag in SET_BY_US:
        raise InputError(f"{name} holds {flag}, which the role sets itself. Use its variables instead.")
    if re.search(r'"|%.+%', text):
        raise InputError(f"The value of {flag} in {name} has a double quote or %NAME%, which Windows would alter.")
    return f"{flag}={text}" if match[2] else flag


def _flags(name: str, value: Any) -> list[str]:
    """A value may hold commas and spaces, so only the next flag ends it."""
    flags = inputs.list_of(_flag)(name, re.split(r"[\s,]+(?=--)", value) if isinstance(value, str) else value)
    names = [flag.partition("=")[0] for flag in flags]
    if twice := [flag for flag in names if names.count(flag) > 1]:
        raise InputError(f"{name} has {twice[0]} twice, which the exporter refuses. Keep one.")
    if len(" ".join(flags)) > _LONGEST_FLAGS:
        raise InputError(f"{name} has more than {_LONGEST_FLAGS} characters. Use a file, with --config.file.")
    return flags


VARIABLES = Table(
    f"{ROLE}_",
    options.STATE,
    options.NODE_NAME,
    options.text(
        "node_ip",
        "The address that Prometheus scrapes. Set it for each host. Without it, the role uses the Node's InternalIP.",
        inputs.ip_address,
    ),
    options.text(
        "msi_url",
        "The installer, as a URL or a file on the controller. In it, `{version}` is replaced by the version, and "
        "`{name}` by `windows_exporter` or `wmi_exporter`. Without it, the installer comes from the exporter's "
        "release on GitHub.",
        sources.location,
        may_hold_login=True,
    ),
    options.text(
        "version",
        "The exporter's version, 0.9.0 or newer. A short version such as `0.31` means the last release of that "
        "series. Without it, the version is that of the MSI that you name, or else the one that this release pins.",
        inputs.version,
    ),
    options.text(
        "checksum",
        "The installer's SHA-256. You need not give it for the version that this release pins.",
        inputs.sha256,
    ),
    options.number("port", "The exporter's port.", 1, 65535, DEFAULT_PORT),
    options.listing(
        "collectors",
        "The exporter's collectors. The word `defaults` stands for the exporter's own defaults, plus `memory` and "
        "`container`.",
        inputs.list_of(_collector),
        default=["defaults"],
    ),
    options.listing(
        "flags",
        "More flags for the exporter, such as `--collector.process.include=w3wp`.",
        _flags,
        guard=options.always,
    ),
    options.ALLOWED_SOURCES,
    options.flag(
        "tls",
        "Whether to serve HTTPS, with a certificate from the service CA, and to ask for a generated password. Without "
        "it, an exporter before 0.16 and a node that is only registered are scraped over plain HTTP.",
        True,
    ),
    options.flag("alerts", "Whether to add alerts about the disks and the memory of all Windows nodes.", False),
    options.flag(
        "install",
        "Whether to install the exporter on the node. With `false`, the role only adds or removes the node's target "
        "in Prometheus, and never contacts the node.",
        True,
    ),
)
VARIABLES = VARIABLES.guarding(options.always, "node_ip", "version", "port", "allowed_sources", "tls", "install")
VARIABLES = VARIABLES.guarding(lambda recorded, given: bool({*recorded} - {"defaults", *_DEFAULTS}), "collectors")


def _line(version: str) -> tuple[int, ...]:
    return versions.key(version)[:2]


def program_name(version: str) -> str:
    """The name of the service, the executable and the MSI."""
    return "wmi_exporter" if _line(version) < _RENAMED else "windows_exporter"


def full_version(version: str) -> str:
    """A line such as 0.31 stands for its last release that we know."""
    if version.count(".") == 2:
        return version
    if versions.within(pins.WINDOWS_EXPORTER_VERSION, version):
        return pins.WINDOWS_EXPORTER_VERSION
    return f"{version}.{_LAST_PATCH.get(_line(version)[1], 0)}"


def source(given: Mapping[str, Any]) -> sources.Source:
    version = full_version(given.get("version", pins.WINDOWS_EXPORTER_VERSION))
    template = given.get("msi_url", pins.WINDOWS_EXPORTER_URL)
    location = template.replace("{version}", version).replace("{name}", program_name(version))
    # Otherwise the file has yet to say which version it is.
    is_known = "{version}" in template or given.get("version") == version
    if is_known and version == pins.WINDOWS_EXPORTER_VERSION and "checksum" not in given:
        return sources.Source(location, pins.WINDOWS_EXPORTER_SHA256, ROLE, sources.Voucher.RELEASE)
    return sources.Source(location, given.get("checksum"), ROLE)


def _collectors(wanted: list[str], version: str) -> tuple[str, ...]:
    def has_come(release: str) -> bool:
        return versions.key(release)[:3] <= versions.key(version)[:3]

    offered = {name for name in _SINCE if has_come(_SINCE[name])} - {name for name in _GONE if has_come(_GONE[name])}
    chosen = set(wanted) - {"defaults"}
    for name in sorted(chosen - offered):
        if name in _SINCE:
            event, when = ("removed", _GONE[name]) if has_come(_SINCE[name]) else ("added", _SINCE[name])
            raise InputError(
                f"{ROLE}_collectors holds {name}, which was {event} in {when}, so {version} would "
                f"not start. Take {name} out, or set {ROLE}_version."
            )
        if _line(version) <= _NEWEST_KNOWN:
            hint = inputs.suggestion(name, offered)
            raise InputError(f"{ROLE}_collectors holds {name}, which the exporter {version} does not have. {hint}")
    if "defaults" in wanted:
        chosen |= offered.intersection(_DEFAULTS)
    return tuple(sorted(chosen))


@dataclass(frozen=True)
class Settings:
    version: str
    port: int
    collectors: tuple[str, ...]
    flags: tuple[str, ...]
    tls: bool
    install: bool

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        """Fill in the defaults, and refuse what this version of the exporter cannot do."""
        version = full_version(given.get("version", pins.WINDOWS_EXPORTER_VERSION))
        if _line(version) < _OLDEST:
            raise InputError(f"{ROLE}_version is {version}. The oldest exporter that this role handles is 0.9.0.")
        if given.get("tls") and _line(version) < _FIRST_WITH_TLS:
            raise InputError(f"{ROLE}_tls needs the exporter 0.16 or newer, not {version}. Raise {ROLE}_version.")
        install = VARIABLES.value(given, "install")
        return cls(
            version=version,
            port=VARIABLES.value(given, "port"),
            collectors=_collectors(given.get("collectors") or ["defaults"], version),
            flags=tuple(given.get("flags") or ()),
            tls=given.get("tls", install and _line(version) >= _FIRST_WITH_TLS),
            install=install,
        )

    @property
    def listen_flag(self) -> str:
        return "--telemetry.addr" if _line(self.version) < (0, 21) else "--web.listen-address"

    @property
    def can_serve_tls(self) -> bool:
        return _line(self.version) >= _FIRST_WITH_TLS
