"""One part of the role, which its settings switch on and off."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from .._core import health, inputs
from .._core.objects import Object
from .._kube.applier import Outcome
from .._kube.permissions import Need
from .estate import Context

Paths = Iterable[tuple[str, Iterable[health.Hop]]]


class Feature(ABC):
    """The methods are those of `ClusterRole`, but each state is the feature's own part of the record.

    The objects of a feature that is off are pruned. Its shared edits are undone in `edit_before`.
    """

    name: ClassVar[str]  # its key in the record
    readers: ClassVar[Mapping[str, inputs.Reader[Any]]] = {}  # its variables, without the role's prefix
    programs: ClassVar[tuple[str, ...]] = ()

    def __init__(self, context: Context) -> None:
        self.context, self.role = context, context.role
        self.applier, self.cluster, self.reader = self.role.applier, self.role.cluster, self.role.reader

    @abstractmethod
    def is_on(self) -> bool: ...

    def state(self, old: Object) -> Object:
        """JSON without secrets. Writes nothing."""
        return {}

    def objects(self, state: Object) -> Sequence[Object]:
        return []

    def needs(self, new: Object | None) -> list[Need]:
        """Also asked of a feature that is off, with None."""
        return []

    def edit_before(self, new: Object | None) -> Outcome:
        """Called in every run. None means off or removed: undo whatever `remembered` shows."""
        return Outcome()

    def edit_after(self, new: Object) -> Outcome:
        return Outcome()

    def paths(self, state: Object) -> Paths:
        """Called again each second while `install` waits."""
        return []

    def moves(self, old: Object, new: Object) -> list[str]:
        return []

    def remembered(self, key: str) -> Any:
        """What `applier.remember` stored, in this run or an earlier one, even one that was interrupted."""
        return self.applier.record().state.get("undo", {}).get(key)
