"""The variables of the role baremetal_hw, and of its playbook baremetal_hw_accept."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._core import inputs, options
from .._core.errors import InputError
from .._core.options import Table
from . import names

ROLE = "baremetal_hw"
_UNITS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST_ALERT = 365 * _UNITS["d"]


def _duration(name: str, value: Any) -> int:
    """Seconds. A bare number is refused: it could as well mean hours."""
    word = str(value).lower().replace(" ", "")
    parts = re.findall(r"(\d+)(\w)", word) if re.fullmatch(r"([0-9]{1,9}[wdhms]){1,5}", word) else []
    seconds = sum(int(count) * _UNITS[unit] for count, unit in parts)
    if not 0 < seconds <= _LONGEST_ALERT:
        raise InputError(
            f"{name} is {value!r:.100}. Write a time with its unit, up to 365d: for example 24h, 90m or 1d12h."
        )
    return seconds


VARIABLES = Table(
    f"{ROLE}_",
    options.STATE,
    options.flag("daemon", "Whether to run `metal3-daemon`, which reads the live hardware, on every Linux node.", True),
    # OpenShift keeps 9000-9999 open between nodes.
    options.number("daemon_port", "The port on each node where Prometheus checks on the daemon.", 1024, 65535, 9769),
    options.flag(
        "update_hosts",
        "Whether to write the live hardware into each running BareMetalHost's inspection data. That also disables the "
        "host's inspection.",
        False,
    ),
    options.text(
        "alert_duration",
        "How long the alert about a change fires, unless you accept the change. Give a unit, as in `90m` or `7d`.",
        _duration,
        default="24h",
    ),
    options.listing(
        "ignored_addresses",
        "Addresses or networks that the daemon leaves out, besides the virtual IPs that it recognises.",
        inputs.list_of(inputs.ip_network),
        default=[],
    ),
)
VARIABLES = VARIABLES.guarding(options.always, "daemon", "update_hosts")
VARIABLES = VARIABLES.guarding(options.unless_off("daemon"), "daemon_port")
ACCEPT_VARIABLES = Table(
    f"{ROLE}_accept_",
    options.listing(
        "hosts",
        "The BareMetalHosts whose changes you accept, each as `NAME` or `NAMESPACE/NAME`, or `all`.",
        inputs.list_of(lambda name, value: inputs.text(name, value).lower()),
    ),
    options.listing(
        "components",
        "The components whose changes are accepted.",
        inputs.list_of(inputs.choice(*names.COMPONENTS)),
        default=list(names.COMPONENTS),
    ),
    options.flag("reset", "Whether to empty those parts of the baseline that cannot be read.", False),
)


@dataclass(frozen=True)
class Settings:
    daemon: bool
    daemon_port: int
    update_hosts: bool
    alert_duration: int  # seconds
    ignored_addresses: Sequence[str]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        settings = cls(**{name: VARIABLES.value(given, name) for name in cls.__dataclass_fields__})
        if settings.update_hosts and not settings.daemon:
            raise InputError(
                "baremetal_hw_update_hosts writes what the daemon reads, but baremetal_hw_daemon is false. "
                "Turn on both, or neither."
            )
        return settings
