"""Reads the upstream exporter in the same pod, which has no textfile output and hides its failures."""

from __future__ import annotations

import http.client
import re
import time
from collections.abc import Sequence
from contextlib import closing, suppress

from .. import series, units

with suppress(ImportError):  # the zipapp holds it
    from prometheus_client.metrics_core import Metric
    from prometheus_client.parser import text_string_to_metric_families


class Upstream:
    def __init__(self, address: str, patterns: Sequence[str]) -> None:
        self._address, self._listed = address, re.compile(units.regex(patterns))

    def read(self, deadline: float) -> list[Metric]:
        with closing(http.client.HTTPConnection(self._address, timeout=deadline - time.monotonic())) as connection:
            connection.request("GET", "/metrics")
            response = connection.getresponse()
            if response.status != 200:
                raise OSError(f"the upstream exporter answers with status {response.status}")
            return self.translate(response.read().decode())

    def translate(self, text: str) -> list[Metric]:
        """Every series about a listed unit, with the labels of current versions."""
        families = list(text_string_to_metric_families(text))
        if not any(family.name == series.STATE and family.samples for family in families):
            raise OSError(f"the upstream exporter does not even see {series.WITNESS}; its log says why")
        for family in families:
            for sample in family.samples:
                labels = sample.labels
                if sample.name == series.RESTARTS and "state" in labels:  # before 0.5.0
                    labels["name"] = labels.pop("state")
                if sample.name in (series.STATE, series.START_TIME):  # missing or the service's type before 0.3.0
                    labels["type"] = labels["name"].rpartition(".")[2]
            family.samples = [one for one in family.samples if self._listed.fullmatch(one.labels.get("name", ""))]
        return [family for family in families if family.samples]
