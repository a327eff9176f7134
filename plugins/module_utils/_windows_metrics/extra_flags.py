"""The flags of windows_monitoring_flags. The service notes their names, so that a later run can take them away."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from dataclasses import replace

from .._windows import command_line
from .._windows.state import Service

NOTE = "blindspotflags"  # a value under the service's registry key


def _name(flag: str) -> str:
    return flag.partition("=")[0]


def applied(service: Service, flags: Sequence[str]) -> Service:
    """The exporter refuses a flag that comes twice, so each replaces one of its name that the admin has set by hand."""
    if not flags and not service.options.get(NOTE):
        return service
    names, wanted = [*map(_name, flags)], [subprocess.list2cmdline([flag]) for flag in flags]
    ours = {*names, *service.options.get(NOTE, "").split()}
    program, present = command_line.parse(service.command)
    command = " ".join([program, *(flag.text for flag in present if flag.name not in ours), *wanted])
    is_as_wanted = [flag.text for flag in present if flag.name in ours] == wanted
    return replace(service, command=service.command if is_as_wanted else command, options={NOTE: " ".join(names)})
