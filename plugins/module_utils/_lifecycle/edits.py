"""The edits that several features return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable

from .._core.errors import ClusterError
from .._core.objects import Object, Ref, dig
from .._kube import shared
from .._kube.applier import Applier, Outcome
from .._kube.client import poll

_BRIEF_WAIT = 60


@dataclass(frozen=True)
class SharedEdit:
    """Changes our keys in an object that belongs to others, and keeps what undoes that in the record."""

    ref: Ref
    # From a copy of the object and the stored undo, to what both should be. None is a missing one of either.
    change: Callable[[Object | None, Any], tuple[Object | None, Any]]
    show: Callable[[Object], str]  # our part, for --diff
    undo_key: str = ""
    warning: str = ""  # if anything changes

    def make(self, applier: Applier) -> Outcome:
        is_undone = False

        def changed(item: Object | None) -> Object | None:
            nonlocal is_undone
            stored = dig(applier.record().state, "undo", self.undo_key) if self.undo_key else None
            wanted, undo = self.change(item, stored)
            is_undone = undo is None and stored is not None
            if undo is not None and undo != stored:
                applier.remember(self.undo_key, undo)  # first, so that an interruption cannot lose it
            return wanted

        outcome = shared.edit(applier, self.ref, changed, self.show)
        if is_undone:
            applier.remember(self.undo_key, None)
        if outcome.changes and self.warning:
            outcome.warnings.append(self.warning)
        return outcome


@dataclass(frozen=True)
class Remember:
    """Changes only the record's notes on shared objects. A value of None forgets one."""

    key: str
    value: Any
    warning: str = ""

    def make(self, applier: Applier) -> Outcome:
        applier.remember(self.key, self.value)
        return Outcome(warnings=[self.warning] if self.warning else [])


@dataclass(frozen=True)
class AwaitSecret:
    """Waits for a controller to fill in a Secret. Without a `failure` to raise, it soon gives up."""

    ref: Ref
    key: str
    failure: str = ""

    def make(self, applier: Applier) -> Outcome:
        timeout = applier.run.wait_timeout if self.failure else min(_BRIEF_WAIT, applier.run.wait_timeout)
        is_there = applier.check_mode or poll(
            f"waiting for {self.ref} to be filled in",
            lambda: dig(applier.cluster.get(self.ref), "data", self.key),
            timeout,
            0.3,
        )
        if not is_there and self.failure:
            raise ClusterError(f"After {timeout} s: {self.failure}")
        return Outcome()


@dataclass(frozen=True)
class Procedure:
    """An edit that has to look and wait as it goes."""

    purpose: str
    steps: Callable[[Applier], Outcome]

    def make(self, applier: Applier) -> Outcome:
        return self.steps(applier)
