"""The metrics sets Telemetry, SRE and All, and the relabeling that keeps one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from .._core import inputs
from .._core.errors import InputError
from .._core.stored import Keys
from .._prometheus import re2
from .._prometheus.relabeling import TEMPORARY, Step, drop, keep, mark, remove_marks
from .._prometheus.selectors import CLUSTER_ID, NAME
from .components import BY_KEY, COMPONENTS, EVERYTHING, THINNED_BUCKETS, THINNED_HISTOGRAM, Component

TELEMETRY, SRE, ALL = "Telemetry", "SRE", "All"
MAX_PATTERN = 1024

Metrics = Mapping[str, Sequence[str]]  # names or patterns, by component key

_STORED = Keys(name="name", extra="extra", required="required", followed="followed")

read_name = inputs.choice(TELEMETRY, SRE, ALL)


@dataclass(frozen=True)
class MetricsSet:
    name: str = TELEMETRY
    extra: Metrics = field(default_factory=dict)  # the user's additions to SRE
    required: Metrics = field(default_factory=dict)  # what telemetry needs, whatever the set
    followed: Mapping[str, Sequence[Step]] | None = None  # the cluster's own SRE configuration, in place of ours

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> MetricsSet:
        return cls(**_STORED.load(data))

    def to_data(self) -> dict[str, Any]:
        return _STORED.dump(self)

    def relabelings(self, component: Component, inherited: Sequence[Step] = ()) -> list[Step]:
        """The `metricRelabelings` that keep exactly this set.

        Of an unknown component only HyperShift knows what matters, so it keeps `inherited`, its live monitor's steps.
        """
        if not component.key:
            return [dict(step) for step in inherited if step.get("targetLabel") != CLUSTER_ID]
        telemetry = (*component.telemetry, *self.required.get(component.key, ()))
        if self.name == ALL:
            return _drops(component, [EVERYTHING])
        if self.name == TELEMETRY:
            return list(_only(component, telemetry))
        extra = self.extra.get(component.key, ())
        ours = list(_only(component, (*telemetry, *component.sre, *extra)))
        if self.followed is None or list(self.followed.get(component.key, ())) == ours:
            return ours
        return _sparing((*telemetry, *extra), self.followed.get(component.key, ()))


def read_extra(name: str, value: Any) -> dict[str, list[str]]:
    """A user's additions to SRE: metric names or patterns, under a component's key or its monitor's name."""
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must map components to metrics, such as {{etcd: [etcd_debugging_.*]}}.")
    spellings = {_folded(word): known for known in reversed(COMPONENTS) for word in (known.key, known.monitor)}
    extra: dict[str, list[str]] = {}
    for key, given in value.items():
        component = spellings.get(_folded(str(key)))
        if component is None:
            raise InputError(f"{name} has the unknown component {key!r:.100}. {inputs.suggestion(str(key), BY_KEY)}")
        if inputs.is_blank(given):
            continue
        if isinstance(given, str) and "{" in given:
            given = [given]  # the comma of a{1,2} separates nothing
        for pattern in inputs.list_of(inputs.text)(f"{name}.{key}", given):
            _check_pattern(f"{name}.{key}", pattern, component)
            extra.setdefault(component.key, []).append(pattern)
    return extra


def _folded(word: str) -> str:
    return word.strip().lower().replace("-", "").replace("_", "")


def _check_pattern(name: str, pattern: str, component: Component) -> None:
    if len(pattern) > MAX_PATTERN:
        raise InputError(f"{name} has a pattern of more than {MAX_PATTERN} characters. Split it.")
    problem = "a set cannot choose by label" if '"' in pattern else re2.problem(pattern)
    if problem:
        raise InputError(f"{name} has {pattern!r:.100}: {problem}. Write a metric's name or an RE2 pattern for names.")
    if re2.is_name(pattern) and component.drops(pattern):
        raise InputError(f"{name} has {pattern}, which even the set All drops from {component.key}. Remove it.")


@lru_cache(maxsize=256)  # a fleet asks the same for each plane
def _only(component: Component, patterns: tuple[str, ...]) -> list[Step]:
    if not patterns:
        return [drop([NAME], EVERYTHING)]
    chosen = [] if EVERYTHING in patterns else [keep([NAME], re2.any_of(patterns))]
    return chosen + _drops(component, patterns)


def _drops(component: Component, kept: Sequence[str]) -> list[Step]:
    """Those of All's steps that can touch `kept`. With them, no set can outgrow All."""
    steps = []
    if component.dropped and any(not re2.is_name(pattern) or component.drops(pattern) for pattern in kept):
        steps.append(drop([NAME], re2.any_of(component.dropped)))
    if component.apiserver and any(re2.matches(pattern, THINNED_HISTOGRAM) for pattern in kept):
        bounds = "|".join(map(re2.escape, THINNED_BUCKETS))
        steps.append(drop([NAME, "le"], rf"{THINNED_HISTOGRAM};({bounds})(\.0)?"))  # Prometheus 3 writes 3 as 3.0
    return steps


def _sparing(spared: Sequence[str], steps: Sequence[Step]) -> list[Step]:
    """Someone else's steps, changed so that none of their keeps and drops removes a spared metric."""
    verdict = f"{TEMPORARY}verdict"
    result = []
    for step in steps:
        action = step.get("action", "replace").lower()
        if not spared or action not in ("keep", "drop"):
            result.append(dict(step))
            continue
        result += [
            {**step, "action": "replace", "targetLabel": verdict, "replacement": "matched"},
            mark([NAME], re2.any_of(spared), verdict, "spared"),
            keep([verdict], "matched|spared") if action == "keep" else drop([verdict], "matched"),
            remove_marks(),
        ]
    return result
