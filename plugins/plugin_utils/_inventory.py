"""What the user's inventory says about Windows hosts."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..module_utils._model.errors import InputError

_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_DEFAULT_SOURCE = "/etc/ansible/hosts"


def windows_groups(variables: Mapping[str, Any]) -> list[str]:
    return [name for name, hosts in variables.get("groups", {}).items() if name.lower() == "windows" and hosts]


def _sources_without_effect(variables: Mapping[str, Any]) -> list[Path]:
    """Ansible only warns about an inventory that it cannot read, and goes on as if it were empty."""
    groups = variables.get("groups", {})
    if groups.get("all") or set(groups) - {"all", "ungrouped"}:
        return []
    return [Path(source) for source in variables.get("ansible_inventory_sources") or [] if source != _DEFAULT_SOURCE]


def check(variables: Mapping[str, Any]) -> None:
    for source in _sources_without_effect(variables):
        if not source.exists():
            raise InputError(f"The inventory {source} does not exist. Check the path.")
        if (
            source.is_file()
            and source.suffix not in (".yml", ".yaml")
            and source.read_bytes().startswith(_BYTE_ORDER_MARKS)
        ):
            raise InputError(
                f"Ansible cannot read {source}, which starts with a byte-order mark. Save it as UTF-8 without one."
            )


def surely_has_no_windows_host(variables: Mapping[str, Any]) -> bool:
    return not windows_groups(variables) and not _sources_without_effect(variables)
