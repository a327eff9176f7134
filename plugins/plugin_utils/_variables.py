"""Reads the collection's and a role's variables for the task's host."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ansible import constants

from ..module_utils._core import inputs, run, sources
from ..module_utils._kube.client import Cluster
from ..module_utils._kube.identity import identify
from ..module_utils._windows.download import DEFAULT_CACHE, Downloader
from . import _release
from ._action import Action


class Given(NamedTuple):
    public: dict[str, Any]  # may be shown, and stored in the record
    secret: dict[str, Any]


def _is_secret(name: str, value: Any) -> bool:
    if name.endswith("_url"):
        return bool(sources.public(value) != value)
    return name.endswith(("_password", "_key", "_token", "_secret", "_cert"))


class RoleAction(Action):
    @cached_property
    def common(self) -> dict[str, Any]:
        settings = self.settings("blindspot_", run.READERS)
        return {**settings, **self.start.get("agreed", {})}

    @cached_property
    def start(self) -> dict[str, Any]:
        """What the first task of our playbooks has found. Empty in a user's own play."""
        return dict(self.task_vars.get("__blindspot_input", {})) if self.variable("__blindspot_operation") else {}

    def connect(self) -> Cluster:
        """Refuses another cluster than the one that was meant, also after an `oc login` in the middle of a run."""
        cluster = super().connect()
        if "cluster_id" in self.common:
            identify(cluster, self.common["cluster_id"])
        elif first := self.start.get("cluster", {}).get("id"):
            identify(cluster, first, "The start of this run")
        return cluster

    def name_cluster(self, is_first_task: bool) -> None:
        cluster = self.connect()
        if is_first_task and not self.start:
            self._display.display(f"Cluster: {identify(cluster)}")

    def this_run(self, role: str | None = None) -> run.Run:
        """Outside our playbooks, a role installs, and counts as asked for by name."""
        operation, common = self.variable("__blindspot_operation"), self.common
        return run.Run(
            operation or "install",
            _release.version(),
            **{name: common[name] for name in ("wait", "wait_timeout") if name in common},
            limited=bool(self.task_vars.get("ansible_limit") or "windows_hosts" in common),
            requested=role in common.get("roles", ()) or not operation,
        )

    def given(self, role: str, readers: Mapping[str, inputs.Reader[Any]]) -> Given:
        given = Given({}, {})
        for name, value in self.settings(f"{role}_", readers, shared=True).items():
            (given.secret if _is_secret(name, value) else given.public)[name] = value
        return given

    @property
    def downloader(self) -> Downloader:
        cache = Path(self.common.get("cache_dir", DEFAULT_CACHE)).expanduser()
        offline = self.common.get("installers_dir") or os.environ.get("BLINDSPOT_INSTALLERS_DIR")
        scratch = Path(vars(constants)["DEFAULT_LOCAL_TMP"])
        return Downloader(cache, scratch, bool(self._task.check_mode), Path(offline).expanduser() if offline else None)
