"""One collection at a time, with a time limit, and with series that tell how it went."""

from __future__ import annotations

import logging
import threading
import time
from concurrent import futures
from contextlib import suppress
from typing import Callable

from .. import series

with suppress(ImportError):  # the zipapp holds it
    from prometheus_client import generate_latest
    from prometheus_client.metrics_core import GaugeMetricFamily, Metric

TIMEOUT = 5  # well within Prometheus' 10 s, so that the failure itself is scraped
_PATIENCE_WHILE_FAILING = 1
log = logging.getLogger(__name__)


class Collection:
    def __init__(self, read: Callable[[float], list[Metric]], timeout: float = TIMEOUT) -> None:
        self._read, self._timeout = read, timeout
        self._lock = threading.Lock()
        self._worker = futures.ThreadPoolExecutor(1)
        self._running: futures.Future[None] | None = None
        self._text, self._last_success, self._problem = b"", 0.0, ""

    def text(self) -> bytes:
        """Whoever asks during a collection shares its result. A known failure is told again without a long wait."""
        with self._lock:
            patience = _PATIENCE_WHILE_FAILING if self._problem and self._text else None
            if not self._running or self._running.done():
                self._running = self._worker.submit(self._refresh)
            running = self._running
        with suppress(futures.TimeoutError):
            running.result(patience)
        return self._text

    def _refresh(self) -> None:
        self._text = generate_latest(self)

    def collect(self) -> list[Metric]:
        began = time.monotonic()
        try:
            families, problem = self._read(began + self._timeout), ""
            self._last_success = time.time()
        except Exception as error:  # whatever it is, old values must not pass for new ones
            families, problem = [], f"{type(error).__name__}: {error}"
        if problem and problem != self._problem:
            log.warning("Cannot read the units: %s", problem)
        elif self._problem and not problem:
            log.info("Reading the units again")
        self._problem = problem
        return [
            *families,
            GaugeMetricFamily(series.SUCCESS, "Whether the last collection worked.", int(not problem)),
            GaugeMetricFamily(series.DURATION, "How long the last collection took.", time.monotonic() - began),
            GaugeMetricFamily(series.LAST_SUCCESS, "When a collection last worked, else 0.", self._last_success),
        ]
