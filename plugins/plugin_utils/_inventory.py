"""What Ansible knows about the user's inventory."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any

from ansible.inventory.manager import IGNORED
from ansible.utils.path import unfrackpath

from ..module_utils._core.errors import InputError

_DEFAULT_SOURCE = "/etc/ansible/hosts"


def windows_patterns(given: Any, variables: Mapping[str, Any]) -> list[str]:
    """`given` is blindspot_windows_hosts."""
    if given:
        return [given] if isinstance(given, str) else list(given)
    return [name for name, hosts in variables.get("groups", {}).items() if name.lower() == "windows" and hosts]


def _expanded(source: str) -> Iterator[str]:
    """A folder stands for the files in it that Ansible does not ignore."""
    if not os.path.isdir(source):
        yield source
        return
    for name in sorted(os.listdir(source)):
        if not IGNORED.search(os.fsencode(name)):
            yield from _expanded(os.path.join(source, name))


def require_all_sources(inventory: Any) -> None:
    """Ansible only warns about a source that it cannot read, and goes on without those hosts."""
    given = [source if "," in source else unfrackpath(source, follow=False) for source in inventory._sources if source]
    read = set(inventory._inventory.processed_sources)
    unread = [file for source in given for file in _expanded(source) if file not in read]
    missing = [file for file in unread if not os.path.exists(file) and file != _DEFAULT_SOURCE]
    if missing:
        raise InputError(f"The inventory {', '.join(missing)} does not exist. Check the path.")
    if unread := list(filter(os.path.exists, unread)):
        raise InputError(
            f"Ansible could not read the inventory {', '.join(unread)}, so nothing was changed. Its warnings above "
            "say why. Save a file as UTF-8 without a byte-order mark, and check the login that a plugin uses."
        )


def names(inventory: Any, patterns: list[str], limited: bool = False) -> set[str]:
    """The hosts that match; with `limited`, only those that `--limit` leaves."""
    hosts = inventory.get_hosts(",".join(patterns), not limited, True) if patterns else []
    return {host.name for host in hosts}
