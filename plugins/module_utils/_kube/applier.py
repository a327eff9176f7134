"""Makes the cluster agree with a role's record. Every role's objects go through here.

The record is written first, with the kinds that are about to exist, and trimmed or deleted last.
So after an interruption the next run, of any release, finds everything that was made.
"""

from __future__ import annotations

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Callable

from .._core import health, progress, versions
from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, NAMESPACE, Object, Ref, dig
from .._core.run import APPLIED, PLATFORM, VERSION_MOVES, Run
from . import compare, diff, limits, ownership, permissions, record
from .client import ApiError, Cluster, concurrently, poll
from .home import TERMINATION_TIMEOUT
from .permissions import Need
from .plan import CREATE, DELETE, HAND_OVER, RELEASE, TAKE_OVER, UPDATE, Plan, Planner, Write
from .reader import Reader
from .record import Record

# The token controller deletes a Secret of this type that arrives before its ServiceAccount.
_ACCOUNT_TOKEN = "kubernetes.io/service-account-token"
# What others refer to comes first, and goes last.
_WAVES = (
    ("Namespace",),
    ("ServiceAccount", "Role", "ClusterRole", "ConfigMap", "Secret", "Service", "SecurityContextConstraints"),
    ("RoleBinding", "ClusterRoleBinding", _ACCOUNT_TOKEN),
)
_ROUNDS = 20


class Change(str):
    """One write, as people read it."""

    verb: str
    subject: Ref

    @classmethod
    def of(cls, verb: str, subject: Ref, text: str = "") -> Change:
        change = cls(text or f"{verb} {subject}")
        change.verb, change.subject = verb, subject
        return change


@dataclass
class Outcome:
    changes: list[Change] = field(default_factory=list)
    diff: list[Object] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    foreign: list[Change] = field(default_factory=list)  # those of the changes that touch what is not ours
    restarts: list[str] = field(default_factory=list)

    def add(self, other: Outcome) -> None:
        self.changes = list(dict.fromkeys([*self.changes, *other.changes]))
        self.warnings = list(dict.fromkeys([*self.warnings, *other.warnings]))
        self.foreign = list(dict.fromkeys([*self.foreign, *other.foreign]))
        self.restarts = list(dict.fromkeys([*self.restarts, *other.restarts]))
        self.diff += other.diff

    def result(self) -> Object:
        """As a module returns it."""
        return {"changed": bool(self.changes), "changes": self.changes, "diff": self.diff, "warnings": self.warnings}


def _wave(write: Write) -> int:
    what = _ACCOUNT_TOKEN if dig(write.wanted, "type") == _ACCOUNT_TOKEN else write.ref.kind.name
    number = next((number for number, members in enumerate(_WAVES) if what in members), len(_WAVES))
    return number if write.wanted else 2 * len(_WAVES) + 1 - number


