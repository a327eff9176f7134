"""Takes the applier's place where a GitOps tool applies the objects: it notes what they should be, and what differs.

It still writes what `render` cannot: Secrets that have content, objects that are marked as unrendered, and the record
of a role with Windows nodes.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Callable, NamedTuple

from .._core.objects import NAMESPACE, SECRET, UNRENDERED, Object, Ref, annotations_of, dig
from . import compare, ownership, record
from .applier import Applier
from .permissions import Need
from .plan import BORROWED, DELETE, HAND_OVER, Plan, Planner, Write
from .record import Record


class SharedKeys(NamedTuple):
    """An edit of someone else's object, for its owner to make."""

    ref: Ref
    is_pending: bool
    part: Object | None  # a manifest with our keys alone; None where the object is to have none
    change: Callable[[Object], Object | None]  # makes the edit in another copy of the object
    key: str = ""  # of a ConfigMap, the one that it edits

    def followed_by(self, other: SharedKeys) -> SharedKeys:
        part = other.change(copy.deepcopy(self.part)) if self.part and other.part else self.part or other.part

        def change(item: Object) -> Object | None:
            edited = self.change(item)
            return other.change(edited or {**item, "data": {}})

        return self._replace(is_pending=self.is_pending or other.is_pending, part=part, change=change)


def holds_secret(item: Object) -> bool:
    return Ref.of(item).kind == SECRET and bool(item.get("data"))


def _is_unrendered(item: Object | None) -> bool:
    return UNRENDERED in annotations_of(item)


@dataclass
class Wanted:
    objects: list[Object] = field(default_factory=list)  # with our marks, as the applier would write them
    secrets: dict[Ref, list[str]] = field(default_factory=dict)  # only their keys
    missing: list[Ref] = field(default_factory=list)
    outdated: list[Ref] = field(default_factory=list)
    foreign: list[Ref] = field(default_factory=list)  # those of the outdated that someone else has made
    left_over: list[Ref] = field(default_factory=list)

    @property
    def differences(self) -> list[str]:
        kinds = {"is missing": self.missing, "is out of date": self.outdated, "is left over": self.left_over}
        return [f"{ref} {words}" for words, refs in kinds.items() for ref in refs]


class _DigestPlanner(Planner):
    """Goes by digests alone. Other drift is for the GitOps tool to notice."""

    found: Wanted

    def _await_deletion(self, ref: Ref) -> None:
        return

    def _want(self, ref: Ref, item: Object, live: Object | None) -> None:
        if _is_unrendered(item):
            if live or not ref.namespace or self._reader.get(Ref(NAMESPACE, "", ref.namespace)):
                super()._want(ref, item, live)
            return
        if holds_secret(item):
            self._want_secret(ref, item, live)
            return
        # Argo CD never prunes an object that has an owner, and cannot make one whose owner is gone.
        # The digest stays as the applier has it, or a move to GitOps would conflict on it.
        item = self._marked(ref, item, live)
        item = {**item, "metadata": {key: value for key, value in item["metadata"].items() if key != "ownerReferences"}}
        self.found.objects.append(item)
        if live is None:
            self.found.missing.append(ref)
        elif annotations_of(live).get(compare.DIGEST) != annotations_of(item)[compare.DIGEST]:
            self.found.outdated.append(ref)
            self.found.foreign += [] if self._is_ours(live) or ref.kind == NAMESPACE else [ref]
        elif ownership.is_shared(live, compare.DIGEST):
            self._plan.writes.append(Write(HAND_OVER, ref, live, None))

    def _want_secret(self, ref: Ref, item: Object, live: Object | None) -> None:
        """One that the user provides is theirs."""
        self.found.secrets[ref] = sorted(item["data"])
        if live and not self._is_ours(live):
            self.found.outdated += [] if item["data"].keys() <= dig(live, "data", default={}).keys() else [ref]
        elif self._record.exists and (live or self._reader.get(Ref(NAMESPACE, "", ref.namespace))):
            super()._want(ref, item, live)
        else:
            self.found.missing.append(ref)

    def _prune(self, unwanted: dict[Ref, Object]) -> None:
        for ref, item in unwanted.items():
            if _is_unrendered(item) or (ref.kind == SECRET and "f:data" in compare.owned_fields(item)):
                self._plan.writes.append(Write(DELETE, ref, item, None))
            elif BORROWED not in annotations_of(item):
                self.found.left_over.append(ref)


class ManifestCollector(Applier):
    def __init__(self, *arguments: Any, keeps_record: bool) -> None:
        """Unless it `keeps_record`, the record is one of the rendered objects."""
        super().__init__(*arguments)
        self._keeps_record = keeps_record
        self._amended: Object | None = None
        self.wanted = Wanted()
        self.shared: dict[Ref, SharedKeys] = {}
        self.postponed: list[str] = []

    def record(self) -> Record:
        stored = super().record()
        return stored if self._amended is None else replace(stored, state=self._amended)

    def amend(self, change: Callable[[Object], Object]) -> None:
        self._amended = change(self.record().state)

    def take_undo(self) -> Object:
        """The notes on shared objects, as they would be after the edits. From here on, the record is as stored."""
        undo, self._amended = dict(self.record().state.get("undo", {})), None
        return undo

    def leave_to_owner(self, keys: SharedKeys) -> None:
        first = self.shared.get(keys.ref)
        self.shared[keys.ref] = first.followed_by(keys) if first and keys.key else keys

    def postpone(self, what: str) -> None:
        """Note a step that cannot be rendered yet."""
        self.postponed.append(what)

    def require(self, needs: Sequence[Need] = ()) -> None:
        super().require(() if self.run.renders else needs)

    @property
    def differences(self) -> list[str]:
        pending = [keys for _ref, keys in sorted(self.shared.items()) if keys.is_pending]
        keys = [f"{one.ref} {'lacks our keys' if one.part else 'still has our keys'}" for one in pending]
        return [*self.wanted.differences, *keys]

    def _plan(
        self, stored: Record, final: Record | None, wanted: Sequence[Object], earlier: Sequence[Ref] | None
    ) -> tuple[Record | None, Plan]:
        planner, ref = _DigestPlanner(self.cluster, self.reader, stored), stored.ref
        self.wanted = planner.found = Wanted()
        plan, final = planner.plan(wanted), final and replace(final, is_external=True)
        if not self._keeps_record:
            self._compare_record(stored, final)
            if final == stored and ownership.is_shared(live := self.reader.get(ref), record.OBJECTS):
                plan.writes.append(Write(HAND_OVER, ref, live, None))
        if self.differences:  # something may still use a Secret
            plan.writes = [write for write in plan.writes if write.action != DELETE or _is_unrendered(write.live)]
        if self.run.renders:
            own = (write for write in plan.writes if not _is_unrendered(write.wanted or write.live))
            plan.writes = [write for write in own if write.action != HAND_OVER]
        if self._keeps_record and not self.run.renders:
            return final, plan
        return (stored if stored.exists else None), plan

    def _compare_record(self, stored: Record, final: Record | None) -> None:
        ref, found = (final or stored).ref, self.wanted
        if final:
            found.objects.append(final.manifest())
            if final != stored:
                (found.outdated if stored.exists else found.missing).append(ref)
        elif stored.exists:
            found.left_over.append(ref)
