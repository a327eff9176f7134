"""A module that reaches a cluster. Which one is decided for each host, by the task's options."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Callable, ClassVar, TypeVar

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..module_utils._core import common, inputs
from ..module_utils._core.errors import InputError
from ..module_utils._core.run import Run
from ..module_utils._kube import auth, identity, reader
from ..module_utils._kube.client import Cluster
from ..module_utils._kube.identity import Identity
from ..module_utils._kube.reader import Reader
from . import _journal, _names, _private_api, _release, _scratch
from ._action import Action

T = TypeVar("T")
_AUTH_OPTIONS = tuple(name for key, spec in auth.ARGUMENT_SPEC.items() for name in (key, *spec.get("aliases", ())))


@dataclass(frozen=True)
class Access:
    """The way to one cluster."""

    identity: Identity
    options: Mapping[str, Any] = field(repr=False)
    environment: Mapping[str, str] = field(repr=False)

    def connect(self) -> Cluster:
        cluster = Cluster.connect(self.options)
        identity.require_server(cluster, self.identity)
        return cluster


class ClusterAction(Action):
    other_options: ClassVar[tuple[str, ...]] = (*_AUTH_OPTIONS, "cluster", "cluster_id")
    needs_cluster: ClassVar[bool] = True

    def prepare(self) -> None:
        self._facts: dict[str, Any] = {}
        self.hidden |= auth.secrets(self._way_to_cluster())
        if self.needs_cluster:  # first, so that even a refusal of an option says which cluster it concerns
            self.reached(self.access.identity)
        super().prepare()
        _names.require_variables("blindspot_reset", self.given.get("reset", ()) if common.RESET in self.tables else ())

    def reached(self, cluster: Identity) -> None:
        self.always_returned["cluster"] = cluster._asdict()

    def _way_to_cluster(self) -> dict[str, Any]:
        preferred = self._task.args.get("cluster")
        general = {name: value for name, value in self._task.args.items() if name in _AUTH_OPTIONS}
        layers = (general, preferred if isinstance(preferred, Mapping) else {})
        return {name: value for layer in layers for name, value in layer.items() if not inputs.is_blank(value)}

    @cached_property
    def access(self) -> Access:
        """Refuses any other cluster than the one that `cluster_id` names."""
        if not isinstance(self._task.args.get("cluster") or {}, Mapping):
            raise InputError("cluster must be a mapping with kubeconfig or context.")
        way = self._way_to_cluster()

        def identify() -> Access:
            checked = ArgumentSpecValidator(auth.ARGUMENT_SPEC).validate(way)
            if checked.error_messages:
                raise InputError(checked.errors.msg)
            self.cluster = Cluster.connect(options := inputs.plain(checked.validated_parameters))
            return Access(identity.identify(self.cluster), options, self.task_environment)

        found = self._cached(["access", way, dict(os.environ)], identify)
        self.name_cluster(found.identity)
        if not inputs.is_blank(expected := self._task.args.get("cluster_id")):
            identity.require(found.identity, inputs.uuid("blindspot_cluster_id", expected))
        return found

    @cached_property
    def cluster(self) -> Cluster:
        return self.access.connect()

    def once(self, question: Any, compute: Callable[[], T]) -> T:
        """Computed once for all the hosts of this task that belong to the same cluster."""
        return self._cached([question, self.access.identity.key], compute)

    def ask(self, question: Any, find: Callable[[Reader], Any]) -> Any:
        """A fact about the cluster, which stays the same throughout the task."""
        if (key := repr(question)) not in self._facts:
            self._facts[key] = self.once(question, lambda: reader.consult(self.cluster, find))
        return self._facts[key]

    def _cached(self, key: Any, compute: Callable[[], T]) -> T:
        # Under `serial` the same task comes again, with other hosts. The last one stays while the earlier ones fail.
        batch = self.task_vars.get("ansible_play_batch", ())[-1:]
        return _scratch.cached([_private_api.task_id(self._task), list(batch), key], self.host, compute)

    @cached_property
    def this_run(self) -> Run:
        return Run.of(_release.VERSION, self.given)

    def claims_dashboard(self, cluster: Identity, role: str) -> bool:
        """In check mode each role finds it missing, where a real run has only the first make it."""
        if self.check_mode and _scratch.is_first("dashboard", cluster.key):
            _scratch.is_first("dashboard", cluster.key, role)
        return not self.check_mode or _scratch.path("dashboard", cluster.key, role).exists()

    def noted(
        self, run: Run, cluster: Identity, role: str, result: Mapping[str, Any], node: str = ""
    ) -> dict[str, Any]:
        """Our playbooks gather the results for their summary."""
        if not run.journal:
            return dict(result)
        return _journal.note(cluster.key, role, self.shown({"changed": False, **result}), self.check_mode, node)
