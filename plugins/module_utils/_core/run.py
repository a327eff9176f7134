"""What one run of a playbook asks for, whatever the role."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import inputs
from .errors import InputError

WINDOWS_ROLES = ("windows_monitoring", "windows_logging")
CLUSTER_ROLES = ("hypershift_metrics", "systemd_exporter", "baremetal_hw")
ROLES = (*WINDOWS_ROLES, *CLUSTER_ROLES)
OPERATIONS = ("install", "upgrade", "downgrade", "uninstall", "verify")

state = inputs.choice("present", "absent")

READERS: dict[str, inputs.Reader[Any]] = {
    "roles": inputs.list_of(inputs.choice("all", *ROLES)),
    "windows_hosts": lambda name, value: value,  # a host pattern, which Ansible reads
    "cluster_id": inputs.uuid,
    "image": inputs.text,
    "batch_size": inputs.integer(1, 10_000),
    "wait": inputs.boolean,
    "wait_timeout": inputs.integer(1, 86400),
    "cache_dir": inputs.text,
    "installers_dir": inputs.text,
    "verify_json": inputs.text,
}


@dataclass(frozen=True)
class Run:
    operation: str
    release: str
    wait: bool = True
    wait_timeout: int = 300
    limited: bool = False  # the run names only some hosts, so it must leave the others as they are
    requested: bool = True  # the user named the role, so it fails where it cannot apply instead of being skipped

    @property
    def moves_versions(self) -> bool:
        return self.operation in ("upgrade", "downgrade")


def selected_roles(operation: str, settings: Mapping[str, Any]) -> list[str]:
    chosen = settings.get("roles", WINDOWS_ROLES if operation == "install" else ROLES)
    return [role for role in ROLES if role in chosen or "all" in chosen]


def agreed(name: str, by_host: Mapping[str, Any]) -> Any:
    """The one value of a setting for the whole run, from the hosts that set it. None if there is no such host."""
    hosts: dict[str, str] = {}
    for host, value in by_host.items():
        hosts.setdefault(", ".join(sorted(value)) if isinstance(value, list) else str(value), host)
    if len(hosts) > 1:
        (one, first), (other, second) = list(hosts.items())[:2]
        raise InputError(
            f"{name} is {one} for {first}, but {other} for {second}, so nothing was changed. Give all hosts the same "
            f"value, or choose one with -e {name}={one.replace(' ', '')}"
        )
    return next(iter(by_host.values()), None)
