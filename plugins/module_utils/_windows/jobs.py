"""What a run does with one Windows host. The cluster module plans it, and the node's task carries it out."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

# The first three contact the node.
INSTALL, REMOVE, VERIFY = "install", "remove", "verify"
REGISTER, UNREGISTER, SKIP = "register", "unregister", "skip"


@dataclass
class Job:
    host: str
    action: str
    node: str = ""
    ip: str = ""
    has_node: bool = False  # a Node object stands behind it
    given: dict[str, Any] = field(default_factory=dict)  # the role's variables, without secrets
    secrets: list[str] = field(default_factory=list)  # the names of the others
    facts: dict[str, Any] = field(default_factory=dict)  # what the cluster says, for the node's task
    reason: str = ""  # why the node is left alone
    changes: list[str] = field(default_factory=list)
    hops: list[dict[str, Any]] = field(default_factory=list)
