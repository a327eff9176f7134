"""How every program starts and stops."""

from __future__ import annotations

import json
import logging
import signal
import sys
from pathlib import Path
from typing import Callable

from .._core.objects import Object
from .paths import CONFIG_FILE


def _stop(number: int, frame: object) -> None:
    raise SystemExit(0)


def run(main: Callable[[Object], None]) -> None:
    """Call `main` with the configuration from the file named on the command line, or the usual one."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # A container's first process ignores SIGTERM unless it has a handler.
    signal.signal(signal.SIGTERM, _stop)
    main(json.loads(Path(sys.argv[1] if len(sys.argv) > 1 else CONFIG_FILE).read_text()))
