"""What every module that brings one role to the cluster consists of."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from ansible.module_utils.basic import AnsibleModule

from . import _module
from ._core.run import OPERATIONS, Run
from ._kube import auth
from ._kube.applier import Applier
from ._kube.client import Cluster

_RUN_OPTIONS = {
    "operation": {"type": "str", "choices": list(OPERATIONS), "default": "install"},
    "release": {"type": "str", "required": True},
    "wait": {"type": "bool", "default": True},
    "wait_timeout": {"type": "int", "default": 300},
    "limited": {"type": "bool", "default": False},
    "requested": {"type": "bool", "default": True},
}


class RoleModule(NamedTuple):
    role: str
    own_options: dict[str, Any]
    work: Callable[[Applier, dict[str, Any]], dict[str, Any]]

    @property
    def argument_spec(self) -> dict[str, Any]:
        run = {"type": "dict", "required": True, "options": _RUN_OPTIONS}
        return {**auth.ARGUMENT_SPEC, "run": run, **self.own_options}

    def perform(self, options: dict[str, Any], check_mode: bool, show_diff: bool) -> dict[str, Any]:
        applier = Applier(Cluster.connect(options), self.role, Run(**options["run"]), check_mode, show_diff)
        return self.work(applier, options)

    def main(self) -> None:
        module = AnsibleModule(self.argument_spec, supports_check_mode=True)
        module.no_log_values.update(auth.secrets(module.params))
        _module.run(module, lambda: self.perform(module.params, module.check_mode, module._diff))
