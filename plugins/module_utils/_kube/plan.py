"""Lists what a role has in the cluster, and works out the writes that make it what the role wants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .._core.errors import ClusterError
from .._core.objects import (
    KEY_PREFIX,
    MANAGED_BY,
    MANAGER,
    NAMESPACE,
    SECRET,
    Object,
    Ref,
    annotations_of,
    dig,
    labels_of,
)
from . import compare, managed, namespaces, ownership, permissions
from .client import Cluster, concurrently, poll
from .home import TERMINATION_TIMEOUT
from .permissions import Need
from .reader import Reader
from .record import PART_OF, Record, applyset_id

# Marks a namespace that was there before us. We add our labels, and later take only those away.
BORROWED = KEY_PREFIX + "borrowed"
CREATE, UPDATE, DELETE, RELEASE = "create", "update", "delete", "release"
HAND_OVER, TAKE_OVER = "hand over", "take over"  # to a GitOps tool, and from one


class Write(NamedTuple):
    action: str
    ref: Ref
    live: Object | None
    wanted: Object | None

    @property
    def is_borrowed(self) -> bool:
        return BORROWED in annotations_of(self.wanted or self.live)


@dataclass
class Plan:
    writes: list[Write] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    undeletable: list[Ref] = field(default_factory=list)


def _is_terminating(item: Object | None) -> bool:
    return bool(dig(item, "metadata", "deletionTimestamp"))


class Planner:
    def __init__(self, cluster: Cluster, reader: Reader, record: Record, takes_secrets: bool = False) -> None:
        """It `takes_secrets` that the user has provided for a GitOps tool's objects."""
        self._takes_secrets = takes_secrets
        self._cluster, self._reader, self._record = cluster, reader, record
        self._applyset = applyset_id(record.role)
        self._plan = Plan()

    def plan(self, wanted: Sequence[Object], earlier: Sequence[Ref] | None = None) -> Plan:
        """With the `earlier` objects that these replace, it looks at no others."""
        by_ref = {Ref.of(item): item for item in wanted}
        for kind in {ref.kind for ref in by_ref}:
            self._cluster.require(kind)
        if earlier is None:
            members = self._members(by_ref)
        else:
            members = {
                ref: item for ref, item in self._reader.get_many({*earlier, *by_ref}).items() if self._is_ours(item)
            }
        live = self._with_namesakes(members, by_ref)
        for ref, item in by_ref.items():
            self._want(ref, item, live.get(ref))
        self._prune({ref: item for ref, item in members.items() if ref not in by_ref and not _is_terminating(item)})

        for write in self._plan.writes:
            verbs = {CREATE: "create patch", DELETE: "delete"}.get(write.action, "patch")
            self._plan.needs += permissions.to(self._cluster, verbs, write.ref.kind, write.ref.namespace)
        written = [write.wanted for write in self._plan.writes if write.wanted]
        self._plan.needs += permissions.to_grant(written, wanted)
        return self._plan

    def _members(self, wanted: dict[Ref, Object]) -> dict[Ref, Object]:
        """What we applied earlier: one list for each kind, including kinds that only the record knows."""
        scopes = self._record.namespaces | {ref.namespace for ref in wanted if ref.namespace}
        scope = min(scopes) if len(scopes) == 1 else ""
        kinds = self._record.kinds | {ref.kind for ref in wanted}
        lists = concurrently(lambda kind: self._reader.labelled(kind, scope, PART_OF, self._applyset), kinds)
        # Controllers copy our labels, and some our annotations, onto objects of their own.
        return {
            Ref.of(item): item
            for items in lists
            for item in items
            if compare.DIGEST in annotations_of(item)
            and not any(owner.get("controller") for owner in item["metadata"].get("ownerReferences", []))
        }

    def _with_namesakes(self, members: dict[Ref, Object], wanted: dict[Ref, Object]) -> dict[Ref, Object]:
        """Add whatever else already has the name of an object that we want."""
        live, look_up = dict(members), self._reader.get_many
        live.update(look_up(ref for ref in wanted if ref.kind == NAMESPACE and ref not in live))
        for ref in [ref for ref in wanted if ref.kind == NAMESPACE and _is_terminating(live.get(ref))]:
            self._await_deletion(ref)
            for gone in [other for other in live if other == ref or other.namespace == ref.name]:
                del live[gone]
        new = {ref.name for ref in wanted if ref.kind == NAMESPACE and ref not in live}
        unknown = [ref for ref in wanted if ref.kind != NAMESPACE and ref not in live and ref.namespace not in new]
        return {**live, **look_up(unknown)}

    def _await_deletion(self, ref: Ref) -> None:
        if not poll(f"waiting for {ref} to go", lambda: self._cluster.get(ref) is None, TERMINATION_TIMEOUT):
            raise ClusterError(
                f"{ref} is stuck terminating, so nothing was changed. See what holds it with "
                f"`oc describe namespace {ref.name}`, and run again once it is gone."
            )

    def _want(self, ref: Ref, item: Object, live: Object | None) -> None:
        may_be_foreign = ref.kind == NAMESPACE or (ref.kind == SECRET and self._takes_secrets)
        if live is not None and not self._is_ours(live) and not may_be_foreign:
            raise ClusterError(
                f"{ref} exists and is not ours, so nothing was changed. Delete or rename it. If a GitOps tool applies "
                "it, use the playbook blindspot.openshift.render, and set blindspot_objects: external."
            )
        item = self._marked(ref, item, live)
        if self._record.is_external and ownership.has_tool(live, compare.DIGEST):
            self._plan.writes.append(Write(TAKE_OVER, ref, live, item))
        elif live is None or not compare.is_current(live, item):
            self._plan.writes.append(Write(UPDATE if live else CREATE, ref, live, item))

    def _marked(self, ref: Ref, item: Object, live: Object | None) -> Object:
        is_foreign = ref.kind == NAMESPACE and live is not None and not self._is_ours(live)
        marks = {PART_OF: self._applyset}
        if is_foreign or BORROWED in annotations_of(live):
            if is_foreign:
                self._check_borrowable(ref, {**labels_of(item), **marks}, labels_of(live))
            item = compare.with_metadata(item, "annotations", {BORROWED: "true"})
        else:
            marks[MANAGED_BY] = labels_of(item).get(MANAGED_BY, MANAGER)
        return compare.stamp(compare.with_metadata(item, "labels", marks))

    def _is_ours(self, live: Object) -> bool:
        """Also true of one that another admin has made since we listed, and of one that has lost its label."""
        applyset = labels_of(live).get(PART_OF, self._applyset if compare.owned_fields(live) else None)
        return applyset == self._applyset and (
            compare.DIGEST in annotations_of(live) or bool(compare.owned_fields(live))
        )

    @staticmethod
    def _check_borrowable(ref: Ref, wanted: dict[str, str], present: dict[str, str]) -> None:
        for key, value in wanted.items():
            if present.get(key, value) != value:
                raise ClusterError(
                    f"{ref} is not ours and has the label {key}={present[key]}, where we need {value}. "
                    "Nothing was changed. Remove that label."
                )

    def _prune(self, unwanted: dict[Ref, Object]) -> None:
        self._plan.undeletable = managed.undeletable(self._reader, unwanted)
        if self._plan.undeletable:
            self._plan.warnings.append(
                "Red Hat manages this cluster, and refuses the deletion of these objects, which nothing uses any more. "
                f"Ask its support to delete them: {', '.join(map(str, self._plan.undeletable))}."
            )
        for ref in self._plan.undeletable:
            self._plan.needs += permissions.to(self._cluster, "delete", ref.kind, ref.namespace)
            del unwanted[ref]
        ours = {
            ref.name for ref, item in unwanted.items() if ref.kind == NAMESPACE and BORROWED not in annotations_of(item)
        }
        occupied = namespaces.foreign_content(self._cluster, ours, self._applyset)
        self._plan.warnings += [namespaces.why_it_stays(name, content) for name, content in occupied.items()]
        for ref, item in unwanted.items():
            stays = ref.kind == NAMESPACE and (ref.name not in ours or ref.name in occupied)
            self._plan.writes.append(Write(RELEASE if stays else DELETE, ref, item, None))
