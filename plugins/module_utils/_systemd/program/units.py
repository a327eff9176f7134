"""Reads the listed units from systemd, as the series that systemd_exporter makes of them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from .. import series
from .bus import NO_SUCH_UNIT, Array, Bus, get, manager

with suppress(ImportError):  # the zipapp holds it
    from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric

_STATES = ("active", "activating", "deactivating", "inactive", "failed")
_GONE = (NO_SUCH_UNIT, "org.freedesktop.DBus.Error.UnknownObject")


class _Unit(NamedTuple):
    name: str
    state: str
    path: str


class Units:
    def __init__(self, bus: Bus, patterns: Sequence[str]) -> None:
        self._bus, self._patterns = bus, patterns

    def read(self, deadline: float) -> list[Metric]:
        if self._bus.connected:
            with suppress(ConnectionError):  # the bus has restarted since the last time
                return self._read(deadline)
        return self._read(deadline)

    def _read(self, deadline: float) -> list[Metric]:
        units = self._loaded(self._patterns, deadline)
        units = sorted({*units, *self._behind_aliases(units, deadline)})
        states = GaugeMetricFamily(series.STATE, "Whether the unit is in this state.", labels=["name", "type", "state"])
        for unit in units:
            for state in _STATES:
                states.add_metric([unit.name, unit.name.rpartition(".")[2], state], unit.state == state)
        return [states, *self._of_services([unit for unit in units if unit.name.endswith(".service")], deadline)]

    def _loaded(self, patterns: Sequence[str], deadline: float) -> list[_Unit]:
        if not patterns:  # which would mean all
            return []
        # Not ListUnitsByNames, which loads the units that it is asked about.
        call = manager("ListUnitsByPatterns", "asas", Array(["loaded"]), Array(patterns))
        return [_Unit(row[0], row[3], row[6]) for row in self._bus.ask([call], deadline)[0]]

    def _behind_aliases(self, found: Sequence[_Unit], deadline: float) -> list[_Unit]:
        """Patterns match only a unit's own name, so look up the names that matched nothing."""
        names = {unit.name for unit in found}
        lookups = [manager("GetUnit", "s", name) for name in self._patterns if "*" not in name and name not in names]
        paths = set(self._bus.ask(lookups, deadline, _GONE)) - {None, *(unit.path for unit in found)}
        ids = self._bus.ask([get(path, "Unit", "Id") for path in paths], deadline, _GONE)
        return self._loaded(sorted({variant[1] for variant in ids if variant} - names), deadline)

    def _of_services(self, services: Sequence[_Unit], deadline: float) -> list[Metric]:
        restarts = CounterMetricFamily(series.RESTARTS, "How often systemd restarted the service.", labels=["name"])
        starts = GaugeMetricFamily(series.START_TIME, "When the unit became active, else 0.", labels=["name", "type"])
        properties = (("Service", "NRestarts"), ("Unit", "ActiveEnterTimestamp"))
        answers = self._bus.ask([get(unit.path, *one) for unit in services for one in properties], deadline, _GONE)
        for unit, count, entered in zip(services, answers[::2], answers[1::2]):
            if count and entered:  # each is a (signature, value) pair
                restarts.add_metric([unit.name], count[1])
                starts.add_metric([unit.name, "service"], entered[1] / 1e6 if unit.state == "active" else 0)
        return [restarts, starts]
