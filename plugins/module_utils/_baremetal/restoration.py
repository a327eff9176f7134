"""Undoes baremetal_hw_update_hosts: each host gets back its inspection setting and its earlier record."""

from __future__ import annotations

import time

from .._core.errors import ClusterError
from .._core.objects import MANAGER, Kind, Object, Ref, annotations_of, dig
from .._kube import diff
from .._kube.applier import Applier, Change, Outcome
from .._kube.client import ApiError, concurrently
from .._kube.manifests import RBAC
from . import names
from .hardware import external_inspection
from .hardware.external_inspection import UNDO, Undo
from .objects import HOST_WRITER

_WRITER = Ref(Kind(RBAC, "RoleBinding"), names.NAMESPACE, HOST_WRITER)
_ROUNDS = 10
_PAUSE = 1


def _undo(host: Object) -> Undo:
    try:
        return Undo.of(host) or Undo()
    except ValueError as error:
        raise ClusterError(
            f"{Ref.of(host)} cannot be restored, because its annotation {UNDO} cannot be read ({error}). "
            "Restore the host's inspection setting yourself, remove that annotation, and run again."
        ) from None


class Restoration:
    def __init__(self, applier: Applier) -> None:
        self._applier, self._cluster = applier, applier.cluster

    def once_pruned(self) -> Outcome:
        """Where a GitOps tool would put the collector's right back."""
        outcome = self._describe(self._changed_hosts())
        if outcome.changes and self._cluster.get(_WRITER) and not self._applier.run.renders:
            return Outcome(warnings=[f"The hosts are restored by the first run after {_WRITER} has been pruned."])
        return self.run() if outcome.changes else outcome

    def run(self) -> Outcome:
        outcome = self._describe(self._changed_hosts())
        if self._applier.check_mode:
            return outcome
        if self._cluster.get(_WRITER):  # or the collector, which still runs, would write again
            self._cluster.delete(_WRITER)
            outcome.changes.append(Change.of("delete", _WRITER))
        for _round in range(_ROUNDS):
            time.sleep(_PAUSE)  # for every API server to learn of that, and for writes that are under way
            hosts = self._changed_hosts()
            if not hosts:
                return outcome
            concurrently(self._restore, hosts)
        raise ClusterError(f"Something keeps changing {Ref.of(hosts[0])}, so it was not restored. Run again.")

    def _changed_hosts(self) -> list[Object]:
        hosts = self._applier.reader.items(names.HOST, names.NAMESPACE)
        self._applier.require()
        return [host for host in hosts if UNDO in annotations_of(host)]

    def _describe(self, hosts: list[Object]) -> Outcome:
        outcome = Outcome()
        for host in hosts:
            ours = "inspection: disabled\nhardware: live\n" if _undo(host).disabled else "hardware: live\n"
            outcome.changes.append(Change.of("restore", Ref.of(host)))
            if self._applier.show_diff:
                outcome.diff.append(diff.of_texts(Ref.of(host), ours, "inspection and hardware: as before\n"))
        outcome.foreign = list(outcome.changes)
        return outcome

    def _restore(self, host: Object) -> None:
        """The note of what to undo goes last, so that an interrupted run can be repeated."""
        ref, undo = Ref.of(host), _undo(host)
        try:
            host = self._cluster.patch(ref, external_inspection.give_back(host, undo))
            data = self._cluster.get(ref._replace(kind=names.HARDWARE_DATA))
            if data and undo.wrote(dig(data, "spec", "hardware")):
                self._cluster.patch(Ref.of(data), _put_back(data, "spec", undo.data))
            if undo.wrote(dig(host, "status", "hardware")):
                host = self._cluster.request(
                    "PATCH",
                    self._cluster.require(names.HOST).path(ref.namespace, ref.name) + "/status",
                    f"restore the status of {ref}",
                    query={"fieldManager": MANAGER},
                    body=_put_back(host, "status", undo.status),
                    headers={"Content-Type": "application/merge-patch+json"},
                )
            self._cluster.patch(ref, external_inspection.annotate(host, {UNDO: None}))
        except ApiError as error:
            if error.status not in (404, 409):  # the next round sees to these
                raise


def _put_back(item: Object, section: str, record: Object | None) -> Object:
    hardware = external_inspection.replacement(item[section]["hardware"], record)
    return {"metadata": {"resourceVersion": item["metadata"]["resourceVersion"]}, section: {"hardware": hardware}}
