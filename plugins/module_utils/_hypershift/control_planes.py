"""A hosted cluster's control plane, as the management cluster shows it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from .._core import inputs
from .._core.errors import InputError
from .._core.objects import Kind, Object, annotations_of, dig, labels_of, unrendered
from .._prometheus.selectors import CLUSTER_ID
from . import components
from .scrape_sources import OWN_NAMESPACE, Source, selects

HYPERSHIFT = "hypershift.openshift.io"
HOSTED_CLUSTER = Kind(HYPERSHIFT, "HostedCluster")
COREOS, RHOBS = "monitoring.coreos.com", "monitoring.rhobs"

_RULES = "recording-rules"
_UNOWNED_MONITOR = "ingress-operator"  # up to 4.19
_SCRAPE_FIELDS = ("interval", "params", "path", "scheme", "scrapeTimeout")
_CREDENTIALS = ("authorization", "basicAuth", "oauth2")


@dataclass(frozen=True)
class ControlPlane:
    namespace: str
    cluster: str  # the HostedCluster, as namespace/name
    cluster_id: str
    uid: str = ""  # of the namespace
    labels: Mapping[str, str] = field(default_factory=dict)  # of the namespace
    group: str = COREOS  # the API group of its monitors
    monitors: Sequence[Object] = ()  # HyperShift's ServiceMonitors and PodMonitors
    services: Sequence[Object] = ()
    hosted_cluster: Object = field(default_factory=dict)

    @cached_property
    def sources(self) -> list[Source]:
        return [source for monitor in self.monitors for source in self._sources(monitor)]

    @property
    def monitors_with_credentials(self) -> list[Object]:
        """Those that log in with more than TLS. They have no source."""
        return [monitor for monitor in self.monitors if any(map(_logs_in, endpoints_of(monitor)))]

    def _sources(self, monitor: Object) -> Iterator[Source]:
        name = monitor["metadata"]["name"]
        for number, endpoint in enumerate(endpoints_of(monitor)):
            component = components.for_monitor(name, endpoint.get("path"))
            selectors, port = self._pods(monitor, endpoint, component.service or name)
            if not selectors or not port or _logs_in(endpoint):
                continue
            tls = endpoint.get("tlsConfig") or {}
            steps = () if component.key else endpoint.get("metricRelabelings") or ()
            yield Source(
                name=self._source_name(monitor, number),
                monitor=name,
                selectors=selectors,
                port=port,
                scrape={key: endpoint[key] for key in _SCRAPE_FIELDS if endpoint.get(key)},
                server_name=tls.get("serverName", "").replace(f".{self.namespace}.svc", f".{OWN_NAMESPACE}.svc"),
                insecure=bool(tls.get("insecureSkipVerify")),
                tls=tls_files(tls),
                inherited=[step for step in steps if step.get("targetLabel") != CLUSTER_ID],
            )

    def _source_name(self, monitor: Object, number: int) -> str:
        name = monitor["metadata"]["name"]
        namesakes = [other for other in self.monitors if other["metadata"]["name"] == name]
        if number == 0 and len(namesakes) == 1 and re.fullmatch(r"[a-z0-9-]{1,63}", name):
            return str(name)
        return dns_label(name, f"{monitor['kind']}/{name}/{number}")

    def _pods(self, monitor: Object, endpoint: Object, own_service: str) -> tuple[list[Object], str | int | None]:
        selector = monitor["spec"].get("selector") or {}
        if monitor["kind"] == "PodMonitor":
            return [selector], endpoint.get("port") or endpoint.get("portNumber") or endpoint.get("targetPort")
        services = [one for one in self.services if selects(selector, labels_of(one)) and dig(one, "spec", "selector")]
        # The OAuth API's and the package server's Services carry openshift-apiserver's labels, but are not it.
        services = [one for one in services if one["metadata"]["name"] == own_service] or services
        port = endpoint.get("targetPort")
        if endpoint.get("port"):
            named = [
                (service, one.get("targetPort") or one["port"])
                for service in services
                for one in service["spec"].get("ports") or ()
                if one.get("name") == endpoint["port"]
            ]
            port = named[0][1] if named else None
            services = [service for service, target in named if target == port]
        distinct = sorted({tuple(sorted(service["spec"]["selector"].items())) for service in services})
        return [{"matchLabels": dict(pairs)} for pairs in distinct], port


def namespace_of(hosted_cluster: Object) -> str:
    metadata = hosted_cluster["metadata"]
    return f"{metadata['namespace']}-{metadata['name']}".replace(".", "-")


def in_plane(objects: Sequence[Object]) -> list[Object]:
    """A manifest in a plane's own namespace would fail every sync once that plane is deleted."""
    return list(map(unrendered, objects))


def is_hypershifts(item: Object) -> bool:
    """Whether this monitor or rule of a plane's namespace came with the plane. Older releases leave some unowned."""
    if is_network_operators(item):
        return True
    owners = dig(item, "metadata", "ownerReferences", default=[])
    if owners:
        return any(owner["apiVersion"].startswith(f"{HYPERSHIFT}/") for owner in owners)
    name = item["metadata"]["name"]
    if item["kind"] == "PrometheusRule":
        return bool(name == _RULES)
    return bool(name == _UNOWNED_MONITOR or components.for_monitor(name).key)


def is_network_operators(item: Object) -> bool:
    """A hosted cluster's network operator puts monitors and rules for OVN and Multus beside the plane, unowned."""
    return annotations_of(item).get("network.operator.openshift.io/cluster-name") == "management"


def dns_label(readable: str, identity: str) -> str:
    """A valid name that starts like `readable`, and differs for each `identity`."""
    start = re.sub(r"[^a-z0-9-]", "-", readable.lower())[:52].strip("-")
    return f"{start}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"


def choose(clusters: Sequence[str], wanted: Sequence[str], variable: str, may_be_gone: Sequence[str] = ()) -> set[str]:
    """Those of `clusters` (namespace/name) that `wanted` names, in full or by a name that only one has."""
    chosen = set()
    for word in wanted:
        found = [cluster for cluster in clusters if word.lower() in (cluster, cluster.partition("/")[2])]
        if len(found) > 1:
            raise InputError(f"{variable} has {word}, which may be {' or '.join(found)}. Write its namespace too.")
        if not found and word not in may_be_gone:
            known = clusters if "/" in word else [cluster.partition("/")[2] for cluster in clusters]
            hint = inputs.suggestion(word, known) if clusters else "This cluster hosts none."
            raise InputError(f"{variable} has {word}, which is no HostedCluster. {hint}")
        chosen.update(found)
    return chosen


def endpoints_of(monitor: Object) -> list[Object]:
    return list(monitor["spec"].get("podMetricsEndpoints" if monitor["kind"] == "PodMonitor" else "endpoints") or ())


def _logs_in(endpoint: Object) -> bool:
    return bool(dig(endpoint, "bearerTokenSecret", "name")) or any(endpoint.get(key) for key in _CREDENTIALS)


def tls_files(tls: Object) -> dict[str, list[str]]:
    uses = {"ca": tls.get("ca"), "cert": tls.get("cert"), "key": {"secret": tls.get("keySecret")}}
    return {
        use: [kind, reference["name"], reference["key"]]
        for use, given in uses.items()
        for kind, key in (("Secret", "secret"), ("ConfigMap", "configMap"))
        if (reference := dig(given, key))
    }
