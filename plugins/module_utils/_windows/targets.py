"""Makes the platform's Prometheus scrape one program on Windows nodes, and tells whether it does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import SECRET, Object, Ref
from .._kube import manifests
from .._kube.manifests import MONITORING, manifest
from .._kube.prometheus import Prometheus
from .._kube.reader import Reader

Nodes = Mapping[str, Mapping[str, Any]]  # the ip, port and tls of each, by its Node's name
_MIRRORED = 1000  # the addresses of one Endpoints object that Kubernetes copies into EndpointSlices


def _port_name(tls: bool) -> str:
    return "https-metrics" if tls else "metrics"


def _subsets(nodes: Sequence[tuple[str, Mapping[str, Any]]]) -> list[Object]:
    """Nodes may differ in port and scheme, so each combination gets its own subset."""
    groups: dict[tuple[bool, int], list[Object]] = {}
    for name, node in nodes:
        address = {"ip": node["ip"], "targetRef": {"kind": "Node", "name": name}}
        groups.setdefault((node["tls"], node["port"]), []).append(address)
    return [
        {"addresses": addresses, "ports": [{"name": _port_name(tls), "port": port, "protocol": "TCP"}]}
        for (tls, port), addresses in sorted(groups.items())
    ]


def _url(node: Mapping[str, Any]) -> str:
    host = f"[{node['ip']}]" if ":" in node["ip"] else node["ip"]
    return f"{'https' if node['tls'] else 'http'}://{host}:{node['port']}/metrics"


@dataclass(frozen=True)
class Targets:
    name: str  # of the Service, which Prometheus takes for the job
    namespace: str
    port: int = 0  # the usual one. The Service is headless, so its own numbers are never dialled.

    @property
    def certificate(self) -> Ref:
        """The service CA fills it."""
        return Ref(SECRET, self.namespace, f"{self.name}-tls")

    @property
    def password(self) -> Ref:
        """The one that the nodes are to take."""
        return Ref(SECRET, self.namespace, f"{self.name}-password")

    @property
    def login(self) -> Ref:
        """The one that Prometheus sends."""
        return Ref(SECRET, self.namespace, f"{self.name}-login")

    def objects(self, nodes: Nodes, also: Nodes, has_tls: bool, logs_in: bool) -> list[Object]:
        """The nodes in `also` are listed a second time."""
        name, namespace, labels = self.name, self.namespace, {"app.kubernetes.io/name": self.name}
        certificate = self.certificate.name if has_tls else ""
        schemes = (False, True) if certificate else (False,)
        ports = [{"name": _port_name(tls), "port": self.port + tls, "protocol": "TCP"} for tls in schemes]
        service = {"clusterIP": "None", "ports": ports}
        entries = sorted([*nodes.items(), *also.items()], key=lambda entry: entry[0])
        parts = [entries[start : start + _MIRRORED] for start in range(0, len(entries) or 1, _MIRRORED)]
        objects = manifests.discovery_grant("prometheus-k8s", namespace)
        for number, part in enumerate(parts, 1):
            own = name if number == 1 else f"{name}-{number}"
            annotations = {manifests.SERVING_CERTIFICATE: certificate} if certificate and number == 1 else {}
            subsets = manifests.without_empty({"subsets": _subsets(part)})
            objects += [
                manifest("v1", "Service", own, namespace, labels=labels, annotations=annotations, spec=service),
                manifest("v1", "Endpoints", own, namespace, labels=labels, **subsets),
            ]
        endpoints = [self._endpoint(tls, logs_in, len(parts) > 1) for tls in schemes]
        monitor = {"selector": {"matchLabels": labels}, "endpoints": endpoints}
        return [*objects, manifest(MONITORING, "ServiceMonitor", name, namespace, spec=monitor)]

    def _endpoint(self, tls: bool, logs_in: bool, is_split: bool) -> Object:
        endpoint: Object = {
            "port": _port_name(tls),
            "honorLabels": True,  # container metrics name their own namespace and pod
            "relabelings": [manifests.target_name_as("instance")],
        }
        if is_split:  # a node's series are the same whichever Service lists it
            endpoint["relabelings"] += [
                {"action": "replace", "targetLabel": label, "replacement": self.name} for label in ("job", "service")
            ]
        if tls:
            endpoint.update(scheme="https", tlsConfig=manifests.service_ca_tls(self.name, self.namespace))
        if tls and logs_in:
            endpoint["basicAuth"] = {key: {"name": self.login.name, "key": key} for key in ("username", "password")}
        return endpoint

    def by_node(self, now: Reader) -> dict[str, list[Object]] | str:
        """Prometheus' targets, or why it cannot tell."""

        def ask() -> dict[str, list[Object]] | str:
            found: dict[str, list[Object]] = {}
            try:
                for number in range(2):  # HTTP and HTTPS
                    for one in Prometheus(now.cluster).targets(f"serviceMonitor/{self.namespace}/{self.name}/{number}"):
                        found.setdefault(one["labels"]["instance"], []).append(one)
            except ClusterError as error:
                return str(error)
            return found

        return now.once(self, ask)

    def hops(self, now: Reader, name: str, node: Mapping[str, Any] | None, fix: str) -> Iterator[health.Hop]:
        """Without a `node`, it must be no target any more. `fix` is for a scrape that fails."""
        by_node = self.by_node(now)
        if isinstance(by_node, str):
            yield health.check("prometheus", by_node, "Check it with `oc get clusteroperator monitoring`.")
            return
        targets, wanted = by_node.get(name, []), [_url(node)] if node else []
        urls = [target["scrapeUrl"] for target in targets]
        problem = f"Prometheus has {', '.join(urls) or 'no target'} in place of {''.join(wanted) or 'none'}"
        logs = "Read the logs of prometheus-operator and prometheus-k8s."
        yield health.check("discovery", problem if urls != wanted else None, logs)
        for target in targets:
            yield health.check("scrape", failure(target), fix, target["scrapeUrl"])


def failure(target: Object) -> str | None:
    return None if target["health"] == "up" else target["lastError"] or "not scraped yet"
