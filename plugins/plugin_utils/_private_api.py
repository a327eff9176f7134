"""Every use of a private part of Ansible. Each has a way to go on without it, so that one can still roll back."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from ..module_utils._core.errors import InputError

_GONE = (AttributeError, ImportError, TypeError)


def task_id(task: Any) -> str:
    return str(getattr(task, "_uuid", None) or task.get_path())


def runs_hosts_in_step(task: Any) -> bool:
    """Under another strategy than `linear`, Ansible ignores `run_once`."""
    try:
        return bool(task.get_play().strategy.endswith("linear"))
    except _GONE:
        return True


def environment(action: Any) -> dict[str, str]:
    """That of the task and its play."""
    given: dict[str, Any] = {}
    try:
        action._compute_environment_string(given)
    except _GONE:
        if any(action._task.environment or ()):  # it may name the cluster
            raise InputError(
                "This release cannot read `environment` under this Ansible. Use options instead."
            ) from None
    return {name: str(value) for name, value in given.items()}


def variables_of_host(action: Any, host: str) -> Mapping[str, Any]:
    """With those of the play, which `hostvars` lacks, and before any is templated."""
    try:
        manager = action._task.get_variable_manager()
        return dict(manager.get_vars(action._task.get_play(), manager._inventory.get_host(host), action._task))
    except _GONE:
        hostvars = action.task_vars["hostvars"]
        here, there = hostvars[action.host], hostvars[host]
        of_play = {name: value for name, value in action.task_vars.items() if name not in here}
        return {**{name: there[name] for name in there if name.lower().startswith("blindspot_")}, **of_play}


def unread_inventories(action: Any) -> list[str] | None:
    """The sources that Ansible has only warned of. None if that cannot be told."""
    try:
        ignored = import_module("ansible.inventory.manager").IGNORED
        read = set(action._task.get_variable_manager()._inventory._inventory.processed_sources)
    except _GONE:
        return None

    def files(source: str) -> Iterator[str]:
        if not os.path.isdir(source):
            yield source
            return
        for name in sorted(os.listdir(source)):
            if not ignored.search(os.fsencode(name)):
                yield from files(os.path.join(source, name))

    sources = filter(None, action.task_vars.get("ansible_inventory_sources", ()))
    given = (one if "," in one else os.path.abspath(os.path.expanduser(one)) for one in sources)
    return [file for source in given for file in files(source) if file not in read]


def parts_of(result: Any) -> tuple[str, Any, dict[str, Any]]:
    """The host, the task and what it returned, as a callback gets them. They are public from ansible-core 2.19."""
    host, task, returned = (
        getattr(result, name if hasattr(result, name) else f"_{name}") for name in ("host", "task", "result")
    )
    return host.get_name(), task, returned
