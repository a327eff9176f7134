"""The short list with which a diff starts, and the warnings about settings that `install` resets."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._core.options import Table
from .._kube.applier import Outcome

SECRET, NOT_SET = "(a secret)", "(not set)"
_LONGEST_VALUE = 200
_VERB = re.compile(r" (?!over )")


class InForce(NamedTuple):
    given: Mapping[str, Any]
    derived: Mapping[str, Any]  # what stands in for a default that is no constant, such as a version


Settings = Mapping[str, InForce]  # by node, or under "" for the whole cluster


class Change(NamedTuple):
    variable: str
    old: str
    new: str
    is_reset: bool  # only because the variable was not given again


def _text(value: Any) -> str:
    if value is None:
        return NOT_SET
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True)


def _texts(old: Any, new: Any) -> tuple[str, str]:
    """Of long values, only the entries that differ."""
    if max(len(_text(old)), len(_text(new))) > _LONGEST_VALUE:
        if isinstance(old, list) and isinstance(new, list):
            old, new = (["...", *(one for one in own if one not in other)] for own, other in ((old, new), (new, old)))
        elif isinstance(old, dict) and isinstance(new, dict):
            differing = [key for key in {**old, **new} if old.get(key) != new.get(key)]
            old, new = ({key: side[key] for key in differing if key in side} for side in (old, new))
    return _text(old), _text(new)


def _changes(table: Table, old: InForce, new: InForce) -> Iterator[Change]:
    def value(side: InForce, name: str) -> Any:
        if name in side.derived or name not in table.options:
            return side.derived.get(name, side.given.get(name))
        return table.value(side.given, name)

    for name in sorted({*old.given, *old.derived, *new.given, *new.derived}):
        if value(old, name) != value(new, name):
            variable = table.prefix + name if name in table.options else name
            yield Change(variable, *_texts(value(old, name), value(new, name)), name in {*old.given} - {*new.given})


def changes(table: Table, before: Settings, after: Settings) -> dict[Change, str]:
    """Each with where it happens, as the end of a sentence."""
    nodes = defaultdict(list)
    for node, new in sorted(after.items()):
        for change in _changes(table, before.get(node, InForce({}, {})), new):
            nodes[change].append(node)
    return {change: on(names) for change, names in nodes.items()}


def on(nodes: Sequence[str]) -> str:
    return f" on {', '.join(nodes)}" if any(nodes) else ""


def reset(variable: str, old: str, new: str) -> str:
    return f"{variable} is not given, so this run changes it from {old} to {new}. To keep it, give it in every run."


def resets(found: Mapping[Change, str]) -> list[str]:
    return [reset(one.variable, one.old, one.new + where) for one, where in found.items() if one.is_reset]


def lines(found: Mapping[Change, str], destinations: Sequence[str], outcome: Outcome) -> list[str]:
    own = Counter(_VERB.split(change)[0] for change in outcome.changes if change not in outcome.foreign)
    return [
        *(f"setting: {change.variable}: {change.old} -> {change.new}{where}" for change, where in found.items()),
        *(f"data: {line}" for line in destinations),
        *(f"restarts: {what}" for what in outcome.restarts),
        *(f"not ours: {change}" for change in outcome.foreign),
        *([f"our objects: {', '.join(f'{verb} {count}' for verb, count in own.items())}"] if own else []),
    ]
