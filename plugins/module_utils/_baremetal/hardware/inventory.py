"""One server's hardware, whichever source told of it, and its stored form. An empty value means "not known"."""

from __future__ import annotations

import hashlib
import ipaddress
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from ..._core.objects import Object
from ..._core.stored import Keys

_LONGEST_TEXT = 200
_PLACEHOLDER = re.compile(
    r"(0x)?[0:. -]*|unknown|none|n/?a|not (specified|available|applicable)|default string|to be filled.*", re.I
)


class System(NamedTuple):
    vendor: str = ""
    product: str = ""
    serial: str = ""


class Bios(NamedTuple):
    vendor: str = ""
    version: str = ""
    date: str = ""


class Cpu(NamedTuple):
    model: str = ""
    arch: str = ""
    threads: int = 0


class Nic(NamedTuple):
    name: str = ""
    mac: str = ""
    model: str = ""
    pci: str = ""
    speed_gbps: int = 0
    addresses: tuple[str, ...] = ()
    vlans: tuple[int, ...] = ()


class Disk(NamedTuple):
    name: str = ""
    serial: str = ""
    wwn: str = ""
    vendor: str = ""
    model: str = ""
    size: int = 0
    type: str = ""
    hctl: str = ""


class Inventory(NamedTuple):
    system: System = System()
    bios: Bios = Bios()
    cpu: Cpu = Cpu()
    memory: int = 0
    nics: tuple[Nic, ...] | None = None
    disks: tuple[Disk, ...] | None = None
    lent: tuple[str, ...] = ()  # PCI addresses of network cards that a pod or a VM has taken from the host


Part = TypeVar("Part", System, Bios, Cpu, Nic, Disk)
STORED: dict[type, Keys] = {
    System: Keys(vendor="vendor", product="product", serial="serial"),
    Bios: Keys(vendor="vendor", version="version", date="date"),
    Cpu: Keys(model="model", arch="arch", threads="threads"),
    Nic: Keys(
        name="name", mac="mac", model="model", pci="pci", speed_gbps="speed_gbps", addresses="addresses", vlans="vlans"
    ),
    Disk: Keys(
        name="name", serial="serial", wwn="wwn", vendor="vendor", model="model", size="size", type="type", hctl="hctl"
    ),
}


def text(value: Any) -> str:
    words = "".join(c if c.isprintable() else " " for c in value).split() if isinstance(value, str) else []
    return " ".join(words)[:_LONGEST_TEXT]


def identifier(value: Any) -> str:
    """A serial number, MAC or WWN, unless it is one of the fillers that firmware puts in their place."""
    cleaned = text(value)
    return "" if _PLACEHOLDER.fullmatch(cleaned) else cleaned


def number(value: Any) -> int:
    return int(value) if isinstance(value, (int, float)) and value > 0 else 0


def addresses(values: Iterable[Any]) -> tuple[str, ...]:
    """In canonical spelling and order, without zones, and without what is not an address."""
    found = set()
    for value in values:
        try:
            found.add(ipaddress.ip_address(re.split("[%/]", text(value))[0]))
        except ValueError:
            continue
    return tuple(str(one) for one in sorted(found, key=lambda one: (one.version, int(one))))


def routable(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(value for value in values if not ipaddress.ip_address(value).is_link_local)


def without_blanks(value: Any) -> Any:
    """As Go's `omitempty` leaves it."""
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := without_blanks(item))}
    return [without_blanks(item) for item in value] if isinstance(value, (list, tuple)) else value


def compact(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(value: Any) -> str:
    return hashlib.sha256(compact(without_blanks(value)).encode()).hexdigest()[:12]


def dump(inventory: Inventory) -> Object:
    def part(one: Any) -> Object:
        return {key: value for key, value in STORED[type(one)].dump(one).items() if value}

    stored = {"system": part(inventory.system), "bios": part(inventory.bios), "cpu": part(inventory.cpu)}
    lists = {"nics": inventory.nics, "disks": inventory.disks}
    known = {name: [part(one) for one in parts] for name, parts in lists.items() if parts is not None}
    return {**stored, **known, "memory": inventory.memory, "lent": list(inventory.lent)}


def _load_part(kind: type[Part], stored: Object) -> Part:
    values: Object = {}
    for name, value in STORED[kind].load(dict(stored.items())).items():
        values[name] = tuple(value) if isinstance(value, list) else value
        if not isinstance(values[name], type(kind._field_defaults[name])):
            raise ValueError(f"{name} is {value!r}")
    return kind(**values)


def load(stored: Object) -> Inventory:
    """Skips the fields that a later release has added. Raises ValueError for anything but a `dump`."""
    try:
        nics = tuple(_load_part(Nic, one) for one in stored["nics"]) if "nics" in stored else None
        for nic in nics or ():
            if nic.addresses != addresses(nic.addresses) or not all(map(number, nic.vlans)):
                raise ValueError(f"{nic.name} has a malformed address or VLAN")
        return Inventory(
            _load_part(System, stored["system"]),
            _load_part(Bios, stored["bios"]),
            _load_part(Cpu, stored["cpu"]),
            int(stored["memory"]),
            nics,
            tuple(_load_part(Disk, one) for one in stored["disks"]) if "disks" in stored else None,
            tuple(map(str, stored.get("lent", ()))),
        )
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"not an inventory: {error!r}") from None


class Reading(NamedTuple):
    """An inventory kept as text, in a tenth of the memory, with the digest of the data that it was read from."""

    digest: str
    packed: str

    @classmethod
    def of(cls, inventory: Inventory, origin: Object) -> Reading:
        return cls(digest(origin), compact(dump(inventory)))

    def unpack(self) -> Inventory:
        return load(json.loads(self.packed))
