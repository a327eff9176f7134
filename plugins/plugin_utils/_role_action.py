"""The module of a role that lives in the cluster alone."""

from __future__ import annotations

import time
from abc import abstractmethod
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from ..module_utils._core import run
from ..module_utils._core.options import Table
from ..module_utils._lifecycle import cluster_wide
from ..module_utils._lifecycle.feature import Feature
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._lifecycle.selection import CLUSTERS_GROUP
from . import _scratch, _zipapp
from ._cluster_action import ClusterAction
from ._tables import variables_of

_HEAD_START = 3  # seconds, in case the play's first host skips the task


def tables_of(role: str) -> tuple[Table, ...]:
    return variables_of(role), run.FOR_CLUSTER_ROLES, run.WAITING, run.OBJECTS, run.RESET, run.RENDERING


class RoleAction(ClusterAction):
    """Runs once for each cluster, however many of the play's hosts belong to it."""

    role: ClassVar[str]

    def work(self) -> dict[str, Any]:
        self._say_whose_kubeconfig()
        options = _scratch.digest(self.given, self.secrets)
        self._let_the_first_host_lead()
        done = self.once("change", lambda: {"host": self.host, "options": options, "result": self._change()})
        if done["host"] == self.host:
            return dict(done["result"])
        if done["options"] != options:
            self.warnings.append(
                f"Hosts of {self.identity} differ in {self.role}'s settings. Those of {done['host']} count."
            )
        result = {key: value for key, value in done["result"].items() if key != "review"}
        return {**result, "changed": False, "diff": [], "warnings": []}

    @abstractmethod
    def feature(self) -> Feature: ...

    def _change(self) -> dict[str, Any]:
        _scratch.is_first("leading", self._task._uuid, self.host)
        given = self.only(variables_of(self.role))
        if "tools_image" in self.given:
            given[cluster_wide.TOOLS_IMAGE] = self.given["tools_image"]
        lifecycle = Lifecycle(
            self.feature(),
            self.cluster,
            self.this_run,
            given,
            self.secrets,
            _zipapp.encoded,
            self.check_mode,
            self.show_diff,
        )
        with _scratch.alone(self.role, self.identity.key):  # under the strategy `free`, tasks overlap
            if self.given.get("validate_only"):
                return lifecycle.validate()
            lifecycle = replace(lifecycle, warn=self.warn, claims_dashboard=partial(self.claims_dashboard, self.role))
            if not lifecycle.run.renders:
                return lifecycle.change()
            from . import _rendering  # only now, since Ansible compiles it anew in every run

            return _rendering.into_folder(self, lifecycle)

    def _let_the_first_host_lead(self) -> None:
        """So that the same host's settings count in every run."""
        stands_for_cluster = CLUSTERS_GROUP in self.task_vars.get("group_names", ())
        if self.host != self.batch[0] and not stands_for_cluster and not self.task_vars.get("__blindspot_run"):
            deadline, mark = time.monotonic() + _HEAD_START, _scratch.path("leading", self._task._uuid, self.batch[0])
            while not mark.exists() and time.monotonic() < deadline:
                time.sleep(0.05)

    def _say_whose_kubeconfig(self) -> None:
        is_remote = self._connection.transport != "local" and not getattr(self._connection._shell, "_IS_WINDOWS", False)
        if is_remote and self.host != "localhost" and CLUSTERS_GROUP not in self.task_vars.get("group_names", ()):
            self.warnings.append(
                f"{self.role} runs on the controller, with the controller's kubeconfig and not with one on the play's "
                f"hosts. That leads to {self.identity}."
            )
