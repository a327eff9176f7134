"""What our action plugins share: the error boundary, and reading variables by prefix."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..module_utils._core import inputs
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._kube.client import Cluster


class Action(ActionBase):
    _requires_connection = False  # it is opened only if a module runs

    task_vars: dict[str, Any]

    @abstractmethod
    def work(self, args: dict[str, Any]) -> dict[str, Any]: ...

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        self._advice: list[str] = []  # about input that may be why a login fails
        if self._connection.become and self._connection.become.name != "runas":
            self._connection.become = None  # the controller needs none, and Windows takes no other
        try:
            result = {"changed": False, **self.work(dict(self._task.args))}
        except BlindspotError as error:
            result = {"failed": True, "msg": str(error)}
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        if result.get("failed"):
            result["msg"] = " ".join([str(result.get("msg")), *dict.fromkeys(self._advice)])
        return result

    @contextmanager
    def task_environment(self) -> Iterator[None]:
        """A play's `environment` may name the cluster, and must name the same one for a module and for us."""
        given: dict[str, Any] = {}
        self._compute_environment_string(given)
        before = dict(os.environ)
        os.environ.update({name: str(value) for name, value in given.items()})
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)

    def connect(self) -> Cluster:
        with self.task_environment():
            return Cluster.connect(self._task.args)

    def variable(self, name: str, variables: dict[str, Any] | None = None) -> Any:
        """Its value for the task's host, or among another host's `variables`."""
        templar = self._templar.copy_with_new_env(available_variables=variables) if variables else self._templar
        try:
            return templar.template((variables or self.task_vars).get(name))
        except AnsibleError as error:
            raise InputError(f"{name} cannot be evaluated: {error.message}") from None

    def settings(self, prefix: str, readers: Mapping[str, inputs.Reader[Any]], shared: bool = False) -> dict[str, Any]:
        """The variables that start with `prefix`, read and validated, under their short names.

        Where the prefix is `shared` with other collections, only a near miss of one of our names is refused.
        """
        names = {name[len(prefix) :]: name for name in self.task_vars if name.lower().startswith(prefix)}
        others = [key for key in names if shared and key not in readers and not inputs.is_near_miss(key, readers)]
        if ignored := sorted(names[key] for key in others if not key.startswith("accept_")):
            self._display.warning(f"blindspot.openshift has no such variable, and ignores it: {', '.join(ignored)}.")
        given = {key: self.variable(name) for key, name in names.items() if key not in others}
        values = inputs.read_all(prefix, given, readers)
        for advice in inputs.read_as_numbers(prefix, given, values):
            self._display.warning(advice)
            self._advice.append(advice)
        return values
