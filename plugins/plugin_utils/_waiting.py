"""How a long task says what it is waiting for. The callback `brief` chooses, and the tasks' processes inherit that."""

from __future__ import annotations

import os
import shutil
import time
from typing import Any

from . import _scratch

STYLE, IN_PLACE, SILENT = "BLINDSPOT_WAITING", "in place", "silent"
ERASE = "\r\x1b[K"
_SECONDS_FOR_A_LINE = 30  # of the whole run, however many hosts wait


def is_brief() -> bool:
    return STYLE in os.environ


def say(display: Any, line: str) -> None:
    """On the error stream, which leaves a JSON callback's output whole."""
    if os.environ.get(STYLE) == IN_PLACE:
        shown = f"{ERASE}  {line}"[: shutil.get_terminal_size().columns]
        display.display(f"{shown}\r", stderr=True, newline=False, screen_only=True)
    elif not is_brief() and _scratch.is_first("waiting", time.time() // _SECONDS_FOR_A_LINE):
        display.display(line, stderr=True)
