"""Writes samples as a page with their types, which a Pushgateway passes on.

Prometheus 3 stores `le="1"` as `le="1.0"`, and likewise a quantile, only if it knows the type. So without types, a
query written for a standalone cluster would miss those series.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..names import MADE_UP

UNTYPED = "untyped"
_PARTS = {"histogram": ("_bucket", "_sum", "_count"), "summary": ("", "_sum", "_count")}
_BOUND = {"histogram": "le=", "summary": "quantile="}
_NUMBER = re.compile(r'"[+-]?(inf|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)"', re.ASCII | re.IGNORECASE)
# The Pushgateway serves these about itself, so they cannot go untyped.
_RUNTIME = ("go_", "process_")
_RUNTIME_SUMMARY = "go_gc_duration_seconds"
_REFUSED = re.compile(r'(?:collected metric|metric family|named) (?!named )"?([A-Za-z0-9_:]+)')
_PLAIN, _LEFT_OUT = 1, 2  # after so many refusals of a family


class Sample(NamedTuple):
    name: str
    labels: tuple[str, ...]  # each as name="value", in order
    value: str


class Family(NamedTuple):
    name: str
    type: str


def _declared(name: str, types: Mapping[str, str]) -> Family | None:
    if types.get(name) in ("counter", "gauge", "summary"):
        return Family(name, types[name])
    stem, _underscore, part = name.rpartition("_")
    return Family(stem, types[stem]) if f"_{part}" in _PARTS.get(types.get(stem, ""), ()) else None


def _plain(name: str) -> Family:
    """By the name alone, so that all groups agree, those of release 0.1.0 included."""
    if not name.startswith(_RUNTIME):
        return Family(name, UNTYPED)
    if name in (_RUNTIME_SUMMARY, f"{_RUNTIME_SUMMARY}_sum", f"{_RUNTIME_SUMMARY}_count"):
        return Family(_RUNTIME_SUMMARY, "summary")
    return Family(name, "counter" if name.endswith("_total") else "gauge")


def _split(family: Family, sample: Sample) -> tuple[tuple[str, ...], str]:
    """The labels that its histogram or summary has, and its own quoted bound, if any."""
    start = _BOUND[family.type]
    bound = next((label[len(start) :] for label in sample.labels if label.startswith(start)), "")
    return tuple(label for label in sample.labels if not label.startswith(start)), bound


def _fits(family: Family, sample: Sample) -> bool:
    """False where relabeling has taken or changed a bound. The Pushgateway would lose that sample, or refuse all."""
    if family.type not in _PARTS:
        return True
    bound = _split(family, sample)[1]
    return bool(_NUMBER.fullmatch(bound)) if sample.name == family.name + _PARTS[family.type][0] else not bound


def _completed(family: Family, samples: Sequence[Sample]) -> Iterator[Sample]:
    """The Pushgateway makes up what a set has left out of a histogram. A label has the guest's monitor drop that."""
    present: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for sample in samples:
        labels, bound = _split(family, sample)
        present[labels].add("inf" if bound.lower() in ('"+inf"', '"inf"') else sample.name[len(family.name) + 1 :])
    needed = {"count", "sum", "inf"} if family.type == "histogram" else {"count", "sum"}
    for sample in samples:
        missing = ",".join(sorted(needed - present[_split(family, sample)[0]]))
        yield sample._replace(labels=(*sample.labels, f'{MADE_UP}="{missing}"')) if missing else sample


def _line(sample: Sample) -> str:
    labels = f"{{{','.join(sample.labels)}}}" if sample.labels else ""
    return f"{sample.name}{labels} {sample.value}\n"


class Page:
    """A Pushgateway refuses a whole push if one family has another type in another group. `give_way` mends that."""

    def __init__(self, samples: Iterable[Sample], types: Mapping[str, str]) -> None:
        self._families: dict[Family, list[Sample]] = defaultdict(list)
        for sample in samples:
            self._families[_declared(sample.name, types) or _plain(sample.name)].append(sample)
        self._refusals: Counter[Family] = Counter()
        for family, members in self._families.items():
            if not all(_fits(family, sample) for sample in members):
                self._refusals[family] = _PLAIN

    def text(self) -> str:
        families: dict[Family, list[Sample]] = defaultdict(list)
        for family, samples in self._families.items():
            if not self._refusals[family]:
                families[family] += samples
            elif self._refusals[family] == _PLAIN:
                for sample in samples:
                    families[_plain(sample.name)].append(sample)
        lines = []
        for family, samples in families.items():
            if family.type != UNTYPED:
                lines.append(f"# TYPE {family.name} {family.type}\n")
            lines += map(_line, _completed(family, samples) if family.type in _PARTS else samples)
        return "".join(lines)

    def give_way(self, refusal: str) -> list[str]:
        """The families that the answer names lose their type, and next time are left out. Returns their names.

        An answer that names none, as one about syntax, counts against all but the untyped ones.
        """
        named = set(_REFUSED.findall(refusal))
        remaining = [family for family in self._families if self._refusals[family] < _LEFT_OUT]
        blamed = [one for one in remaining if named & {one.name, *(sample.name for sample in self._families[one])}]
        blamed = blamed or [
            one
            for one in remaining
            if one.name.startswith(_RUNTIME) or (one.type != UNTYPED and not self._refusals[one])
        ]
        self._refusals.update(blamed)
        return sorted(family.name for family in blamed)
