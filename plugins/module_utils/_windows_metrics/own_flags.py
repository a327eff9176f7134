"""The flags that an admin has given the exporter's service. An MSI makes the service anew, without them."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.errors import NodeError
from .._windows import command_line
from .._windows.command_line import Flag
from .._windows.remote import Remote
from .._windows.state import Service
from .settings import SET_BY_US

# From 0.29, the MSI makes this file, empty, and never removes it.
STOCK_CONFIG = r"C:\Program Files\windows_exporter\config.yaml"


def carried(old: str, new: str, texts: Mapping[str, str]) -> str:
    """The command `new`, with the admin's flags from `old`. The exporter refuses a flag that comes twice."""
    theirs = [flag for flag in command_line.parse(old)[1] if _is_theirs(flag, texts)]
    program, stock = command_line.parse(new)
    if all(flag in stock for flag in theirs):
        return new
    names = {flag.name for flag in theirs}
    return " ".join(
        [program, *(flag.text for flag in stock if flag.name not in names), *(flag.text for flag in theirs)]
    )


def _is_theirs(flag: Flag, texts: Mapping[str, str]) -> bool:
    if flag.name == "--config.file" and flag.value.lower() == STOCK_CONFIG.lower():
        return bool(texts.get(STOCK_CONFIG, "").strip())
    is_stock_log = flag.name in ("--log.file", "--log.format") and flag.value.startswith(
        ("eventlog", "logger:eventlog")
    )
    return not is_stock_log and flag.name not in SET_BY_US


def refusal(remote: Remote, service: Service) -> str:
    """The exporter refuses a flag before it has a log, so only a start by hand shows why.

    It reads its flags in order, so with `--version` at the end it checks them all and never serves.
    """
    program, flags = command_line.parse(service.command)
    if not any(_is_theirs(flag, {}) for flag in flags):
        return ""
    arguments = [word for flag in flags for word in command_line.words_of(flag.text)]
    try:
        remote.run("start the exporter with its flags", program.strip('"'), *arguments, "--version")
    except NodeError as error:
        return (
            rf"{error} Correct your flags in the value ImagePath of HKLM\SYSTEM\CurrentControlSet\Services, under the "
            "exporter's service, or in windows_monitoring_flags, and run again."
        )
    return ""
