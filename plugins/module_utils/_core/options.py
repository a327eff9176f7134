"""Tables of options. A role's table gives its module's options, its argument spec, its defaults and its manual."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Callable, NamedTuple

from . import inputs, sources

# From a recorded value and the settings that are given now: whether a return to the default would widen access, stop
# or redirect data, or move a version.
Guard = Callable[[Any, Mapping[str, Any]], bool]


def always(recorded: Any, given: Mapping[str, Any]) -> bool:
    return True


def unless_off(switch: str) -> Guard:
    """For a setting that has no effect once a flag, which is on by default, is off."""
    return lambda recorded, given: bool(given.get(switch, True))


def while_given(switch: str) -> Guard:
    """For a setting that has an effect only together with another."""
    return lambda recorded, given: bool(given.get(switch))


@dataclass(frozen=True)
class Option:
    name: str
    type: str  # as Ansible names it
    read: inputs.Reader[Any]  # takes more spellings than Ansible's own check of that type
    description: str
    default: Any = None  # as a user would write it
    choices: tuple[str, ...] = ()
    elements: str = ""
    required: bool = False
    secret: bool = False  # never shown, returned or recorded
    may_hold_login: bool = False  # a URL, which is secret if it has a user or a query
    guard: Guard | None = None  # `install` refuses such a reset, unless blindspot_reset allows it

    def is_secret(self, value: Any) -> bool:
        return self.secret or (self.may_hold_login and sources.public(value) != value)


def text(name: str, description: str, read: inputs.Reader[Any] = inputs.text, **more: Any) -> Option:
    return Option(name, "str", read, description, **more)


def flag(name: str, description: str, default: bool) -> Option:
    return Option(name, "bool", inputs.boolean, description, default)


def number(name: str, description: str, low: int, high: int, default: int | None = None) -> Option:
    return Option(name, "int", inputs.integer(low, high), description, default)


def choice(name: str, description: str, *choices: str, **more: Any) -> Option:
    return Option(name, "str", inputs.choice(*choices), description, choices=choices, **more)


def listing(name: str, description: str, read: inputs.Reader[Any] | None = None, **more: Any) -> Option:
    """`read` takes the whole list."""
    return Option(name, "list", read or inputs.list_of(inputs.text), description, **{"elements": "str", **more})


def mapping(name: str, description: str, read: inputs.Reader[Any] = inputs.mapping, **more: Any) -> Option:
    return Option(name, "dict", read, description, **more)


class Given(NamedTuple):
    """Only what the user gave, so that `upgrade` can tell it from a default."""

    public: dict[str, Any]
    secret: dict[str, Any]


class Table:
    def __init__(self, prefix: str, *options: Option) -> None:
        """`prefix` turns an option's name into its variable's, which is what errors name."""
        self.prefix = prefix
        self.options = {option.name: option for option in options}

    def __iter__(self) -> Iterator[Option]:
        return iter(self.options.values())

    def only(self, *names: str) -> Table:
        return Table(self.prefix, *(self.options[name] for name in names))

    def changed(self, name: str, **fields: Any) -> Table:
        return Table(self.prefix, *(replace(one, **fields) if one.name == name else one for one in self))

    def guarding(self, guard: Guard, *names: str) -> Table:
        guarded = {name: replace(self.options[name], guard=guard) for name in names}
        return Table(self.prefix, *{**self.options, **guarded}.values())

    @property
    def readers(self) -> dict[str, inputs.Reader[Any]]:
        return {option.name: option.read for option in self}

    def read(self, values: Mapping[str, Any]) -> Given:
        """Read those of `values` that are in this table, and report every wrong one at once."""
        found = inputs.read_all(self.prefix, {key: values[key] for key in values if key in self.options}, self.readers)
        inputs.require(self.prefix, found, [option.name for option in self if option.required])
        secret = {name: value for name, value in found.items() if self.options[name].is_secret(value)}
        return Given({name: value for name, value in found.items() if name not in secret}, secret)

    def value(self, given: Mapping[str, Any], name: str) -> Any:
        """The given value, else the default."""
        option = self.options[name]
        if name in given or option.default is None:
            return given.get(name)
        return option.read(name, option.default)


STATE = choice("state", "Whether to install the role or to remove it.", "present", "absent", default="present")
NODE_NAME = text(
    "node_name", "The host's Node. Without it, the one that matches the host's name or address.", inputs.host
)
ALLOWED_SOURCES = listing(
    "allowed_sources",
    "The networks that the firewall admits. Without it, the cluster's node and pod networks.",
    inputs.list_of(inputs.ip_network),
)
