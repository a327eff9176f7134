"""The variables of the role baremetal_hw, and of its playbook baremetal_hw_accept."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._core import inputs, run
from .._core.errors import InputError
from . import names

_UNITS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST_ALERT = 365 * _UNITS["d"]


def _duration(name: str, value: Any) -> int:
    """Seconds. A bare number is refused: it could as well mean hours."""
    word = str(value).lower().replace(" ", "")
    parts = re.findall(r"(\d+)(\w)", word) if re.fullmatch(r"([0-9]{1,9}[wdhms]){1,5}", word) else []
    seconds = sum(int(count) * _UNITS[unit] for count, unit in parts)
    if not 0 < seconds <= _LONGEST_ALERT:
        raise InputError(f"{name} is {value!r}. Write a time with its unit, up to 365d: for example 24h, 90m or 1d12h.")
    return seconds


READERS: dict[str, inputs.Reader[Any]] = {
    "state": run.state,
    "daemon": inputs.boolean,
    "daemon_port": inputs.integer(1024, 65535),
    "update_hosts": inputs.boolean,
    "alert_duration": _duration,
    "ignored_addresses": inputs.list_of(inputs.ip_network),
}

ACCEPT_READERS: dict[str, inputs.Reader[Any]] = {
    "hosts": inputs.list_of(lambda name, value: inputs.text(name, value).lower()),
    "components": inputs.list_of(inputs.choice(*names.COMPONENTS)),
    "reset": inputs.boolean,
}


@dataclass(frozen=True)
class Settings:
    daemon: bool = True
    daemon_port: int = 9769  # OpenShift keeps 9000-9999 open between nodes
    update_hosts: bool = False
    alert_duration: int = _UNITS["d"]
    ignored_addresses: Sequence[str] = ()

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        settings = cls(**{name: value for name, value in given.items() if name in cls.__dataclass_fields__})
        if settings.update_hosts and not settings.daemon:
            raise InputError(
                "baremetal_hw_update_hosts writes what the daemon reads, but baremetal_hw_daemon is false. "
                "Turn on both, or neither."
            )
        return settings
