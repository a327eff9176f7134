"""What our playbooks need to know about the user's inventory."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ansible.inventory.manager import InventoryManager

from ..module_utils._core.errors import InputError

_DEFAULT_SOURCE = "/etc/ansible/hosts"


def windows_patterns(given: Any, variables: Mapping[str, Any]) -> list[str]:
    """`given` is blindspot_windows_hosts."""
    if given:
        return [given] if isinstance(given, str) else list(given)
    return [name for name, hosts in variables.get("groups", {}).items() if name.lower() == "windows" and hosts]


def matching(patterns: Sequence[str], groups: Mapping[str, Sequence[str]], loader: Any) -> set[str]:
    if all(pattern in groups for pattern in patterns):
        return {host for pattern in patterns for host in groups[pattern]}
    inventory = InventoryManager(loader, parse=False)
    for group, hosts in groups.items():
        inventory.add_group(group)
        for host in hosts:
            inventory.add_host(host, group)
    return {host.name for host in inventory.get_hosts(",".join(patterns))}


def refuse_unread(sources: Sequence[str]) -> None:
    """Ansible only warns about a source that it cannot read, and goes on without those hosts."""
    if missing := [file for file in sources if not os.path.exists(file) and file != _DEFAULT_SOURCE]:
        raise InputError(f"The inventory {', '.join(missing)} does not exist. Check the path.")
    if unread := list(filter(os.path.exists, sources)):
        raise InputError(
            f"Ansible could not read the inventory {', '.join(unread)}, so nothing was changed. Its warnings above "
            "say why. Save a file as UTF-8 without a byte-order mark, and check the login that a plugin uses."
        )
