"""How many series a control plane is expected to add. Good for the order of magnitude only."""

from __future__ import annotations

from collections.abc import Mapping

from .metrics_sets import ALL, SRE, TELEMETRY

# A highly available plane under All. An assumption, not a measurement.
REFERENCE_SERIES = 130_000
REFERENCE_REPLICAS = 3

# The series that each set kept of one replica, on Kubernetes 1.34.3 and etcd 3.4.16, idle and 25 s after starting.
# They give only the proportions: a real plane has more resources and traffic, and components that we cannot run.
_MEASURED = {
    "etcd": {TELEMETRY: 33, SRE: 750, ALL: 1246},
    "kubeAPIServer": {TELEMETRY: 294, SRE: 3412, ALL: 17336},
    "kubeControllerManager": {TELEMETRY: 0, SRE: 196, ALL: 2336},
    "kubeScheduler": {TELEMETRY: 0, SRE: 22, ALL: 865},
}

BASIS = (
    f"Estimated: a highly available plane is taken to have {REFERENCE_SERIES:,} series under All, divided among "
    "components and sets as on an idle Kubernetes control plane. Additions to SRE are not counted."
)


def expected_series(set_name: str, replicas: Mapping[str, int], observed: Mapping[str, int] | None = None) -> int:
    """For one plane. Both mappings are by component key.

    `observed` is the series of one replica under this set, where the caller has counted them. It replaces the estimate.
    The share of a component that we have not measured is spread over those that we have.
    """
    scale = REFERENCE_SERIES / (REFERENCE_REPLICAS * sum(counts[ALL] for counts in _MEASURED.values()))
    per_replica = {key: counts[set_name] * scale for key, counts in _MEASURED.items()} | dict(observed or {})
    return round(sum(count * per_replica.get(key, 0) for key, count in replicas.items()))
