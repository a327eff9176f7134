"""The short list with which a diff starts, and the settings that a run changes."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._core import common
from .._core.options import Table
from .._kube.applier import Outcome
from .text import some_of

SECRET, NOT_SET = "(a secret)", "(not set)"
_LONGEST_VALUE = 200


class InForce(NamedTuple):
    given: Mapping[str, Any]
    derived: Mapping[str, Any]  # what stands in for a default that is no constant, such as a version
    found: Mapping[
        str, Any
    ] = {}  # the same where the cluster says it, so that its change alone is no change of a setting


Settings = Mapping[str, InForce]  # by node, or under "" for the whole cluster


class Change(NamedTuple):
    variable: str
    old: str
    new: str
    is_reset: bool  # only because the variable was not given again
    is_guarded: bool = False  # such a reset would do harm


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
    for name in sorted({*old.given, *old.derived, *new.given, *new.derived}):
        own, key = (
            (table, name) if name in table.options else (common.VARIABLES, name.removeprefix(common.VARIABLES.prefix))
        )
        option = own.options.get(key)  # a later release may have recorded one that we do not know
        default = own.value({}, key) if option else None
        before, after = ({**side.found, **side.given, **side.derived}.get(name, default) for side in (old, new))
        if before != after:
            is_reset = name in old.given and name not in new.given
            is_guarded = is_reset and bool(option and option.guard and option.guard(before, new.given))
            yield Change(own.prefix + key if option else name, *_texts(before, after), is_reset, is_guarded)


def changes(table: Table, before: Settings, after: Settings) -> dict[Change, str]:
    """Each with where it happens, as the end of a sentence."""
    nodes = defaultdict(list)
    for node, new in sorted(after.items()):
        for change in _changes(table, before.get(node, InForce({}, {})), new):
            nodes[change].append(node)
    return {change: on(names) for change, names in nodes.items()}


def on(nodes: Sequence[str]) -> str:
    return f" on {some_of(nodes)}" if any(nodes) else ""


def lines(found: Mapping[Change, str], destinations: Sequence[str], outcome: Outcome) -> list[str]:
    own = Counter(change.verb for change in outcome.changes if change not in outcome.foreign)
    return [
        *(f"setting: {change.variable}: {change.old} -> {change.new}{where}" for change, where in found.items()),
        *(f"data: {line}" for line in destinations),
        *(f"restarts: {what}" for what in outcome.restarts),
        *(f"not ours: {change}" for change in outcome.foreign),
        *([f"our objects: {', '.join(f'{verb} {count}' for verb, count in own.items())}"] if own else []),
    ]


def as_diff(title: str, listed: Sequence[str]) -> dict[str, str]:
    return {"prepared": "".join([f"{title}\n", *(f"  {line}\n" for line in listed)])}


def ahead_of_diff(result: dict[str, Any]) -> dict[str, Any]:
    """A module's result, whose diff now starts with its `review`."""
    if "review" not in result:
        return result
    listed = [as_diff("What changes:", result["review"])] if result["review"] else []
    return {**result, "diff": [*listed, *result.get("diff", ())] if result.get("changed") else []}
