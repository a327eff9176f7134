"""Moves an object's fields between us and a GitOps tool, without changing a value.

While both own a field, the tool cannot change it without force, and neither can remove it.
"""

from __future__ import annotations

from typing import Callable

from .._core.objects import MANAGER, Object, Ref, dig
from .client import Cluster


def _entries(live: Object | None) -> list[Object]:
    return list(dig(live, "metadata", "managedFields", default=[]))


def _is_ours(entry: Object) -> bool:
    return bool(entry["manager"] == MANAGER)


def _is_tools(entry: Object, mark: str) -> bool:
    return not _is_ours(entry) and dig(entry, "fieldsV1", "f:metadata", "f:annotations", f"f:{mark}") is not None


def has_tool(live: Object | None, mark: str) -> bool:
    """Whether someone else has applied this annotation of ours, and so the whole object."""
    return any(_is_tools(entry, mark) for entry in _entries(live))


def is_shared(live: Object | None, mark: str) -> bool:
    return any(map(_is_ours, _entries(live))) and has_tool(live, mark)


def hand_over(cluster: Cluster, ref: Ref) -> None:
    _drop(cluster, ref, _is_ours)


def take_over(cluster: Cluster, ref: Ref, mark: str) -> None:
    _drop(cluster, ref, lambda entry: _is_tools(entry, mark))


def _drop(cluster: Cluster, ref: Ref, is_dropped: Callable[[Object], bool]) -> None:
    live = cluster.get(ref)
    kept = [entry for entry in _entries(live) if not is_dropped(entry)]
    if live and kept != _entries(live):
        version = live["metadata"]["resourceVersion"]
        cluster.patch(ref, {"metadata": {"managedFields": kept, "resourceVersion": version}})
