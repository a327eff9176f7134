"""PromQL's series selectors, as data."""

from __future__ import annotations

import json
from dataclasses import dataclass

from . import re2

NAME = "__name__"
CLUSTER_ID = "_id"


def quote(value: str) -> str:
    """A PromQL string. Go reads every escape that JSON writes here."""
    return json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class Matcher:
    label: str
    operator: str  # =, !=, =~ or !~
    value: str

    @property
    def negated(self) -> bool:
        return self.operator.startswith("!")

    @property
    def pattern(self) -> str:
        """What the value is compared with, before any negation."""
        return self.value if self.operator.endswith("~") else re2.escape(self.value)

    def accepts(self, value: str) -> bool:
        found = re2.matches(self.value, value) if self.operator.endswith("~") else self.value == value
        return found != self.negated

    def __str__(self) -> str:
        return f"{self.label}{self.operator}{quote(self.value)}"


@dataclass(frozen=True)
class Selector:
    matchers: tuple[Matcher, ...]

    @property
    def name(self) -> str | None:
        """The metric's name, where the selector spells one out."""
        return next((matcher.value for matcher in self.on(NAME) if matcher.operator == "="), None)

    @property
    def name_pattern(self) -> str | None:
        """A pattern that every selected name matches, where there is one."""
        if self.name is not None:
            return re2.escape(self.name)
        return next((matcher.pattern for matcher in self.on(NAME) if not matcher.negated), None)

    def on(self, label: str) -> list[Matcher]:
        return [matcher for matcher in self.matchers if matcher.label == label]

    def accepts(self, label: str, value: str) -> bool:
        return all(matcher.accepts(value) for matcher in self.on(label))
