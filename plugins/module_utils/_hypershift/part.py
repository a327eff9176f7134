"""One part of the role, which its settings switch on and off."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from .._core.objects import Object
from .._kube.reader import Reader
from .._lifecycle.feature import Decision, Edits, Paths
from .estate import Estate


@dataclass(frozen=True)
class Part(ABC):
    """It answers what a feature does, but each state is its own piece of the role's record."""

    name: ClassVar[str]  # its key in the record
    estate: Estate

    @property
    def facts(self) -> Reader:
        return self.estate.facts

    @property
    def verifies(self) -> bool:
        return self.estate.context.run.operation == "verify"

    @abstractmethod
    def is_on(self) -> bool: ...

    def decide(self, earlier: Object) -> Decision:
        return Decision({})

    def objects(self, state: Object) -> Sequence[Object]:
        return []

    def edits(self, state: Object | None) -> Edits:
        """Also asked of a part that is off, with None: it then undoes what the record remembers."""
        return Edits()

    def destination(self, state: Object) -> str:
        return ""

    def dropped_secrets(self) -> Sequence[str]:
        return []

    def paths(self, state: Object, now: Reader) -> Paths:
        return []
