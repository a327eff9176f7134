"""Two ways to read a cluster, which differ in what a refused read does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any, Callable, TypeVar

from .._core.errors import BlindspotError
from .._core.objects import Kind, Object, Ref, labels_of
from .client import ApiError, Cluster, concurrently
from .permissions import MissingError, Need, require, to

T = TypeVar("T")
WORTH_A_LIST = 16


class RefusedError(BlindspotError):
    """Not a ClusterError, which callers may take for a cluster's trouble and go on."""

    def __init__(self, needs: list[Need]) -> None:
        super().__init__(
            f"The API server refuses to {' '.join(needs[0].permission).strip()}. "
            "Use an account that may, and run again."
        )
        self.needs = needs


class Reader:
    """Notes a refused read and answers None, so that it can be reported with every other missing permission."""

    def __init__(self, cluster: Cluster, frozen: bool = False) -> None:
        """When `frozen`, each question is asked only once."""
        self.cluster = cluster
        self.refused: list[Need] = []
        self._answers: dict[Hashable, Any] | None = {} if frozen else None

    def once(self, question: Hashable, read: Callable[[], T]) -> T:
        if self._answers is None:
            return read()
        if question not in self._answers:
            self._answers[question] = read()
        answer: T = self._answers[question]
        return answer

    def attempt(self, read: Callable[[], T], verb: str, kind: Kind, namespace: str = "") -> T | None:
        try:
            return read()
        except ApiError as error:
            if error.status != 403:
                raise
        self._refuse(to(self.cluster, verb, kind, namespace))
        return None

    def _refuse(self, needs: list[Need]) -> None:
        self.refused += needs

    def serves(self, kind: Kind) -> bool:
        return self.cluster.resource(kind) is not None

    def get(self, ref: Ref) -> Object | None:
        return self.once(ref, lambda: self.attempt(lambda: self.cluster.get(ref), "get", ref.kind, ref.namespace))

    def items(self, kind: Kind, namespace: str = "", selector: str = "", from_cache: bool = False) -> list[Object]:
        read = partial(self.cluster.items, kind, namespace, selector, from_cache=from_cache)
        return self.once(("list", kind, namespace, selector), lambda: self.attempt(read, "list", kind, namespace) or [])

    def has_any(self, kind: Kind, selector: str = "") -> bool:
        return bool(self.attempt(lambda: self.cluster.has_any(kind, selector), "list", kind))

    def labelled(self, kind: Kind, namespace: str, label: str, value: str) -> list[Object]:
        everything = (self._answers or {}).get(("list", kind, namespace, ""))
        if everything is None:
            return self.items(kind, namespace, f"{label}={value}")
        return [item for item in everything if labels_of(item).get(label) == value]

    def named(self, kind: Kind, name: str, metadata_only: bool = False, namespace: str = "") -> list[Object]:
        """Those of this name, by default in any namespace."""

        def read() -> list[Object]:
            return (
                self.attempt(
                    lambda: self.cluster.items(kind, namespace, "", metadata_only, name), "list", kind, namespace
                )
                or []
            )

        return self.once(("named", kind, name, metadata_only, namespace), read)

    def get_many(self, refs: Iterable[Ref]) -> dict[Ref, Object]:
        """Those that exist. One list stands in for many namesakes, or for many objects without a namespace."""
        groups = defaultdict(list)
        for ref in refs:
            groups[ref.kind, ref.name if ref.namespace else ""].append(ref)
        many = [key for key, group in groups.items() if len(group) > WORTH_A_LIST]
        listed = {Ref.of(item): item for items in concurrently(lambda key: self.named(*key), many) for item in items}
        few = [ref for key, group in groups.items() if key not in many for ref in group]
        found = {**listed, **dict(zip(few, concurrently(self.get, few)))}
        return {ref: item for group in groups.values() for ref in group if (item := found.get(ref))}


class Facts(Reader):
    """What decisions are made from. Answers never change, and None always means that an object is missing."""

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster, frozen=True)

    def _refuse(self, needs: list[Need]) -> None:
        raise RefusedError(needs)


def consult(cluster: Cluster, work: Callable[[Reader], T]) -> T:
    """Do work that writes nothing. If a read is refused, fail with all the permissions that the work lacks."""
    try:
        return work(Facts(cluster))
    except RefusedError as refusal:
        # Once more, taking refusals for missing objects. Nothing is kept of that but the list of refusals.
        lenient = Reader(cluster, frozen=True)
        try:
            work(lenient)
        except MissingError:
            raise
        except Exception:
            pass
        require(cluster, [*refusal.needs, *lenient.refused])
        raise refusal from None
