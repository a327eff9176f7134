"""The `main()` of every module that brings one role to the cluster."""

from __future__ import annotations

from typing import Any, Callable

from ansible.module_utils.basic import AnsibleModule

from . import _module
from ._cluster import auth
from ._cluster.applier import Applier
from ._cluster.client import Cluster
from ._model.run import OPERATIONS, Run

_RUN_OPTIONS = {
    "operation": {"type": "str", "choices": list(OPERATIONS), "default": "install"},
    "release": {"type": "str", "required": True},
    "wait": {"type": "bool", "default": True},
    "wait_timeout": {"type": "int", "default": 300},
    "limited": {"type": "bool", "default": False},
    "requested": {"type": "bool", "default": True},
}


def main(role: str, own_options: dict[str, Any], work: Callable[[Applier, dict[str, Any]], dict[str, Any]]) -> None:
    run = {"type": "dict", "required": True, "options": _RUN_OPTIONS}
    module = AnsibleModule({**auth.ARGUMENT_SPEC, "run": run, **own_options}, supports_check_mode=True)
    module.no_log_values.update(auth.secrets(module.params))

    def connect_and_work() -> dict[str, Any]:
        cluster = Cluster.connect(module.params)
        return work(Applier(cluster, role, Run(**module.params["run"]), module.check_mode, module._diff), module.params)

    _module.run(module, connect_and_work)
