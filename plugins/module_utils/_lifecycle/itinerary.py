"""One run of our playbooks: its clusters, and the group of hosts for each of its plays."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from .._core.roles import CLUSTER_ROLES, WINDOWS_ROLES
from .._core.run import RECONCILE, VERSION_MOVES
from .._kube.identity import Identity


class Failure(NamedTuple):
    host: str
    message: str
    is_unreachable: bool = False
    stops: str = "cluster"  # what must not go on after it: the whole `cluster`, its later `batches`, or `nothing`


class Note(NamedTuple):
    """The result of a step."""

    cluster: str  # its key
    role: str
    node: str  # if it is about one host
    result: Mapping[str, Any]


@dataclass(frozen=True)
class Visit:
    """One cluster's part in the run."""

    identity: Identity | None  # None if it was not reached
    hosts: Sequence[str]  # those that stand for it
    nodes: Sequence[str]
    roles: Sequence[str] = ()
    required: Sequence[str] = ()  # those that the user has named

    @property
    def members(self) -> list[str]:
        return [*self.hosts, *self.nodes]

    @property
    def verified_alone(self) -> list[str]:
        """The roles that `verify` looks at without any Windows node."""
        return [role for role in self.roles if role in CLUSTER_ROLES or not self.nodes]

    @property
    def described(self) -> dict[str, Any]:
        return self.identity._asdict() if self.identity else {"server": "", "id": None}

    def __str__(self) -> str:
        return str(self.identity or "a cluster that was not reached")

    def has(self, failures: Iterable[Failure], stopping: str) -> bool:
        hosts = {failure.host for failure in failures if failure.stops == stopping}
        return bool(hosts) and not hosts.isdisjoint(self.members)


@dataclass(frozen=True)
class Itinerary:
    operation: str
    visits: Sequence[Visit]
    speaker: str  # the host that prints the summary
    batch_size: int | None = None
    is_check: bool = False
    knows_all_nodes: bool = True  # no limit and no fault hides any Windows host

    def visit_of(self, host: str) -> Visit:
        return next((visit for visit in self.visits if host in visit.hosts or host in visit.nodes), Visit(None, (), ()))

    def _going(self, role: str, failures: Mapping[str, Failure]) -> list[Visit]:
        """A failure stops the later changes in its own cluster, and in no other. `reconcile` always goes on."""
        always = self.operation not in ("install", "uninstall", *VERSION_MOVES)
        return [
            visit
            for visit in self.visits
            if role in visit.roles and (always or not visit.has(failures.values(), "cluster"))
        ]

    def _left(self, hosts: Iterable[str], failures: Collection[str]) -> list[str]:
        return [host for host in hosts if host not in failures]

    def hosts(self, role: str, step: str, failures: Mapping[str, Failure]) -> list[str]:
        going = self._going(role, failures)
        if step == "without_nodes":
            going = [visit for visit in going if self.operation == RECONCILE or self._forgets_nodes(visit)]
            return self._left((host for visit in going for host in visit.hosts[:1]), failures)
        if step == "status":
            return self._left((visit.members[0] for visit in self.visits if visit.roles), failures)
        if step == "verify":
            return self._left((visit.members[0] for visit in self.visits if visit.verified_alone), failures)
        if role in WINDOWS_ROLES:
            return self._left((host for visit in going for host in visit.nodes), failures)
        if step == "check" and self.operation not in VERSION_MOVES:  # a role that writes first checks itself first
            going = [visit for visit in going if len({*visit.roles} & {*CLUSTER_ROLES}) > 1]
        return self._left((host for visit in going for host in visit.hosts), failures)

    def _forgets_nodes(self, visit: Visit) -> bool:
        return self.operation == "uninstall" and not visit.nodes and self.knows_all_nodes

    def batches(self, role: str, failures: Mapping[str, Failure], contacted: Collection[str]) -> list[list[str]]:
        """Each has some nodes of every cluster. `contacted` are those that the role has work on."""
        parts = []
        for visit in self._going(role, failures):
            nodes = self._left(visit.nodes, failures)
            if self.is_check:  # it stores nothing, so a later batch would not know of the earlier ones
                parts.append([nodes])
            elif self.batch_size:
                parts.append(
                    [nodes[start : start + self.batch_size] for start in range(0, len(nodes), self.batch_size)]
                )
            elif self.operation in VERSION_MOVES:
                singly = [[host] for host in nodes if host in contacted]
                parts.append([*singly, [host for host in nodes if host not in contacted]])
            else:
                parts.append([nodes])
        return [hosts for batch in zip_longest(*parts, fillvalue=()) if (hosts := list(chain(*batch)))]

    def holds_back(self, host: str, failures: Mapping[str, Failure]) -> bool:
        """Whether a batch that begins now must leave this host's cluster alone."""
        is_rolling = self.operation != RECONCILE and (self.batch_size or self.operation in VERSION_MOVES)
        return bool(is_rolling) and not self.is_check and self.visit_of(host).has(failures.values(), "batches")
