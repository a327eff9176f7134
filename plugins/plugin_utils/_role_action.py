"""The module of a role that lives in the cluster alone."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace
from functools import partial
from typing import Any

from ..module_utils._core import common
from ..module_utils._core.options import Table
from ..module_utils._lifecycle import cluster_wide
from ..module_utils._lifecycle.feature import Feature
from ..module_utils._lifecycle.lifecycle import Lifecycle
from . import _programs, _scratch
from ._cluster_action import ClusterAction
from ._tables import variables_of


def tables_of(role: str) -> tuple[Table, ...]:
    shared = common.FOR_ROLES, common.FOR_CLUSTER_ROLES, common.WAITING, common.OBJECTS, common.RESET, common.RENDERING
    return variables_of(role), *shared, common.STACK, common.TOOLS_IMAGE


class RoleAction(ClusterAction):
    """Runs once for each cluster, however many of the play's hosts belong to it."""

    def work(self) -> dict[str, Any]:
        cluster, options = self.access.identity, _scratch.digest(self.given, self.secrets)
        is_remote = self._connection.transport != "local" and not getattr(self._connection._shell, "_IS_WINDOWS", False)
        if is_remote and self.host != "localhost" and not self.given.get("stands_for_cluster"):
            self.warnings.append(
                f"{self.role} runs on the controller, with the controller's kubeconfig and not with one on the play's "
                f"hosts. That leads to {cluster}."
            )
        host, its_options, result = self.once("change", lambda: (self.host, options, self._change()))
        if host == self.host:
            return self.noted(self.this_run, cluster, self.role, result)
        if its_options != options:
            self.warnings.append(f"Hosts of {cluster} differ in {self.role}'s settings. Those of {host} count.")
        return {**result, "changed": False, "diff": [], "review": [], "warnings": []}

    @abstractmethod
    def feature(self) -> Feature: ...

    def _change(self) -> dict[str, Any]:
        given, cluster = self.only(variables_of(self.role)), self.access.identity
        if "tools_image" in self.given:
            given[cluster_wide.TOOLS_IMAGE] = self.given["tools_image"]
        modes = self.check_mode, self.show_diff
        lifecycle = Lifecycle(
            self.feature(), self.cluster, self.this_run, given, self.secrets, _programs.code_of, *modes
        )
        if self.given.get("validate_only"):
            return lifecycle.validate()
        lifecycle = replace(
            lifecycle, warn=self.warn, claims_dashboard=partial(self.claims_dashboard, cluster, self.role)
        )
        if not lifecycle.run.renders:
            return lifecycle.change()
        from . import _rendering  # only now, since Ansible compiles it anew in every run

        return _rendering.into_folder(self.given, cluster, lifecycle)
