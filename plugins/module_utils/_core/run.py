"""What one run asks for, whatever the role."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

RECONCILE, RENDER = "reconcile", "render"
APPLIED, EXTERNAL = "applied", "external"
PLATFORM, USER_WORKLOAD = "platform", "user_workload"
CHANGES = ("install", "upgrade", "downgrade", RECONCILE, "uninstall")
VERSION_MOVES = ("upgrade", "downgrade")


@dataclass(frozen=True)
class Run:
    operation: str
    release: str
    wait: bool = True
    wait_timeout: int = 300
    limited: bool = False  # the run names only some hosts, so it must leave the others as they are
    required: bool = True  # the user named the role, so it fails where it cannot apply instead of being skipped
    objects: str = ""  # who applies them, if the user has said
    stack: str = ""  # the monitoring stack, if the user has said
    tools_image: str = ""
    renders: bool = False  # the decisions of an install go into files
    reset: Sequence[str] = ()  # the guarded variables that may return to their defaults
    forget_nodes: Sequence[str] = ()  # of those that have left the cluster
    journal: bool = False  # it is one of our playbooks, which gathers the results

    @classmethod
    def of(cls, release: str, given: Mapping[str, Any]) -> Run:
        names: tuple[str, ...] = (
            "wait",
            "wait_timeout",
            "limited",
            "required",
            "objects",
            "reset",
            "forget_nodes",
            "journal",
        )
        names += ("stack", "tools_image")
        named, operation = {name: given[name] for name in names if name in given}, given.get("operation", "install")
        return cls("install" if operation == RENDER else operation, release, **named, renders=operation == RENDER)

    def leaves_objects(self, was_external: bool) -> bool:
        """Whether a GitOps tool applies them."""
        if self.renders or self.objects:
            return self.renders or self.objects == EXTERNAL
        return was_external and self.operation != "install"

    def may_reset(self, variable: str) -> bool:
        return variable in self.reset or "all" in self.reset

    @property
    def moves_versions(self) -> bool:
        return self.operation in VERSION_MOVES

    @property
    def reconciles(self) -> bool:
        return self.operation == RECONCILE
