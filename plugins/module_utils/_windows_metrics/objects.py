"""The objects that make the platform's Prometheus scrape Windows nodes."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.objects import SECRET, Object, Ref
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
CERTIFICATE = Ref(SECRET, NAMESPACE, f"{NAME}-tls")


def objects(state: roster.State, recorded_elsewhere: Mapping[str, str], console: str) -> list[Object]:
    nodes, always = roster.entries(state), [*alerts.ALWAYS, alerts.not_monitored(roster.left_out(state))]
    has_tls = "certificate" in roster.prepared(state) or any(node["tls"] for node in nodes.values())
    requested = alerts.ON_REQUEST if any(node["given"].get("alerts") for node in nodes.values()) else []
    return [
        manifest("v1", "Namespace", NAMESPACE, labels=manifests.PLATFORM_MONITORED),
        *TARGETS.objects(nodes, CERTIFICATE.name if has_tls else ""),
        manifest(MONITORING, "PrometheusRule", NAME, NAMESPACE, spec={"groups": [rules.group(recorded_elsewhere)]}),
        *alerting.objects(NAME, NAMESPACE, [*always, *requested], console),
    ]
