"""How every module of this collection runs: as an action on the controller, with options read by its tables."""

from __future__ import annotations

import gc
import json
import os
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from ansible.plugins.action import ActionBase

from ..module_utils._core import inputs, progress
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._core.options import Table
from ..module_utils._kube.identity import Identity
from ..module_utils._lifecycle import review
from . import _journal, _names, _private_api, _redaction, _scratch, _waiting


@contextmanager
def environment(more: Mapping[str, str]) -> Iterator[None]:
    """A play's `environment` may name the cluster or a proxy."""
    before = {name: os.environ.get(name) for name in more}
    os.environ.update(more)
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name) if value is None else os.environ.update({name: value})


class Action(ActionBase):
    _requires_connection = False  # it is opened only for work on a Windows node
    role: ClassVar[str] = ""  # the one whose variables its options are
    tables: ClassVar[tuple[Table, ...]] = ()
    other_options: ClassVar[tuple[str, ...]] = ()  # documented and read elsewhere

    @abstractmethod
    def work(self) -> dict[str, Any]: ...

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.task_vars: dict[str, Any] = task_vars or {}
        self.host: str = self.task_vars.get("inventory_hostname", "localhost")
        self.check_mode, self.show_diff = bool(self._task.check_mode), bool(self._task.diff) or _journal.keeps_diffs()
        self.given: dict[str, Any] = {}  # the options that the task has, without the secret ones
        self.secrets: dict[str, Any] = {}
        self.hidden: set[str] = set()  # what no text in the result may show
        self.warnings: list[str] = []
        self.always_returned: dict[str, Any] = {}  # also with a failure
        self._advice: list[str] = []  # about input that may be why a login fails
        # Frequent collections would walk through all of Ansible, and through every listed object.
        gc.freeze()
        gc.set_threshold(200_000)
        try:
            self.task_environment = _private_api.environment(self)
            with environment(self.task_environment), progress.reported(self._say):
                self.prepare()
                result = {"changed": False, **self.work()}
        except BlindspotError as error:
            result = {"failed": True, "msg": " ".join([str(error), *self._advice])}
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        for warning in dict.fromkeys([*self._advice, *self.warnings, *result.pop("warnings", ())]):
            self.warn(warning)
        return review.ahead_of_diff(self.shown({**self.always_returned, **result}))

    def shown(self, result: Mapping[str, Any]) -> dict[str, Any]:
        """As plain data, without any secret."""
        return _redaction.in_texts(self.hidden, json.loads(json.dumps(result)))

    def warn(self, text: str) -> None:
        """At once. Those in `warnings` come when the work has ended."""
        self._display.warning(_redaction.without(self.hidden, text))

    def name_cluster(self, cluster: Identity) -> None:
        """Once in a run."""
        if _scratch.is_first("named", cluster):
            self._display.display(f"Cluster: {cluster}", stderr=True)

    def prepare(self) -> None:
        """Read the options, and report every wrong one at once."""
        args = self._task.args
        known = [*(name for table in self.tables for name in table.options), *self.other_options]
        problems = [
            f"{name} is not a known option. {inputs.suggestion(name, known)}" for name in args if name not in known
        ]
        for table in self.tables:
            try:
                public, secret = table.read(args)
            except InputError as error:
                problems.append(str(error))
            else:
                self.given.update(public)
                self.secrets.update(secret)
        self.hidden.update(_redaction.texts_in(self.secrets))
        from_variables = self.given.get("check_variables")
        if from_variables:
            problems += _names.check(self.role, self.task_vars, self.warnings)
        for table in self.tables:
            read = {name: value for name, value in {**self.given, **self.secrets}.items() if name in table.options}
            # Before 2.19, Ansible turns a number into text on its way from the variable to the option.
            written = {key: self.task_vars.get(table.prefix + key) for key in read if from_variables and table.prefix}
            self._advice += inputs.read_as_numbers(table.prefix, {**args, **written}, read)
        if problems:
            raise InputError(" ".join(problems))

    def only(self, table: Table) -> dict[str, Any]:
        """The given options of one table, without the secret ones."""
        return {name: value for name, value in self.given.items() if name in table.options}

    def _say(self, text: str) -> None:
        _waiting.say(self._display, f"{self.host}: {_redaction.without(self.hidden, text)}")
