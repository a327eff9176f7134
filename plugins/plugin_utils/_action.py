"""What our action plugins share: the error boundary, and reading variables by prefix."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..module_utils._cluster.client import Cluster
from ..module_utils._model import inputs
from ..module_utils._model.errors import BlindspotError, InputError


class Action(ActionBase):
    _requires_connection = False  # it is opened only if a module runs

    task_vars: dict[str, Any]

    @abstractmethod
    def work(self, args: dict[str, Any]) -> dict[str, Any]: ...

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        try:
            result = {"changed": False, **self.work(dict(self._task.args))}
        except BlindspotError as error:
            return {"failed": True, "msg": str(error)}
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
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

    def variable(self, name: str) -> Any:
        try:
            return self._templar.template(self.task_vars.get(name))
        except AnsibleError as error:
            raise InputError(f"{name} cannot be evaluated: {error.message}") from None

    def settings(self, prefix: str, readers: Mapping[str, inputs.Reader[Any]]) -> dict[str, Any]:
        """The variables that start with `prefix`, read and validated, under their short names."""
        names = [name for name in self.task_vars if name.lower().startswith(prefix)]
        given = {name[len(prefix) :]: self.variable(name) for name in names}
        return inputs.read_all(prefix, given, readers)
