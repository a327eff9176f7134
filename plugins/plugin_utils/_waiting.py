"""How a long task says what it is waiting for. The callback `brief` chooses, and the tasks' processes inherit that."""

from __future__ import annotations

import os
import shutil
from typing import Any

STYLE, IN_PLACE, SILENT = "BLINDSPOT_WAITING", "in place", "silent"
ERASE = "\r\x1b[K"


def say(display: Any, line: str) -> None:
    """On the error stream, which leaves a JSON callback's output whole."""
    if os.environ.get(STYLE) == IN_PLACE:
        shown = f"{ERASE}  {line}"[: shutil.get_terminal_size().columns]
        display.display(f"{shown}\r", stderr=True, newline=False, screen_only=True)
    elif os.environ.get(STYLE) != SILENT:
        display.display(line, stderr=True)
