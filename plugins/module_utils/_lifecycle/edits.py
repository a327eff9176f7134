"""The edits that several features return."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any, Callable

from .._core.errors import ClusterError
from .._core.objects import Object, Ref, dig
from .._kube import shared
from .._kube.applier import Applier, Outcome
from .._kube.client import poll
from .._kube.collector import ManifestCollector, SharedKeys
from .feature import Edit

_JUST_APPLIED = 5  # seconds


@dataclass(frozen=True)
class SharedEdit(Edit):
    """Changes our keys in an object that belongs to others, and keeps what undoes that in the record."""

    ref: Ref
    # From a copy of the object and the stored undo, to what both should be. None is a missing one of either.
    change: Callable[[Object | None, Any], tuple[Object | None, Any]]
    show: Callable[[Object], str]  # our part, for --diff
    undo_key: str = ""
    warning: str = ""  # if anything changes
    # For `render`: from the edited object, a manifest with our keys alone. An edit that takes them out has none.
    part: Callable[[Object], Object | None] | None = None
    key: str = ""  # of a ConfigMap, the one that it edits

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

    def collect(self, applier: ManifestCollector) -> Outcome:
        live, stored = applier.reader.get(self.ref), dig(applier.record().state, "undo", self.undo_key)
        wanted, undo = self.change(copy.deepcopy(live), stored)
        is_ours = wanted != live or undo is not None or not self.undo_key
        part = self.part(wanted) if self.part and wanted and is_ours else None
        applier.leave_to_owner(
            SharedKeys(self.ref, wanted != live, part, lambda item: self.change(item, stored)[0], self.key)
        )
        if self.undo_key:
            applier.remember(self.undo_key, undo)
        return Outcome(warnings=[self.warning] if self.warning and wanted != live else [])


@dataclass(frozen=True)
class AfterSecret(Edit):
    """An edit that must not reach the cluster before one of our Secrets has."""

    edit: Edit
    secret: Ref
    what: str

    def make(self, applier: Applier) -> Outcome:
        return self.edit.make(applier)

    def collect(self, applier: ManifestCollector) -> Outcome:
        if applier.reader.get(self.secret):
            return self.edit.collect(applier)
        applier.postpone(f"{self.what} waits for {self.secret}")
        return Outcome()


@dataclass(frozen=True)
class Standing(Edit):
    """An edit that the cluster has already, but that must stay in what is rendered."""

    edit: Edit

    def make(self, applier: Applier) -> Outcome:
        return Outcome()

    def collect(self, applier: ManifestCollector) -> Outcome:
        return self.edit.collect(applier)


@dataclass(frozen=True)
class Remember(Edit):
    """Changes only the record's notes on shared objects. A value of None forgets one."""

    key: str
    value: Any
    warning: str = ""

    def make(self, applier: Applier) -> Outcome:
        applier.remember(self.key, self.value)
        return Outcome(warnings=[self.warning] if self.warning else [])


@dataclass(frozen=True)
class AwaitObject(Edit):
    """Where a GitOps tool applies one of our objects that the nodes need, refuses to go on without it."""

    ref: Ref

    def collect(self, applier: ManifestCollector) -> Outcome:
        if not poll(f"waiting for {self.ref}", lambda: applier.cluster.get(self.ref), _JUST_APPLIED, 0.3):
            raise ClusterError(
                f"The nodes need {self.ref}, which comes with the rendered objects. Run blindspot.openshift.render, "
                "apply the folder, and run this again."
            )
        return self.make(applier)

    def make(self, applier: Applier) -> Outcome:
        return Outcome()


@dataclass(frozen=True)
class AwaitSecret(AwaitObject):
    """Also waits for a controller to fill it in."""

    key: str
    failure: str

    def make(self, applier: Applier) -> Outcome:
        waiting, timeout = f"waiting for {self.ref} to be filled in", applier.run.wait_timeout
        is_there = applier.check_mode or poll(
            waiting, lambda: dig(applier.cluster.get(self.ref), "data", self.key), timeout, 0.3
        )
        if not is_there:
            raise ClusterError(f"After {timeout} s: {self.failure}")
        return Outcome()


@dataclass(frozen=True)
class Procedure(Edit):
    """An edit that has to look and wait as it goes."""

    purpose: str
    steps: Callable[[Applier], Outcome]
    under_gitops: Callable[[ManifestCollector], Outcome] | None = None  # if not the same steps

    def make(self, applier: Applier) -> Outcome:
        return self.steps(applier)

    def collect(self, applier: ManifestCollector) -> Outcome:
        return (self.under_gitops or self.steps)(applier)
