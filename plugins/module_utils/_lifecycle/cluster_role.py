"""The skeleton of a role that lives in the cluster alone.

The record's state is {"given": variables, "image": ..., "undo": {...}} plus the role's own keys. `undo`
holds the earlier values of shared objects, and is kept from run to run.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import Object
from .._kube import workloads
from .._kube.applier import Applier, Outcome
from .._kube.client import poll
from .._kube.permissions import Need
from .._kube.prometheus import Prometheus

OPTIONS = {
    "step": {"type": "str", "required": True, "choices": ["plan", "apply", "verify"]},
    "given": {"type": "dict", "default": {}},
    "secret": {"type": "dict", "default": {}, "no_log": True},
    "programs": {"type": "dict", "default": {}},
}


class ClusterRole(ABC):
    query: str  # something to try once data flows

    def __init__(self, applier: Applier, options: Mapping[str, Any]) -> None:
        self.applier, self.cluster, self.reader, self.run = applier, applier.cluster, applier.reader, applier.run
        self.secret: Mapping[str, Any] = options["secret"]  # never recorded, so missing in upgrade and verify
        self.programs: Mapping[str, str] = options["programs"]  # archives in Base64
        self.notes: list[str] = []  # lines for the summary
        self.warnings: list[str] = []
        self._step, self._given = options["step"], dict(options["given"])
        self._absent = self._given.pop("state", "present") == "absent" and self.run.operation == "install"

    def why_not_applicable(self) -> str:
        """Why this cluster has no use for the role, if so."""
        return ""

    @abstractmethod
    def state(self, given: Mapping[str, Any], old: Object) -> Object:
        """Validate, read the cluster, and return the role's own keys for the record. Writes nothing."""

    @abstractmethod
    def objects(self, state: Object) -> Sequence[Object]: ...

    @abstractmethod
    def paths(self, state: Object) -> Iterable[tuple[str, Iterable[health.Hop]]]:
        """For each subject, the hops from source to store. `install` waits for them, and `verify` shows them."""

    def needs(self, old: Object, new: Object | None) -> list[Need]:
        """Permissions beyond our own objects, such as for shared ones."""
        return []

    def edit_before(self, old: Object, new: Object | None) -> Outcome:
        """Edits of shared objects that come before our own change. On removal, `new` is None: restore here."""
        return Outcome()

    def edit_after(self, new: Object) -> Outcome:
        """Edits of shared objects that need our own to be in place."""
        return Outcome()

    def moves(self, old: Object, new: Object) -> list[str]:
        """Pinned versions that change, as "what: old -> new"."""
        return []

    def step(self) -> Object:
        if self._step == "plan":
            self.reader.freeze()
        stored = self.applier.record()
        if self._step == "verify":
            return self._verify()
        removes = self._absent or self.run.operation == "uninstall"
        if not stored.exists and (removes or self.run.moves_versions):
            self.applier.require()
            return _skipped("not installed")
        if not removes and (reason := self.why_not_applicable()) and not self.reader.refused:
            if self.run.requested:
                raise ClusterError(
                    f"{self.applier.role} does not apply here: {reason}. Take it out of blindspot_roles."
                )
            return _skipped(reason)
        new = None if removes else self._new_state(stored.state)
        if self._step == "plan":
            outcome = self._change(stored.state, new, check_only=True)
            moves = self.applier.release_move() + (self.moves(stored.state, new) if new and stored.exists else [])
            is_settled = not outcome.changes and not self.applier.would_remember
            return {"changed": False, "moves": moves, "unchanged": is_settled and self._result(outcome, new)}
        outcome = self._change(stored.state, new, check_only=False)
        if new and self.run.wait and not self.applier.check_mode:
            self._await_data()
        return self._result(outcome, new)

    def _result(self, outcome: Outcome, new: Object | None) -> Object:
        outcome.add(Outcome(warnings=self.warnings))
        lines = [", ".join(outcome.changes) or "unchanged", *dict.fromkeys(self.notes)]
        return {**outcome.result(), "summary": {"lines": lines, "query": self.query if new else ""}}

    @cached_property
    def prometheus(self) -> Prometheus:
        return Prometheus(self.cluster)

    def _new_state(self, old: Object) -> Object:
        given = {**old.get("given", {}), **self._given} if self.run.moves_versions else self._given
        image = given.get("blindspot_image") or workloads.tools_image(self.reader)
        return {"given": given, "image": image, **self.state(given, old)}

    def _change(self, old: Object, new: Object | None, check_only: bool) -> Outcome:
        def with_undo(latest: Object) -> Object | None:
            return new and {**new, "undo": latest.get("undo", {})}

        needs = self.needs(old, new) + (self.prometheus.needs if new and self.run.wait else [])
        if check_only:
            # A dry pass through everything, so that every refusal comes before the first write of any role.
            self.applier.check_mode = True
        outcome = self.edit_before(old, with_undo(old))
        outcome.add(self.applier.converge(with_undo, self.objects, needs))
        if new:
            outcome.add(self.edit_after({**new, "undo": self.applier.record().state.get("undo", {})}))
        if check_only and outcome.changes:
            self.applier.require(needs)
        return outcome

    def _follow(self, state: Object) -> list[Object]:
        return [row for subject, hops in self.paths(state) for row in health.follow(subject, _guarded(hops))]

    def _await_data(self) -> None:
        state = self.applier.record().state
        rows: list[Object] = []

        def flowing() -> bool:
            rows[:] = [health.for_role(self.applier.role, row) for row in self._follow(state)]
            return not health.is_broken(rows)

        if not poll(flowing, self.run.wait_timeout):
            broken = [_sentence(row) for row in rows if row["state"] == health.BROKEN]
            raise ClusterError(
                f"Everything is applied, but after {self.run.wait_timeout} s no data flows. {' '.join(broken[:3])}"
            )
        self.warnings += [_sentence(row) for row in rows if row["state"] == health.WARNING]

    def _verify(self) -> Object:
        stored = self.applier.record()
        rows = []
        if stored.exists and "given" not in stored.state:  # only `undo` was written
            rows = health.follow("cluster", [health.check("objects", "the installation was interrupted")])
        elif stored.exists:
            rows = [{"subject": "cluster", **asdict(self.applier.audit(stored, self.objects(stored.state)))}]
            rows += [] if health.is_broken(rows) else self._follow(stored.state)
        self.applier.require()
        installed = {"release": stored.release} if stored.exists else {}
        return {"changed": False, "report": {"installed": installed, "hops": rows}}


def _guarded(hops: Iterable[health.Hop]) -> Iterable[health.Hop]:
    try:
        yield from hops
    except ClusterError as error:
        yield health.check("access", str(error), "Check the cluster's operators with `oc get clusteroperators`.")


def _sentence(row: Object) -> str:
    return f"{row['subject']}, hop {row['hop']}: {row['detail'].rstrip('.')}. {row['fix']}"


def _skipped(reason: str) -> Object:
    return {"changed": False, "moves": [], "summary": {"lines": [f"skipped: {reason}"], "query": ""}}
