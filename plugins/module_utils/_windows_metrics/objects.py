"""The objects that make the platform's Prometheus scrape Windows nodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._core.objects import SECRET, Object, Ref
from .._kube import manifests
from .._kube.manifests import MONITORING, manifest
from . import rules
from .settings import DEFAULT_PORT

NAMESPACE = "openshift-windows"
NAME = rules.JOB  # Prometheus names the job after the Service
CERTIFICATE = Ref(SECRET, NAMESPACE, f"{NAME}-tls")
_LABELS = {"app.kubernetes.io/name": NAME}


def _port_name(tls: bool) -> str:
    return "https-metrics" if tls else "metrics"


def _subsets(nodes: Mapping[str, Mapping[str, Any]]) -> list[Object]:
    """Nodes may differ in port and scheme, so each combination gets its own subset."""
    groups: dict[tuple[bool, int], list[Object]] = {}
    for name, node in sorted(nodes.items()):
        address = {"ip": node["ip"], "targetRef": {"kind": "Node", "name": name}}
        groups.setdefault((node["tls"], node["port"]), []).append(address)
    return [
        {"addresses": addresses, "ports": [{"name": _port_name(tls), "port": port, "protocol": "TCP"}]}
        for (tls, port), addresses in sorted(groups.items())
    ]


def _scrape(tls: bool) -> Object:
    endpoint: Object = {
        "port": _port_name(tls),
        "honorLabels": True,  # container metrics name their own namespace and pod
        "relabelings": [manifests.copy_label("__meta_kubernetes_endpoint_address_target_name", "instance")],
    }
    if tls:
        endpoint.update(scheme="https", tlsConfig=manifests.service_ca_tls(NAME, NAMESPACE))
    return endpoint


def objects(
    nodes: Mapping[str, Mapping[str, Any]], certificate: bool, recorded_elsewhere: Mapping[str, str]
) -> list[Object]:
    """`nodes` maps a Node's name to its ip, port and tls. `certificate` asks for one before any node uses it."""
    schemes = (False, True) if certificate or any(node["tls"] for node in nodes.values()) else (False,)
    # The Service is headless, so its own port numbers are never dialled.
    ports = [{"name": _port_name(tls), "port": DEFAULT_PORT + tls, "protocol": "TCP"} for tls in schemes]
    annotations = {manifests.SERVING_CERTIFICATE: CERTIFICATE.name} if True in schemes else {}
    service = {"clusterIP": "None", "ports": ports}
    monitor = {"selector": {"matchLabels": _LABELS}, "endpoints": [_scrape(tls) for tls in schemes]}
    return [
        manifest("v1", "Namespace", NAMESPACE, labels=manifests.PLATFORM_MONITORED),
        *manifests.discovery_grant("prometheus-k8s", NAMESPACE),
        manifest("v1", "Service", NAME, NAMESPACE, labels=_LABELS, annotations=annotations, spec=service),
        manifest(
            "v1", "Endpoints", NAME, NAMESPACE, labels=_LABELS, **manifests.without_empty({"subsets": _subsets(nodes)})
        ),
        manifest(MONITORING, "ServiceMonitor", NAME, NAMESPACE, spec=monitor),
        manifest(MONITORING, "PrometheusRule", NAME, NAMESPACE, spec={"groups": [rules.group(recorded_elsewhere)]}),
    ]
