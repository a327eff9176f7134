"""The objects that make the platform's Prometheus scrape Windows nodes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .._core.objects import Object
from .._kube import alerts as alerting
from .._kube import manifests
from .._kube.manifests import MONITORING, manifest
from .._windows import roster
from .._windows.targets import Targets
from . import alerts, rules
from .settings import DEFAULT_PORT

NAMESPACE = "openshift-windows"
NAME = rules.JOB
TARGETS = Targets(NAME, NAMESPACE, DEFAULT_PORT)


def objects(
    state: roster.State, scraping: Sequence[Object], recorded_elsewhere: Mapping[str, str], console: str
) -> list[Object]:
    nodes, always = roster.entries(state), [*alerts.ALWAYS, alerts.not_monitored(roster.left_out(state))]
    requested = alerts.ON_REQUEST if any(node["given"].get("alerts") for node in nodes.values()) else []
    return [
        manifest("v1", "Namespace", NAMESPACE, labels=manifests.PLATFORM_MONITORED),
        *scraping,
        manifest(MONITORING, "PrometheusRule", NAME, NAMESPACE, spec={"groups": [rules.group(recorded_elsewhere)]}),
        *alerting.objects(NAME, NAMESPACE, [*always, *requested], console),
    ]