class Applier:
    def __init__(
        self,
        cluster: Cluster,
        role: str,
        run: Run,
        check_mode: bool = False,
        show_diff: bool = False,
        reader: Reader | None = None,
    ) -> None:
        self.cluster, self.role, self.run = cluster, role, run
        self.check_mode, self.show_diff = check_mode, show_diff
        self.reader = reader or Reader(cluster)
        self.would_remember = False  # in check mode
        self.is_partial = False  # it is given only some of the role's objects, and leaves the others alone

    def record(self) -> Record:
        """The stored record. Refuses one whose release this run's playbook must not replace."""
        read = partial(record.read, self.cluster, self.role)
        stored = self.reader.once("record", lambda: self.reader.attempt(read, "get", CONFIG_MAP))
        if stored and stored.exists and not self.run.renders:
            what = f"blindspot.openshift's {self.role}"
            versions.check_direction(self.run.operation, what, stored.release, self.run.release)
        return stored or Record(self.role)

    def stack(self) -> str:
        """The one that the role is in after this run."""
        stored, may_choose = self.record(), self.run.operation in ("install", *VERSION_MOVES)
        if stored.exists:
            return (may_choose and self.run.stack) or stored.stack
        return self.run.stack or (record.usual_stack(self.reader, self.role) if may_choose else PLATFORM)

    def release_move(self) -> list[str]:
        """A line for the list of what `upgrade` and `downgrade` move, if the release does."""
        stored = self.record()
        if not stored.exists or stored.release == self.run.release:
            return []
        return [f"{self.role} in the cluster: release {stored.release} -> {self.run.release}"]

    def converge(
        self,
        change: Callable[[Object], Object | None],
        build: Callable[[Object], Sequence[Object]],
        needs: Sequence[Need] = (),
    ) -> Outcome:
        """Store `change(state)` in the record, and make the cluster hold `build` of it. None removes everything.

        Both may be called again if another admin writes at the same time. `needs` are further permissions to
        check if there is anything to write.
        """
        outcome = Outcome()
        for _round in range(_ROUNDS):
            stored = self.record()
            state = change(stored.state)
            wanted = [] if state is None else build(state)
            refs = [Ref.of(item) for item in wanted]
            kinds, namespaces = frozenset(ref.kind for ref in refs), frozenset(ref.namespace for ref in refs) - {""}
            earlier = [Ref.of(item) for item in build(stored.state)] if self.is_partial else None
            if self.is_partial:
                kinds, namespaces = kinds | stored.kinds, namespaces | stored.namespaces
            stack = self.stack()
            final = (
                None if state is None else Record(self.role, self.run.release, state, kinds, namespaces, stack=stack)
            )
            final, plan = self._plan(stored, final, wanted, earlier)
            if final and plan.undeletable:  # so that later runs find them
                kinds = final.kinds | {ref.kind for ref in plan.undeletable}
                namespaces = final.namespaces | {ref.namespace for ref in plan.undeletable} - {""}
                final = replace(final, kinds=kinds, namespaces=namespaces)
            planned = self._describe(stored, final, plan)
            if planned.changes:
                if final:
                    limits.require_fit(final.manifest())
                for item in filter(None, (write.wanted for write in plan.writes)):
                    limits.require_fit(item)
                self.require([*plan.needs, *self._needs_for_record(stored, final), *needs])
            self.require()
            if not planned.changes or self.check_mode:
                outcome.add(planned)
                return outcome
            undisturbed = self._execute(stored, final, plan, planned)
            outcome.add(planned)
            if undisturbed:
                return outcome
        raise self._contended()

    def _needs_for_record(self, stored: Record, final: Record | None) -> list[Need]:
        verbs = {stored.ref: "get delete"} if stored.exists else {}
        if final:
            verbs[final.ref] = "get update" if final.ref in verbs else "get create update"
        return [need for ref in verbs for need in permissions.to(self.cluster, verbs[ref], CONFIG_MAP, ref.namespace)]

    def _plan(
        self, stored: Record, final: Record | None, wanted: Sequence[Object], earlier: Sequence[Ref] | None
    ) -> tuple[Record | None, Plan]:
        """The record to store, and the writes."""
        is_told_to_take_over = stored.is_external and self.run.objects == APPLIED
        return final, Planner(self.cluster, self.reader, stored, is_told_to_take_over).plan(wanted, earlier)

    def remember(self, key: str, value: object) -> None:
        """Before a shared object is edited, store what undoes the edit under `undo` in the record. None forgets it."""

        def with_value(state: Object) -> Object:
            undo = {name: old for name, old in {**state.get("undo", {}), key: value}.items() if old is not None}
            return state if undo == state.get("undo", {}) else {**state, "undo": undo}

        self.amend(with_value)

    def amend(self, change: Callable[[Object], Object]) -> None:
        """Store `change(state)` in the record, and leave the objects as they are."""
        for attempt in range(_ROUNDS):
            stored = self.record()
            state = change(stored.state)
            if state == stored.state:
                return
            if self.check_mode:
                self.would_remember = True
                return
            try:
                first = stored if stored.exists else replace(stored, release=self.run.release, stack=self.stack())
                record.write(self.cluster, replace(first, state=state))
                return
            except ApiError as error:
                if error.status != 409:
                    raise
            time.sleep(random.uniform(0, 0.2 * attempt))  # the tasks of many nodes may be here at once
        raise self._contended()

    def _contended(self) -> ClusterError:
        return ClusterError(f"Others keep changing {self.record().ref}. Run again when they are done.")

    def audit(self, stored: Record, wanted: Sequence[Object]) -> health.Hop:
        """The hop of `verify` that checks our objects."""
        try:
            plan = Planner(self.cluster, self.reader, stored).plan(wanted)
        except ClusterError as error:
            return health.check("objects", str(error))
        words = {CREATE: "is missing", DELETE: "is left over", RELEASE: "is left over"}
        problems = [f"{write.ref} {words.get(write.action, 'was changed')}" for write in plan.writes]
        return health.check(
            "objects", "; ".join(problems[:5]), detail=f"{len(wanted)} objects, as release {stored.release} made them"
        )

    def require(self, needs: Sequence[Need] = ()) -> None:
        """Fail, listing them all, if any of these permissions is missing or a read has been refused."""
        permissions.require(self.cluster, [*self.reader.refused, *needs])
        if self.reader.refused:  # the review allows what the request did not: do not go on with half the facts
            raise ClusterError(f"The API server refuses to {' '.join(self.reader.refused[0].permission).strip()}.")

    def _describe(self, stored: Record, final: Record | None, plan: Plan) -> Outcome:
        outcome = Outcome([Change.of(write.action, write.ref) for write in plan.writes], warnings=list(plan.warnings))
        outcome.foreign = [change for change, write in zip(outcome.changes, plan.writes) if write.is_borrowed]
        if self.show_diff:
            changing = [write for write in plan.writes if write.action != HAND_OVER]
            outcome.diff = [diff.of_objects(write.ref, write.live, write.wanted) for write in changing]
            outcome.restarts = [str(write.ref) for write in changing if diff.restarts(write.live, write.wanted)]
        if final != (stored if stored.exists else None):
            ref, is_kept = (final or stored).ref, final and stored.exists and final.ref == stored.ref
            outcome.changes += [Change.of(UPDATE if is_kept else CREATE, ref)] if final else []
            outcome.changes += [Change.of(DELETE, stored.ref)] if stored.exists and not is_kept else []
            if self.show_diff:
                outcome.diff.append(
                    diff.of_texts(ref, stored.text if stored.exists else "", final.text if final else "")
                )
        return outcome

    def _execute(self, stored: Record, final: Record | None, plan: Plan, outcome: Outcome) -> bool:
        """False if someone else wrote the record meanwhile, so that our objects may be behind it."""
        try:
            if stored.replaces:
                self.cluster.delete(stored.replaces)
                stored = replace(stored, replaces=None)
            if final:
                both = replace(final, kinds=final.kinds | stored.kinds, namespaces=final.namespaces | stored.namespaces)
                # Until every object is taken over, a rerun must know that it has to.
                stored = self._store(stored, replace(both, is_external=final.is_external or stored.is_external))
            written: list[Write] = []
            with progress.doing(lambda: f"writing objects: {len(written)} of {len(plan.writes)} are done"):
                for _number, wave in groupby(sorted(plan.writes, key=_wave), _wave):
                    concurrently(lambda write: written.append(self._write(write)), wave)
            outcome.warnings += self._await_namespaces(plan)
            if final:
                stored = self._store(stored, final)
                return record.read(self.cluster, self.role).resource_version == stored.resource_version
            if stored.exists:
                self.cluster.delete(stored.ref, stored.resource_version)
            return True
        except ApiError as error:
            if error.status == 409:
                return False
            raise

    def _store(self, stored: Record, wanted: Record) -> Record:
        if stored.exists and stored == wanted:
            return stored
        if not stored.exists or stored.ref == wanted.ref:
            return record.write(self.cluster, replace(wanted, resource_version=stored.resource_version))
        moved = record.write(self.cluster, wanted)
        self.cluster.delete(stored.ref)
        return moved

    def _write(self, write: Write) -> Write:
        if write.wanted:
            self.cluster.apply(write.wanted, quietly=True)
            if write.action == TAKE_OVER:
                ownership.take_over(self.cluster, write.ref, compare.DIGEST)
        elif write.action == HAND_OVER:
            if dig(write.live, "metadata", "ownerReferences"):  # Argo CD never prunes an object that has an owner
                self.cluster.patch(write.ref, {"metadata": {"ownerReferences": None}})
            ownership.hand_over(self.cluster, write.ref)
        elif write.action == RELEASE:  # applying no field gives up those that we own
            self.cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": write.ref.name}})
        else:
            self.cluster.delete(write.ref)
        return write

    def _await_namespaces(self, plan: Plan) -> list[str]:
        left = [write.ref for write in plan.writes if write.action == DELETE and write.ref.kind == NAMESPACE]

        def gone() -> bool:
            while left and self.cluster.get(left[-1]) is None:
                left.pop()
            return not left

        timeout = min(TERMINATION_TIMEOUT, self.run.wait_timeout)
        if not self.run.wait or poll(lambda: f"waiting for {len(left)} namespaces to go", gone, timeout, 0.5):
            return []
        return [f"{left[-1]} is still terminating. See what holds it with `oc describe namespace {left[-1].name}`."]
