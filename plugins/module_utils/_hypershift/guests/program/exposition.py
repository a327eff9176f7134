"""Reads a scraped page, and keeps what the metrics set keeps.

One timestamp or one repeated series would fail the whole push, so both are removed.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...._prometheus import re2
from ...._prometheus.relabeling import Step
from ...._prometheus.selectors import NAME
from .families import Page, Sample

Labels = dict[str, str]  # values stay escaped, as on the page

_NAME = re.compile(r"[A-Za-z_:][A-Za-z0-9_:]*")
_LABEL = re.compile(r'([A-Za-z_]\w*)\s*=\s*"([^"\\]*(?:\\.[^"\\]*)*)"', re.ASCII)
_VALUE = re.compile(r"[+-]?(?:inf|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)|nan", re.ASCII | re.IGNORECASE)
_REFERENCE = re.compile(r"\$(?:\{(\w+)\}|(\w+)|\$)")
_TYPE = re.compile(r"#[ \t]+TYPE[ \t]+(\S+)[ \t]+(\w+)")
_RESERVED = ("push_time_seconds", "push_failure_time_seconds", "up")


def _action(step: Step) -> str:
    return str(step.get("action", "replace")).lower()


def _expand(template: str, groups: Mapping[str, str]) -> str:
    return _REFERENCE.sub(lambda found: "$" if found[0] == "$$" else groups.get(found[1] or found[2]) or "", template)


def relabel(labels: Labels, steps: Iterable[Step]) -> bool:
    """Apply Prometheus' relabeling in place. False if it drops the series."""
    for step in steps:
        action, pattern, target = _action(step), step.get("regex") or "(.*)", step.get("targetLabel", "")
        value = step.get("separator", ";").join([labels.get(name, "") for name in step.get("sourceLabels", ())])
        if action in ("keep", "drop"):
            if re2.matches(pattern, value) != (action == "keep"):
                return False
        elif action in ("keepequal", "dropequal"):
            if (value == labels.get(target, "")) != (action == "keepequal"):
                return False
        elif action in ("labeldrop", "labelkeep"):
            for name in [name for name in labels if re2.matches(pattern, name) == (action == "labeldrop")]:
                del labels[name]
        elif action in ("lowercase", "uppercase"):
            labels[target] = value.lower() if action == "lowercase" else value.upper()
        elif action == "replace" and (groups := re2.groups(pattern, value)):
            labels[_expand(target, groups)] = _expand(step.get("replacement", "$1"), groups)
    return True


class Filter:
    """Keeps what `steps` keep. A series' own label with a name in `grouping` becomes `exported_NAME`."""

    def __init__(self, steps: Sequence[Step], grouping: Collection[str]) -> None:
        def by_name(step: Step) -> bool:
            return _action(step) in ("keep", "drop") and step.get("sourceLabels") == [NAME]

        # Most lines fall to the leading steps that look at the name alone, before their labels are parsed.
        split = next((number for number, step in enumerate(steps) if not by_name(step)), len(steps))
        self._first, self._rest, self._grouping = steps[:split], steps[split:], grouping

    def __call__(self, page: Iterable[str]) -> Page:
        wanted: dict[str, bool] = {}
        types: dict[str, str] = {}
        samples: dict[tuple[str, tuple[str, ...]], Sample] = {}
        for line in page:
            line = line.strip()
            found = _NAME.match(line)
            if not found:
                if declaration := _TYPE.match(line):
                    types.setdefault(declaration[1], declaration[2])
                continue
            name = found[0]
            if name not in wanted:
                reserved = name in _RESERVED or name.startswith("pushgateway_")
                wanted[name] = not reserved and relabel({NAME: name}, self._first)
            if wanted[name] and (sample := self._sample(name, line[len(name) :])):
                samples.setdefault((sample.name, sample.labels), sample)
        return Page(samples.values(), types)

    def _sample(self, name: str, rest: str) -> Sample | None:
        braces, _brace, tail = rest.rpartition("}")
        value = next(iter(tail.split()), "")
        labels = {**dict(_LABEL.findall(braces)), NAME: name}
        if not _VALUE.fullmatch(value) or not relabel(labels, self._rest) or not _NAME.fullmatch(labels.get(NAME, "")):
            return None
        for key in sorted(self._grouping & labels.keys()):
            free = f"exported_{key}"
            while labels.get(free):
                free = f"exported_{free}"
            labels[free] = labels.pop(key)
        pairs = sorted(f'{key}="{text}"' for key, text in labels.items() if text and not key.startswith("__"))
        return Sample(sys.intern(labels[NAME]), tuple(map(sys.intern, pairs)), value)  # most repeat many times
