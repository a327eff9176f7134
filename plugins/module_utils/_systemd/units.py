"""Turns the names that users list into the units that systemd knows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from .._core import inputs
from .._core.errors import InputError

DEFAULTS = (
    "kubelet",
    "crio",
    "sshd",
    "chronyd",
    "dbus",
    "getty",
    "irqbalance",
    "NetworkManager",
    "rpc-statd",
    "rpcbind",
    "sssd",
    "systemd-hostnamed",
    "systemd-journald",
    "systemd-logind",
    "systemd-udevd",
)
MAX_UNITS = 500
# Our exporter asks systemd for aliases. The upstream one matches only a unit's own name.
_ALSO_KNOWN_AS = {"dbus.service": ("dbus-broker.service",)}
_TYPES = ("service", "socket", "target", "device", "mount", "automount", "swap", "timer", "path", "slice", "scope")
_NAME = re.compile(r"[A-Za-z0-9:_.\\-]+(@[A-Za-z0-9:_.\\@-]*)?")
_LONGEST = 255


def _split(name: str) -> tuple[str, str]:
    stem, _dot, kind = name.rpartition(".")
    return (stem, kind.lower()) if stem and kind.lower() in _TYPES else (name, "service")


def _read_one(variable: str, value: Any) -> str:
    word = inputs.text(variable, value)
    stem, kind = _split(word)
    if not _NAME.fullmatch(stem) or stem.startswith("."):
        raise InputError(
            f"{variable} holds {word[:80]!r}, which is not a unit's name. Write names such as kubelet, getty@tty1 or "
            "crio.socket, without wildcards: a name already stands for all instances of its template."
        )
    if len(f"{stem}.{kind}") > _LONGEST:
        raise InputError(f"{variable} holds a name longer than systemd's {_LONGEST} characters. Correct it.")
    # Names are case-sensitive, so only those that we know can be put right.
    stem = next((known for known in DEFAULTS if known.lower() == stem.lower()), stem)
    return stem if _split(stem) == (stem, kind) else f"{stem}.{kind}"


def read(variable: str, value: Any) -> list[str]:
    """The word `defaults` stays, so that `upgrade` brings a newer release's list."""
    names = inputs.list_of(_read_one)(variable, value)
    if not 0 < len(names) <= MAX_UNITS:
        raise InputError(f"{variable} has {len(names)} units. List from 1 to {MAX_UNITS}, or leave it out.")
    return names


def with_defaults(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(unit for name in names for unit in (DEFAULTS if name.lower() == "defaults" else [name])))


def patterns(names: Iterable[str]) -> list[str]:
    """Full unit names, in which `*` stands for any instance."""
    found = []
    for stem, kind in map(_split, names):
        if not stem.endswith("@"):
            found += [f"{stem}.{kind}", *_ALSO_KNOWN_AS.get(f"{stem}.{kind}", ())]
        if not stem.partition("@")[2]:
            found.append(f"{stem.rstrip('@')}@*.{kind}")
    return list(dict.fromkeys(found))


def regex(full_names: Iterable[str]) -> str:
    """`patterns` for RE2 and Python, to be anchored at both ends."""
    return "|".join(re.sub(r"[.\\]", r"\\\g<0>", name).replace("*", ".+") for name in full_names)
