"""What all Python modules share: the one place where our errors become task failures."""

from __future__ import annotations

from typing import Any, Callable

from ansible.module_utils.basic import AnsibleModule

from ._core.errors import BlindspotError


def run(module: AnsibleModule, work: Callable[[], dict[str, Any]]) -> None:
    """End the module with the result of `work`. Its `warnings` become Ansible's."""
    result: dict[str, Any]
    try:
        result = work()
    except BlindspotError as error:
        result = {"failed": True, "msg": str(error)}
    if result.get("failed"):  # outside the handler, or Ansible would attach the traceback
        module.fail_json(**result)
    for warning in result.pop("warnings", ()):
        module.warn(warning)
    module.exit_json(**result)
