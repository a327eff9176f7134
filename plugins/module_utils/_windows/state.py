"""What is on a Windows node, read from the raw answer of the module `windows_inspect`."""

from __future__ import annotations

import base64
import struct
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .._core.stored import Keys
from .firewall import PORTLESS_RULE, FirewallRule

_START_MODES = {2: "auto", 3: "manual", 4: "disabled"}
_FAILURE_ACTIONS = {0: "none", 1: "restart", 2: "reboot", 3: "run_command"}
_GUID_FIELD_ENDS = (8, 12, 16, *range(18, 33, 2))


def _reverse_fields(digits: str) -> str:
    return "".join(digits[start:end][::-1] for start, end in zip((0, *_GUID_FIELD_ENDS), _GUID_FIELD_ENDS))


def pack_guid(guid: str) -> str:
    """A GUID as Windows Installer names its registry keys."""
    return _reverse_fields(uuid.UUID(guid).hex.upper())


def unpack_guid(packed: str) -> str:
    return f"{{{uuid.UUID(_reverse_fields(packed))}}}".upper()


@dataclass(frozen=True)
class Product:
    code: str
    version: str
    cached_msi: str  # Windows' own copy of the installer


@dataclass(frozen=True)
class Service:
    name: str
    command: str
    start_mode: str
    running: bool
    failure_actions: list[dict[str, Any]]  # as win_service takes them
    restarts_after_errors: bool  # not only after crashes
    options: dict[str, str]  # the program's own values under the service's registry key
    description: str = ""

    @classmethod
    def of(cls, name: str, raw: Mapping[str, Any], option_names: tuple[str, ...]) -> Service:
        values = {key.lower(): value for key, value in raw["values"].items()}
        start_mode = _START_MODES.get(values.get("start", 3), "manual")
        return cls(
            name=name,
            command=values.get("imagepath", ""),
            start_mode="delayed" if start_mode == "auto" and values.get("delayedautostart") else start_mode,
            running=raw["status"] in ("Running", "StartPending"),
            failure_actions=_failure_actions(base64.b64decode(values.get("failureactions", ""))),
            restarts_after_errors=bool(values.get("failureactionsonnoncrashfailures")),
            options={option: values[option] for option in option_names if option in values},
            description=values.get("description", ""),
        )


def _failure_actions(data: bytes) -> list[dict[str, Any]]:
    """The registry value is five 32-bit numbers, the fourth a count, followed by that many (type, delay) pairs."""
    if len(data) < 20:
        return []
    count = min(struct.unpack_from("<I", data, 12)[0], (len(data) - 20) // 8)
    pairs = struct.iter_unpack("<II", data[20 : 20 + 8 * count])
    return [{"type": _FAILURE_ACTIONS.get(kind, "none"), "delay_ms": delay} for kind, delay in pairs]


_SERVICE = Keys(
    name="name",
    command="command",
    start_mode="start_mode",
    running="running",
    failure_actions="failure_actions",
    restarts_after_errors="restarts_after_errors",
    options="options",
    description="description",
)
_RULE = Keys(
    name="name", port="port", sources="sources", admits="admits", options="options", can_be_remade="can_be_remade"
)


@dataclass(frozen=True)
class Snapshot:
    """Enough to put a program back as it was."""

    version: str | None = None
    service: Service | None = None
    firewall: list[FirewallRule] = field(default_factory=list)
    is_ours: bool = False  # whether we had changed the node by then
    has_all_rules: bool = True  # one of release 0.1.0 lacks PORTLESS_RULE

    def completed(self, present: list[FirewallRule]) -> Snapshot:
        """With the rule that release 0.1.0 overlooked. An MSI makes one rule, with a port or without."""
        overlooked = [rule for rule in present if rule.name == PORTLESS_RULE]
        had_a_port = any(rule.name.startswith(PORTLESS_RULE.rstrip(")")) for rule in self.firewall)
        if self.has_all_rules or had_a_port or not overlooked:
            return self
        return replace(self, firewall=[*self.firewall, *overlooked], has_all_rules=True)

    def to_data(self) -> dict[str, Any]:
        data = {
            "version": self.version,
            "service": self.service and _SERVICE.dump(self.service),
            "firewall": [_RULE.dump(rule) for rule in self.firewall],
            "is_ours": self.is_ours,
            "has_all_rules": self.has_all_rules,
        }
        if not self.has_all_rules:  # as release 0.1.0 wrote it
            del data["has_all_rules"]
        return data

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Snapshot:
        service = Service(**_SERVICE.load(data["service"])) if data["service"] else None
        rules = [FirewallRule(**_RULE.load(rule)) for rule in data["firewall"]]
        return cls(data["version"], service, rules, data["is_ours"], data.get("has_all_rules", False))


@dataclass(frozen=True)
class Observation:
    time: int
    product: Product | None
    services: dict[str, Service]
    firewall: list[FirewallRule]
    files: dict[str, str]  # the SHA-256 of each file in our folder, by relative path
    readers: list[str]  # the SIDs that our folder admits
    texts: dict[str, str]
    programs: dict[str, str]
    probe: dict[str, Any]
    inbound_rules: list[str] = field(default_factory=list)  # anyone's that admit something, in the registry's form
    foreign_owners: dict[str, str] = field(default_factory=dict)  # by folder
    sizes: dict[str, int] = field(default_factory=dict)  # of the files in the sub-folder `state`, if asked for

    @classmethod
    def of(cls, raw: Mapping[str, Any], option_names: tuple[str, ...] = ()) -> Observation:
        products = [
            Product(
                unpack_guid(packed), ".".join(values["DisplayVersion"].split(".")[:3]), values.get("LocalPackage", "")
            )
            for packed, values in sorted(raw["products"].items())
            if values.get("DisplayVersion")
        ]
        return cls(
            time=raw["time"],
            product=products[0] if products else None,
            services={name: Service.of(name, service, option_names) for name, service in raw["services"].items()},
            firewall=[FirewallRule.parse(text) for text in sorted(raw["firewall"])],
            files=dict(raw["files"]),
            readers=list(raw["readers"]),
            texts=dict(raw["texts"]),
            programs=dict(raw["programs"]),
            probe=dict(raw.get("probe") or {}),
            inbound_rules=list(raw["inbound_rules"]),
            foreign_owners=dict(raw["foreign_owners"]),
            sizes=dict(raw.get("sizes") or {}),
        )

    def files_in(self, folder: str) -> dict[str, str]:
        return {name[len(folder) + 1 :]: digest for name, digest in self.files.items() if name.startswith(f"{folder}/")}
