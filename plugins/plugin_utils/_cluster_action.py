"""A module that reaches a cluster. Which one is decided for each host, by the task's options."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Callable, ClassVar

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..module_utils._core import inputs, run
from ..module_utils._core.errors import InputError
from ..module_utils._core.run import Run
from ..module_utils._kube import auth, identity, reader
from ..module_utils._kube.client import Cluster
from ..module_utils._kube.identity import Identity
from ..module_utils._kube.reader import Reader
from . import _names, _release, _scratch
from ._action import Action

_AUTH_OPTIONS = tuple(name for key, spec in auth.ARGUMENT_SPEC.items() for name in (key, *spec.get("aliases", ())))


class ClusterAction(Action):
    other_options = (*_AUTH_OPTIONS, "cluster", "cluster_id")
    needs_cluster: ClassVar[bool] = True

    def prepare(self) -> None:
        if self.needs_cluster:  # first, so that even a refusal of an option says which cluster it concerns
            self.always_returned["cluster"] = self.identity._asdict()
        super().prepare()
        _names.require_variables("blindspot_reset", self.given.get("reset", ()) if run.RESET in self.tables else ())

    def _way_to_cluster(self) -> dict[str, Any]:
        preferred = self._task.args.get("cluster")
        general = {name: value for name, value in self._task.args.items() if name in _AUTH_OPTIONS}
        layers = (general, preferred if isinstance(preferred, Mapping) else {})
        return {name: value for layer in layers for name, value in layer.items() if not inputs.is_blank(value)}

    @cached_property
    def _auth(self) -> dict[str, Any]:
        if not isinstance(self._task.args.get("cluster") or {}, Mapping):
            raise InputError("cluster must be a mapping with kubeconfig or context.")
        checked = ArgumentSpecValidator(auth.ARGUMENT_SPEC).validate(self._way_to_cluster())
        if checked.error_messages:
            raise InputError(checked.errors.msg)
        return dict(checked.validated_parameters)

    @cached_property
    def cluster(self) -> Cluster:
        cluster = Cluster.connect(self._auth)
        identity.require_server(cluster, self.identity)
        return cluster

    @cached_property
    def identity(self) -> Identity:
        """Refuses any other cluster than the one that `cluster_id` names."""

        def identify() -> Identity:
            self.cluster = Cluster.connect(self._auth)
            return identity.identify(self.cluster)

        found = Identity(*self._shared(["identity", self._auth, dict(os.environ)], identify))
        if _scratch.is_first("named", found):
            self._display.display(f"Cluster: {found}", stderr=True)
        if not inputs.is_blank(expected := self._task.args.get("cluster_id")):
            identity.require(found, inputs.uuid("blindspot_cluster_id", expected))
        return found

    def once(self, question: Any, compute: Callable[[], Any]) -> Any:
        """Compute JSON once for all the hosts of this task that belong to the same cluster."""
        return self._shared([question, self.identity.key], compute)

    def ask(self, question: Any, find: Callable[[Reader], Any]) -> Any:
        """A fact about the cluster, as JSON without secrets."""
        return self.once(question, lambda: reader.consult(self.cluster, find))

    def _shared(self, key: Any, compute: Callable[[], Any]) -> Any:
        return _scratch.shared([self._task._uuid, self.batch[:1], key], self.host, compute)

    @cached_property
    def batch(self) -> list[str]:
        return list(self.task_vars.get("ansible_play_batch") or [self.host])

    @property
    def this_run(self) -> Run:
        return Run.of(_release.VERSION, self.given)

    def claims_dashboard(self, role: str) -> bool:
        """In check mode each role finds it missing, where a real run has only the first make it."""
        return not self.check_mode or _scratch.claims(["dashboard", self.identity.key], role)

    def hidden(self) -> set[str]:
        return {*super().hidden(), *auth.secrets(self._way_to_cluster())}
