"""Tells the platform's Prometheus how the agent is doing. The agent itself listens on the loopback interface alone."""

from __future__ import annotations

import http.client
import json
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress

from ...._core.objects import Object
from .. import names

with suppress(ImportError):  # it is in the program's archive
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

_QUEUE = "prometheus_remote_storage_"
_SENT_UP_TO = f"{_QUEUE}queue_highest_sent_timestamp_seconds"
_RETRIED, _FAILED, _PENDING = (f"{_QUEUE}samples_{what}" for what in ("retried_total", "failed_total", "pending"))
_LOADED = "prometheus_config_last_reload_successful"
_LONGEST_LAG = 300


def ask(method: str, path: str, timeout: float = 8) -> bytes:
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", names.PORT, timeout=timeout)) as connection:
            connection.request(method, path)
            response = connection.getresponse()
            body = response.read()
    except http.client.HTTPException as error:
        raise OSError(repr(error)) from None
    if response.status != 200:
        raise OSError(f"Prometheus answers {path} with {response.status} {body[:300]!r}")
    return body


def is_ready() -> bool:
    try:
        return bool(ask("GET", "/-/ready", timeout=4))
    except OSError:
        return False


def _figures(page: str) -> dict[str, float]:
    totals = dict.fromkeys((_SENT_UP_TO, _RETRIED, _FAILED, _PENDING, _LOADED), 0.0)
    for line in page.splitlines():
        name = line.partition("{")[0].partition(" ")[0]
        if name in totals:
            totals[name] += float(line.rpartition(" ")[2])
    return totals


class Delivery:
    """Whether the last news of the queue was good.

    No single figure says so: newer versions of Prometheus move the sent timestamp after a refused request too.
    """

    def __init__(self) -> None:
        self._errors, self._sent_up_to, self._works = 0.0, 0.0, False
        self._lock = threading.Lock()

    def works(self, errors: float, sent_up_to: float, now: float) -> bool:
        with self._lock:
            if errors > self._errors:
                self._works = False
            elif sent_up_to > self._sent_up_to:
                self._works = True
            self._errors, self._sent_up_to = errors, sent_up_to
            return self._works and now - sent_up_to < _LONGEST_LAG


def gauge(name: str, text: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"blindspot_agent_{name}", text, value=value)


def _without_discovery(fields: Object) -> Object:
    fields.pop("discoveredLabels", None)  # most of the answer
    return fields


class Status:
    def __init__(self) -> None:
        self._delivery = Delivery()

    def collect(self) -> Iterator[Metric]:
        try:
            figures = _figures(ask("GET", "/metrics").decode())
            answer = json.loads(ask("GET", "/api/v1/targets?state=active"), object_hook=_without_discovery)
        except (OSError, ValueError):
            yield gauge("running", "Whether Prometheus answers.", 0)
            return
        yield gauge("running", "Whether Prometheus answers.", 1)
        yield gauge("config_loaded", "Whether Prometheus took its last configuration.", figures[_LOADED])
        yield from self._queue(figures)
        labels = ["plane", "component", "health"]
        targets = GaugeMetricFamily("blindspot_agent_targets", "Targets, by their last scrape.", labels=labels)
        counts = Counter(
            (target["labels"].get("namespace", ""), target["labels"].get("job", ""), target["health"])
            for target in answer["data"]["activeTargets"]
        )
        for values, count in counts.items():
            targets.add_metric(values, count)
        yield targets

    def _queue(self, figures: Mapping[str, float]) -> Iterator[Metric]:
        works = self._delivery.works(figures[_RETRIED] + figures[_FAILED], figures[_SENT_UP_TO], time.time())
        yield gauge("delivering", "Whether the receiver takes current samples.", works)
        yield gauge("sent_timestamp_seconds", "The time of the newest sample that was sent.", figures[_SENT_UP_TO])
        yield gauge("pending_samples", "Samples in the queue.", figures[_PENDING])
        yield CounterMetricFamily("blindspot_agent_retried_samples", "Samples sent again.", value=figures[_RETRIED])
        yield CounterMetricFamily(
            "blindspot_agent_refused_samples", "Samples refused, and lost.", value=figures[_FAILED]
        )
