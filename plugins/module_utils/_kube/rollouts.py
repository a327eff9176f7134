"""Finishes the changes of a workload that Kubernetes would hold up for as long as a node is NotReady."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Callable

from .._core.objects import POD, Object, Ref, dig
from .._core.run import Run
from . import permissions, placement
from .applier import Applier, Change, Outcome
from .client import ApiError, poll
from .permissions import Need
from .placement import DAEMON_SET, REVISION, Placement
from .prometheus import is_ready
from .reader import Reader

_COLLECTION_TIMEOUT = 30


def _most_unavailable(daemon_set: Object) -> int:
    limit = dig(daemon_set, "spec", "updateStrategy", "rollingUpdate", "maxUnavailable", default=1)
    if isinstance(limit, str):
        limit = math.ceil(int(limit.rstrip("%")) * dig(daemon_set, "status", "desiredNumberScheduled", default=0) / 100)
    return max(int(limit), 1)


def _is_leaving(pod: Object) -> bool:
    return "deletionTimestamp" in pod["metadata"]


def _dead(reader: Reader) -> set[str]:
    return reader.once("dead nodes", lambda: placement.dead_nodes(reader.cluster))


def _look(reader: Reader, ref: Ref) -> Placement | None:
    dead = _dead(reader)
    workload = reader.cluster.get(ref) if dead else None
    return Placement(reader.cluster, workload, dead) if workload else None


def needs(facts: Reader, run: Run, ref: Ref) -> list[Need]:
    seen = _look(facts, ref) if run.wait else None
    if not seen or not seen.stranded:
        return []
    revisions = permissions.to(facts.cluster, "list", REVISION, ref.namespace) if ref.kind == DAEMON_SET else []
    return [*permissions.to(facts.cluster, "delete", POD, ref.namespace), *revisions]


class Rollouts:
    """Does nothing while all nodes are Ready, or in a run that does not wait."""

    def __init__(self, applier: Applier) -> None:
        self._applier, self._cluster = applier, applier.cluster

    def _look(self, ref: Ref) -> Placement | None:
        return _look(self._applier.reader, ref) if self._applier.run.wait else None

    def finish(self, ref: Ref, is_ours: Callable[[Object], bool] = lambda _pod: True) -> Outcome:
        """Dead nodes use up a DaemonSet's allowance of unavailable pods. So roll on at its pace, without them."""
        outcome = Outcome()

        def is_done() -> bool:
            seen = self._look(ref)
            if not seen or len(seen.dead) < _most_unavailable(seen.workload) or not any(map(is_ours, seen.working)):
                return True
            if not seen.is_observed:
                return self._applier.check_mode
            outdated = [pod for pod in seen.outdated() if is_ours(pod)]
            if outdated:
                outcome.changes[:] = [
                    Change.of("replace", ref, f"replace the pods of {ref} that wait for {placement.listed(seen.dead)}")
                ]
            if self._applier.check_mode or not outdated:
                return True
            unavailable = max(seen.reachable - len([pod for pod in seen.working if is_ready(pod)]), 0)
            allowed = max(_most_unavailable(seen.workload) - unavailable, 0)
            for pod in [pod for pod in outdated if not _is_leaving(pod)][:allowed]:
                self._cluster.delete(Ref.of(pod))
            return False

        if not poll(
            f"replacing the pods of {ref} around the nodes that are NotReady", is_done, self._applier.run.wait_timeout
        ):
            outcome.warnings.append(
                f"Not all pods of {ref} were replaced in time. See `oc -n {ref.namespace} get pods -o wide`."
            )
        return outcome

    def move(self, ref: Ref) -> Outcome:
        """A Deployment that never runs two pods waits for the old one, and only its dead kubelet could end that."""
        seen = self._look(ref)
        return self._abandon(seen.stranded if seen else [])

    def remove(self, ref: Ref) -> Outcome:
        """Delete a workload ahead of its namespace, which a pod on a dead node would keep terminating."""
        seen = self._look(ref)
        if not seen or not seen.stranded:
            return Outcome()
        if self._applier.check_mode:
            return self._abandon(seen.stranded)

        def stranded() -> list[Object]:
            return Placement(self._cluster, seen.workload, seen.dead).stranded

        self._cluster.delete(ref)
        # Or its controller makes them anew.
        poll(f"waiting for the pods of {ref} to go", lambda: all(map(_is_leaving, stranded())), _COLLECTION_TIMEOUT)
        return self._abandon(stranded())

    def _abandon(self, pods: Iterable[Object]) -> Outcome:
        """Delete without the kubelet's answer. It ends the containers when it is back."""
        outcome = Outcome()
        for pod in pods:
            ref = Ref.of(pod)
            outcome.changes.append(
                Change.of("delete", ref, f"delete {ref} from the NotReady node {placement.node_of(pod)}")
            )
            if self._applier.check_mode:
                continue
            try:
                path = self._cluster.require(POD).path(ref.namespace, ref.name)
                self._cluster.request("DELETE", path, f"delete {ref}", body={"gracePeriodSeconds": 0})
            except ApiError as error:
                if error.status != 404:
                    raise
        return outcome
