"""What a run does with one Windows host. A role's plan makes the job, and its later steps carry it out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .._core.errors import ClusterError
from .._core.run import PLATFORM, Run

INSTALL, REMOVE, STOP, VERIFY = "install", "remove", "stop", "verify"
CONTACTING = (INSTALL, REMOVE, STOP, VERIFY)
REGISTER, UNREGISTER, SKIP, REFUSED = "register", "unregister", "skip", "refused"
# Who has left a node out. What `reconcile` finds in its inventory holds only while it stands there.
BY_ADMIN, BY_INVENTORY = "admin", "inventory"
SUPERSEDED = "another run has changed its settings meanwhile"


@dataclass(frozen=True)
class Job:
    role: str
    run: Run
    host: str
    action: str
    node: str = ""
    ip: str = ""
    has_node: bool = False  # a Node object stands behind it
    has_machine: bool = False  # the Machine API destroys it when it leaves the cluster
    is_new: bool = False  # the record does not know it
    stack: str = PLATFORM  # the role's, once this run is done
    earlier_stack: str = PLATFORM  # the one that the node has its certificate and its accounts from
    given: dict[str, Any] = field(default_factory=dict)  # the role's variables, without secrets
    secrets: list[str] = field(default_factory=list)  # the names of the others
    facts: dict[str, Any] = field(default_factory=dict)  # what the cluster says, for the steps on the node
    basis: dict[str, Any] = field(default_factory=dict)  # the recorded settings that the plan was made from
    installer: dict[str, Any] = field(default_factory=dict)  # its `sha256` and `source`
    held: dict[str, Any] = field(default_factory=dict)  # which login and certificate the node has for its metrics
    reason: str = ""  # why the node is left alone
    left_out: str = ""  # who wants the node to be without the role
    failure: str = ""  # why the host fails, once the step on the node has done what it can
    changes: list[str] = field(default_factory=list)
    hops: list[dict[str, Any]] = field(default_factory=list)
    outputs: list[dict[str, Any]] = field(default_factory=list)  # where its logs go
    has_ended: bool = False  # on the node
    cluster: str = ""  # its key
    ticket: str = ""  # for the part with secrets, which no variable holds
    choice: Any = None  # what the planner has worked out, for the rest of the plan's task alone

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Job:
        return cls(**{**data, "run": Run(**data["run"])})

    @property
    def contacts_node(self) -> bool:
        return self.action in CONTACTING

    @property
    def adds_node(self) -> bool:
        return self.action in (INSTALL, REGISTER)

    @property
    def is_done(self) -> bool:
        return self.has_ended or not self.contacts_node or self.run.renders

    def superseded(self) -> Job:
        """`reconcile` gives way to the other run. An admin is told that theirs did not do what was asked."""
        if not self.run.reconciles:
            raise ClusterError(
                f"Another run has changed {self.role}'s settings for {self.host} since this one made its plan, and "
                "that change stands. To replace it, run this again."
            )
        return replace(self, action=SKIP, reason=SUPERSEDED)
