"""Runs the task's own module: where that would be this very Python, without packing it and starting another."""

from __future__ import annotations

import gc
import importlib
import json
import sys
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._kube import auth
from ..module_utils._role_module import RoleModule
from . import _redaction
from ._variables import RoleAction


def _plain(data: dict[str, Any]) -> dict[str, Any]:
    """As it would arrive from another process."""
    return dict(json.loads(json.dumps(data, default=str)))


class ModuleAction(RoleAction):
    def work(self, args: dict[str, Any]) -> dict[str, Any]:
        name = type(self).__module__.rpartition(".")[2]
        self._connection.become = None
        self.name_cluster(args.get("step") == "plan")
        if not self._would_run_here():
            result = dict(self._execute_module(f"blindspot.openshift.{name}", args, task_vars=self.task_vars))
            result.pop("invocation", None)  # the programs' archives would fill the screen
            return result
        module: RoleModule = importlib.import_module(f"..modules.{name}", __package__).MODULE
        checked = ArgumentSpecValidator(module.argument_spec).validate(_plain(args))
        options = checked.validated_parameters
        # Frequent collections would walk through all of Ansible, and through every listed object.
        gc.freeze()
        gc.set_threshold(200_000)
        try:
            if checked.error_messages:
                raise InputError(f"{name}: {checked.errors.msg}")
            with self.task_environment():
                result = module.perform(options, bool(self._task.check_mode), bool(self._task.diff))
        except BlindspotError as error:
            result = {"failed": True, "msg": str(error)}
        secrets = {*_redaction.secrets_in(options, module.argument_spec), *auth.secrets(options)}
        return dict(_redaction.without(secrets, _plain(result)))

    def _would_run_here(self) -> bool:
        variables = self.task_vars.get("ansible_delegated_vars", {}).get(self._task.delegate_to, self.task_vars)
        interpreter = self._templar.template(variables.get("ansible_python_interpreter"))
        is_local = self._connection.transport == "local"
        return bool(is_local and interpreter == sys.executable)
