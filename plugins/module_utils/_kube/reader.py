"""Reads that, when refused, are only noted, so that they are reported with every other missing permission."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, Callable, TypeVar

from .._core.objects import Kind, Object, Ref, labels_of
from .client import ApiError, Cluster, concurrently
from .permissions import Need, to

T = TypeVar("T")

_WORTH_A_LIST = 16


class Reader:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.refused: list[Need] = []
        self._answers: dict[Hashable, Any] | None = None

    def freeze(self) -> None:
        """From now on, ask each question only once. For a pass that neither writes nor waits."""
        self._answers = {}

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
            self.refused += to(self._cluster, verb, kind, namespace)
            return None

    def get(self, ref: Ref) -> Object | None:
        return self.once(ref, lambda: self.attempt(lambda: self._cluster.get(ref), "get", ref.kind, ref.namespace))

    def items(self, kind: Kind, namespace: str = "", selector: str = "") -> list[Object]:
        def read() -> list[Object]:
            return self.attempt(lambda: self._cluster.items(kind, namespace, selector), "list", kind, namespace) or []

        return self.once(("list", kind, namespace, selector), read)

    def labelled(self, kind: Kind, namespace: str, label: str, value: str) -> list[Object]:
        everything = (self._answers or {}).get(("list", kind, namespace, ""))
        if everything is None:
            return self.items(kind, namespace, f"{label}={value}")
        return [item for item in everything if labels_of(item).get(label) == value]

    def named(self, kind: Kind, name: str, metadata_only: bool = False) -> list[Object]:
        """Those of this name, in any namespace."""
        return (
            self.attempt(lambda: self._cluster.items(kind, metadata_only=metadata_only, name=name), "list", kind) or []
        )

    def get_many(self, refs: Iterable[Ref]) -> dict[Ref, Object]:
        """Those that exist. One list stands in for many namesakes, or for many objects without a namespace."""
        groups = defaultdict(list)
        for ref in refs:
            groups[ref.kind, ref.name if ref.namespace else ""].append(ref)
        many = [key for key, group in groups.items() if len(group) > _WORTH_A_LIST]
        listed = {Ref.of(item): item for items in concurrently(lambda key: self.named(*key), many) for item in items}
        few = [ref for key, group in groups.items() if key not in many for ref in group]
        found = {**listed, **dict(zip(few, concurrently(self.get, few)))}
        return {ref: item for group in groups.values() for ref in group if (item := found.get(ref))}
