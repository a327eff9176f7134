"""Windows firewall rules, as the registry holds them and as netsh takes them."""

from __future__ import annotations

import ipaddress
import ntpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .nodes import merge_networks

_NETSH_OPTIONS = {"App": "program", "Svc": "service", "Profile": "profile", "Desc": "description"}
_SWITCHES = {"Action": "allow", "Active": "true", "Dir": "in", "Protocol": "6"}
# A rule that is made again without the last three admits no more than it did.
_UNDERSTOOD = {*_NETSH_OPTIONS, *_SWITCHES, "Name", "LPort", "RA4", "RA6", "EmbedCtxt", "Edge", "Defer"}
# The exporter's MSIs 0.17 to 0.24 name their rule so when they are given no port. Release 0.1.0 did not see it.
PORTLESS_RULE = "windows_exporter (HTTP )"
ONLY_ITSELF = ["127.0.0.1/32"]


@dataclass(frozen=True)
class FirewallRule:
    name: str
    port: str
    sources: list[str]  # none means everyone
    admits: bool = True  # an enabled rule that allows inbound TCP
    options: dict[str, str] = field(default_factory=dict)  # further ones of netsh, such as the program
    can_be_remade: bool = field(default=True, compare=False)

    @classmethod
    def parse(cls, text: str) -> FirewallRule:
        """From the registry's form: v2.30|Action=Allow|Dir=In|LPort=9182|RA4=10.0.0.0/255.0.0.0|Name=x|"""
        values = _fields(text)
        joined = {key: ",".join(repeats) for key, repeats in values.items()}
        sources = [value for key, repeats in values.items() if key.startswith(("RA4", "RA6")) for value in repeats]
        try:
            sources = merge_networks(network for source in sources for network in _networks(source))
        except ValueError:  # a keyword, such as LocalSubnet
            sources = sorted(set(sources))
        admits = all(joined.get(key, "").lower() == value for key, value in _SWITCHES.items())
        options = {option: joined[key] for key, option in _NETSH_OPTIONS.items() if joined.get(key)}
        can_be_remade = admits and set(joined) <= _UNDERSTOOD and joined.get("Svc") != "*"
        return cls(joined.get("Name", ""), joined.get("LPort", "any"), sources, admits, options, can_be_remade)

    @classmethod
    def admitting(cls, name: str, port: int, networks: list[str]) -> FirewallRule:
        # netsh refuses a prefix length of 0.
        return cls(name, str(port), [] if any(network.endswith("/0") for network in networks) else networks)

    def netsh_arguments(self) -> list[str]:
        always = {"dir": "in", "action": "allow", "protocol": "TCP", "localport": self.port}
        settings = {**always, "remoteip": ",".join(self.sources) or "any", **self.options}
        return [f"{option}={value}" for option, value in settings.items()]


def untouchable(rules: Sequence[FirewallRule], ours: FirewallRule | None) -> set[str]:
    """The names of others' rules that could not be put back. netsh deletes all rules of a name at once."""
    return {rule.name for rule in rules if not rule.can_be_remade} - {ours.name if ours else ""}


def open_to_others(inbound: Iterable[str], ours: FirewallRule, program: str) -> set[str]:
    """The names of the rules, in the registry's form, that let more than our sources reach the program's port."""
    rules = [FirewallRule.parse(text) for text in inbound if _opens(_fields(text), int(ours.port), program)]
    return {rule.name for rule in rules if not _covers(ours.sources, rule.sources)}


def _opens(values: dict[str, list[str]], port: int, program: str) -> bool:
    def allows(key: str, *wanted: str) -> bool:
        return key not in values or ntpath.basename(values[key][0]).lower() in wanted

    ranges = [value.split("-") for key, repeats in values.items() if key.startswith("LPort") for value in repeats]
    has_port = any(all(map(str.isdigit, ends)) and int(ends[0]) <= port <= int(ends[-1]) for ends in ranges)
    return (
        (has_port or not ranges)
        and all(allows(key, value) for key, value in _SWITCHES.items())
        and allows("App", f"{program}.exe")
        and allows("Svc", program, "*")
        and not {"AppPkgId", "PFN", "LUOwn"} & set(values)  # a rule for one user's app
    )


def _covers(ours: list[str], theirs: list[str]) -> bool:
    try:
        return not ours or (bool(theirs) and merge_networks([*ours, *theirs]) == merge_networks(ours))
    except ValueError:  # a keyword, such as LocalSubnet
        return False


def _fields(text: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for key, value in (part.split("=", 1) for part in text.split("|") if "=" in part):
        values.setdefault(key, []).append(value)
    return values


def _networks(source: str) -> list[str]:
    first, dash, last = source.partition("-")
    if not dash:
        return [source]
    return [str(part) for part in ipaddress.summarize_address_range(*map(ipaddress.ip_address, (first, last)))]
