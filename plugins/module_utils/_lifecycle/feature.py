"""What the lifecycle asks of a feature.

A feature keeps no state. Each method gets the same frozen context, so the order of the calls does not matter, and
none of them writes: they return what the lifecycle then applies, edits or waits for.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, ClassVar, Protocol

from .._core import health
from .._core.objects import Object, dig
from .._core.options import Table
from .._core.run import Run
from .._kube.applier import Applier, Outcome
from .._kube.client import Cluster
from .._kube.collector import ManifestCollector
from .._kube.permissions import Need
from .._kube.program_code import Code, Programs
from .._kube.reader import Reader
from .._kube.stacks import OF_PLATFORM, Site, Stack
from .review import InForce, Settings

STACK = "stack"  # a key of the state; see stack_setup
Paths = Iterable[tuple[str, Iterable[health.Hop]]]  # for each subject, the hops from its source to its store


def no_programs(name: str) -> Code:
    raise LookupError(name)


def always() -> bool:
    return True


@dataclass(frozen=True)
class Context:
    run: Run
    method: Method
    facts: Reader  # the cluster as it was when first asked; a refused read raises an error
    given: Mapping[str, Any] = field(default_factory=dict)
    secrets: Mapping[str, Any] = field(default_factory=dict)  # never recorded, so often missing after `install`
    recorded: Mapping[str, Any] = field(default_factory=dict)  # the record's state
    recorded_release: str = ""  # empty where there is no record
    program: Programs = no_programs
    is_rehearsal: bool = True  # the edits are not really made, so the objects cannot rely on their effects
    claims_dashboard: Callable[[], bool] = always  # where nothing is written, only one role may find it missing
    stack: Stack = OF_PLATFORM  # after this run
    recorded_stack: Stack = OF_PLATFORM  # before it; the same where there is no record

    @property
    def moves_stack(self) -> bool:
        return self.stack is not self.recorded_stack

    def site(self, purpose: str, state: Mapping[str, Any] | None = None) -> Site:
        return Site(self.stack, self.stack.namespace(purpose), dig(state, STACK, "sees_platform", default=True))

    @property
    def writes_unattended(self) -> bool:
        """Whether an edit would reach the cluster with nobody looking, and so must not overrule an admin."""
        return self.run.reconciles and self.method.is_immediate

    @property
    def undo(self) -> Mapping[str, Any]:
        """The earlier values of the shared objects that we have edited."""
        return dict(self.recorded.get("undo", {}))


@dataclass(frozen=True)
class Decision:
    state: Object | None = None  # for the record: JSON without secrets. None removes everything.
    notes: Sequence[str] = ()  # for the summary
    warnings: Sequence[str] = ()
    moves: Sequence[str] = ()  # the versions that change, as "what: old -> new"
    skipped: str = ""  # why nothing at all is to be done
    is_unwanted: bool = False  # it is skipped because it is to be absent, and is

    def state_after(self, recorded: Object) -> Object | None:
        return (recorded or None) if self.skipped else self.state


def with_undo(state: Object | None, undo: Object) -> Object | None:
    """The edits write their notes while they are made, so a decided state gets the latest."""
    return {**state, "undo": undo} if state and (undo or "undo" in state) else state


class Edit(ABC):
    """A change of something that is not ours."""

    @abstractmethod
    def make(self, applier: Applier) -> Outcome: ...

    def collect(self, applier: ManifestCollector) -> Outcome:
        """Where a GitOps tool applies the objects. An edit of what may be in Git notes itself here instead."""
        return self.make(applier)


class Method(Protocol):
    """How a role's objects reach the cluster: from the playbooks, or through a GitOps tool. A run chooses once."""

    name: str  # as blindspot_objects has it
    is_immediate: bool  # the run writes what it decides; otherwise someone applies that later
    rerun: str  # the advice that brings a role's objects up to date

    def applier(self, cluster: Cluster, feature: Feature, run: Run, show_diff: bool, facts: Reader | None) -> Applier:
        """With `facts`, one that only rehearses."""

    def converge(self, feature: Feature, applier: Applier, context: Context, decision: Decision) -> Outcome: ...

    def reminder(self, applier: Applier) -> str:
        """After `converge`, what is left for people to do."""

    def audit(self, feature: Feature, applier: Applier, context: Context) -> Iterable[health.Hop]:
        """The hops of `verify` for the objects."""


@dataclass(frozen=True)
class Edits:
    before: Sequence[Edit] = ()  # made before our own objects change; on removal, these restore
    after: Sequence[Edit] = ()  # these need our own objects to be in place
    needs: Sequence[Need] = ()  # the permissions beyond those for our own objects


class Feature(ABC):
    role: ClassVar[str]
    query: ClassVar[str]  # something to try once data flows
    variables: ClassVar[Table]
    keeps_record: ClassVar[bool] = False  # the playbooks write it even where a GitOps tool applies the objects

    @abstractmethod
    def decide(self, context: Context) -> Decision: ...

    @abstractmethod
    def objects(self, context: Context, state: Object) -> Sequence[Object]: ...

    @abstractmethod
    def home_site(self, context: Context, state: Object) -> Site | None:
        """Where its own rules are, if it has any."""

    def nodes(self, state: Mapping[str, Any]) -> dict[str, Object]:
        """For `status`: each node's `version`, `sha256`, `outputs` and `settings`."""
        return {}

    def is_partial(self, context: Context) -> bool:
        """Whether `objects` leaves out some that this run need not look at."""
        return False

    def edits(self, context: Context, state: Object | None) -> Edits:
        return Edits()

    @abstractmethod
    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        """`install` asks again and again until no hop is broken, each time with a fresh view `now`."""

    def installed(self, context: Context) -> dict[str, str]:
        """The versions that `verify` lists. Empty if the role is not installed."""
        return {"release": context.recorded_release} if context.recorded_release else {}

    def can_describe(self, state: Object) -> bool:
        """False for a record that an interrupted first run left without settings."""
        return bool(state.keys() - {"undo"})

    def settings(self, state: Mapping[str, Any]) -> Settings:
        return {"": InForce(state["given"], {})} if "given" in state else {}

    def settings_before(self, context: Context) -> Settings:
        return self.settings(context.recorded)

    def destinations(self, context: Context, state: Object) -> Sequence[str]:
        """Where the data goes, for a reviewer."""
        return [f"its metrics go to {context.stack.title}"]

    def dropped_secrets(self, context: Context, state: Object) -> Sequence[str]:
        """The variables that the record does not name, and whose stored values `install` would drop."""
        return ()

    def keeping(self, folder: Path) -> Feature:
        """For a `render` with --limit, which must keep what the role's folder has for the other hosts."""
        return self

    def render_notes(self, state: Object | None) -> dict[str, str]:
        """The files from which `keeping` learns that."""
        return {}

    def for_reconcile(self) -> Feature:
        return self

    @property
    def is_last_step(self) -> bool:
        """False where the same run comes back with more, so that the objects are not yet all that it wants."""
        return True

    def preview(self, context: Context, state: Object) -> Sequence[str]:
        """More lines for the summary that cost too much for an unchanged rerun."""
        return ()
