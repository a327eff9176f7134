"""How every module of this collection runs: as an action on the controller, with options read by its tables."""

from __future__ import annotations

import gc
import json
import os
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from ansible.plugins.action import ActionBase

from ..module_utils._core import inputs, progress
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._core.options import Table
from . import _names, _redaction, _review


class Action(ActionBase):
    _requires_connection = False  # it is opened only for work on a Windows node
    tables: ClassVar[tuple[Table, ...]] = ()
    other_options: ClassVar[tuple[str, ...]] = ()  # documented and read elsewhere
    reviews_host: ClassVar[bool] = False  # its result's `review` is about the host, and not about the cluster

    @abstractmethod
    def work(self) -> dict[str, Any]: ...

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.task_vars: dict[str, Any] = task_vars or {}
        self.host: str = self.task_vars.get("inventory_hostname", "localhost")
        self.check_mode, self.show_diff = bool(self._task.check_mode), bool(self._task.diff)
        self.given: dict[str, Any] = {}  # the options that the task has, without the secret ones
        self.secrets: dict[str, Any] = {}
        self.warnings: list[str] = []
        self.always_returned: dict[str, Any] = {}  # also with a failure
        self._advice: list[str] = []  # about input that may be why a login fails
        # Frequent collections would walk through all of Ansible, and through every listed object.
        gc.freeze()
        gc.set_threshold(200_000)
        try:
            with self._task_environment(), progress.reported(self._say):
                self.prepare()
                result = {"changed": False, **self.work()}
        except BlindspotError as error:
            result = {"failed": True, "msg": " ".join([str(error), *self._advice])}
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        for warning in dict.fromkeys([*self._advice, *self.warnings, *result.pop("warnings", ())]):
            self.warn(warning)
        result = _redaction.in_texts(self.hidden(), json.loads(json.dumps({**self.always_returned, **result})))
        if "review" not in result:
            return result
        if self.check_mode and self.in_our_playbook:
            role = self.given.get("role") or self._task._role._role_name
            return _review.held_back(result, role, self.host, self.reviews_host)
        return _review.ahead_of_diff(result)

    def warn(self, text: str) -> None:
        """At once. Those in `warnings` come when the work has ended."""
        self._display.warning(_redaction.without(self.hidden(), text))

    @property
    def in_our_playbook(self) -> bool:
        """Whether the task is a step of the plays that end with a summary. A user's own plays may follow those."""
        return bool(self.task_vars.get("__blindspot"))

    @property
    def in_our_role(self) -> bool:
        return bool(self._task._role) and self._task._role._role_collection == "blindspot.openshift"

    def prepare(self) -> None:
        """Read the options, and report every wrong one at once."""
        args = self._task.args
        known = [*(name for table in self.tables for name in table.options), *self.other_options]
        problems = [
            f"{name} is not a known option. {inputs.suggestion(name, known)}" for name in args if name not in known
        ]
        if self.in_our_role:
            problems += _names.check(self._task._role._role_name, self.task_vars, self.warnings)
        for table in self.tables:
            try:
                public, secret = table.read(args)
            except InputError as error:
                problems.append(str(error))
            else:
                self.given.update(public)
                self.secrets.update(secret)
                # Before 2.19, Ansible turns a number into text on its way from the variable to the option.
                written = {
                    key: self.task_vars.get(table.prefix + key) for key in args if self.in_our_role and table.prefix
                }
                self._advice += inputs.read_as_numbers(table.prefix, {**args, **written}, {**public, **secret})
        if problems:
            raise InputError(" ".join(problems))

    def only(self, table: Table) -> dict[str, Any]:
        """The given options of one table, without the secret ones."""
        return {name: value for name, value in self.given.items() if name in table.options}

    def hidden(self) -> set[str]:
        """What no text in the result may show."""
        return set(_redaction.texts_in(self.secrets))

    def _say(self, text: str) -> None:
        """On the error stream, which leaves a JSON callback's output whole."""
        self._display.display(f"{self.host}: {_redaction.without(self.hidden(), text)}", stderr=True)

    @contextmanager
    def _task_environment(self) -> Iterator[None]:
        """A play's `environment` may name the cluster or a proxy."""
        given: dict[str, Any] = {}
        self._compute_environment_string(given)
        before = dict(os.environ)
        os.environ.update({name: str(value) for name, value in given.items()})
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)
