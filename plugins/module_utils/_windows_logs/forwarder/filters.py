"""A forwarder's filters, for fluentd/records/blindspot_pipeline.rb."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable

from ..._core import inputs
from ..._core.objects import Object
from . import fields, parts, patterns
from .parts import Part, UnsupportedError

_FIRST = ("traces", "parse")
_NEVER_PRUNED = (["log_type"], ["log_source"], ["message"])


def read(listed: Sequence[Part]) -> list[Object]:
    """In the order in which they take effect."""
    found = [one for one in map(_filter, listed) if one]
    return sorted(found, key=lambda one: one["type"] not in _FIRST)


def _filter(part: Part) -> Object | None:
    kind = part.need("type", inputs.text)
    if kind == "kubeAPIAudit":  # it lets all other records pass
        return None
    if kind not in _READERS:
        raise UnsupportedError(f"{part.where} has the unknown type {kind}")
    found = _READERS[kind](part)
    part.require_all_read()
    return found


def _drop(part: Part) -> Object:
    tests = [[_condition(one) for one in entry.parts("test")] for entry in part.parts("drop")]
    if not tests or not all(tests):
        raise UnsupportedError(f"{part.where} has an empty test")
    asks_api = any(fields.needs_api(condition[0]) for test in tests for condition in test)
    return {"type": "drop", "tests": tests, "asks_api": asks_api}


def _condition(part: Part) -> list[Any]:
    given = {key: pattern for key in ("matches", "notMatches") if (pattern := part.get(key, inputs.literal))}
    if len(given) != 1:
        raise UnsupportedError(f"{part.where} must have either matches or notMatches")
    ((key, pattern),) = given.items()
    return [part.need("field", fields.path), patterns.for_ruby(f"{part.where}.{key}", pattern), key == "matches"]


def _prune(part: Part) -> Object:
    own = part.part("prune")
    only, without = ([fields.stored(path) for path in own.all(key, fields.path)] for key in ("notIn", "in"))
    if any(path in without or (only and path not in only) for path in _NEVER_PRUNED):
        raise UnsupportedError(f"{part.where} removes .log_type, .log_source or .message")
    return {"type": "prune", "only": only or None, "without": without}


def _labels(part: Part) -> Object:
    return {"type": "labels", "labels": part.need("openshiftLabels", parts.texts)}


_READERS: dict[str, Callable[[Part], Object]] = {
    "drop": _drop,
    "prune": _prune,
    "openshiftLabels": _labels,
    "parse": lambda part: {"type": "parse"},
    "detectMultilineException": lambda part: {"type": "traces"},
}
