"""Each role's table of variables. Ansible compiles what is imported anew in every run, so each loads on demand."""

from __future__ import annotations

from importlib import import_module

from ..module_utils._core.options import Table

_FOLDERS = {
    "windows_monitoring": "_windows_metrics",
    "windows_logging": "_windows_logs",
    "hypershift_metrics": "_hypershift",
    "systemd_exporter": "_systemd",
    "baremetal_hw": "_baremetal",
}


def variables_of(role: str) -> Table:
    table: Table = import_module(f"..module_utils.{_FOLDERS[role]}.settings", __package__).VARIABLES
    return table
