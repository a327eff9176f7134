"""Says how many series to expect, before anything is applied."""

from __future__ import annotations

from collections import Counter

from . import components, series_estimate
from .estate import Estate


def expected_series(estate: Estate) -> list[str]:
    lines, total = [], 0
    for plane in estate.planes:
        replicas: Counter[str] = Counter()
        for source in plane.sources:
            key = components.for_monitor(source.monitor, source.scrape.get("path")).key
            replicas[key] += len(list(source.targets(estate.pods[plane.namespace])))
        name = estate.set_name(plane)
        count = series_estimate.expected_series(name, replicas)
        total += count
        lines.append(f"{plane.cluster}: about {count:,} series under {name}")
    return [*lines, f"in total: about {total:,} series from {len(lines)} control planes", series_estimate.BASIS]
