"""Finds the cluster's forwarders, the logging operator's Elasticsearch, and what else a node needs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._core import inputs, versions
from .._core.errors import InputError
from .._core.objects import CLUSTER_VERSION, DEPLOYMENT, NODE, SECRET, SERVICE, Kind, Object, Ref, dig
from .._kube.reader import Reader
from .._kube.stacks import BY_NAME
from .._windows.nodes import Node
from . import pipeline
from .objects import EVENT_ROUTER_LABELS, event_router_in

NAMESPACE = "openshift-logging"
SERVICE_REF = Ref(SERVICE, NAMESPACE, "elasticsearch")
_KEYS = (
    {"es_ca_cert": "ca-bundle.crt", "es_client_cert": "tls.crt", "es_client_key": "tls.key"},
    {"es_ca_cert": "infra-ca", "es_client_cert": "infra-cert", "es_client_key": "infra-key"},  # Logging 4.2
    {"es_ca_cert": "app-ca", "es_client_cert": "app-cert", "es_client_key": "app-key"},
)
_ROUTE = Kind("route.openshift.io", "Route")
_OPERATOR = Kind("operators.coreos.com", "ClusterServiceVersion")
_FIRST_WITH_ALIASES = "4.5"
_INFRASTRUCTURE = Ref(Kind("config.openshift.io", "Infrastructure"), "", "cluster")
_FORWARDER = Kind("observability.openshift.io", "ClusterLogForwarder")
NO_STORE = (
    "the cluster has no ClusterLogForwarder to follow and no Elasticsearch; write a forwarder's spec into "
    "windows_logging_forwarder, or set windows_logging_es_host with a client certificate or a password"
)


def forwarders(reader: Reader) -> list[Object]:
    """Those of Logging 6."""
    found = []
    for item in reader.items(_FORWARDER):
        ref, conditions = Ref.of(item), dig(item, "status", "conditions", default=[])
        ready: Object = next((one for one in conditions if one["type"] == "Ready"), {})
        reason = ready.get("message") or ready.get("reason") or "its operator has not looked at it"
        place = f"{ref.namespace}/{ref.name}"
        found.append({"place": place, "spec": item["spec"], "ready": ready.get("status") == "True", "reason": reason})
    return found


def ready_forwarder(found: list[Object], place: str) -> Object:
    known = {one["place"]: one for one in found}
    if place not in known:
        hint = inputs.suggestion(place, known) if known else "Write its spec inline instead."
        raise InputError(f"The cluster has no ClusterLogForwarder {place}. {hint}")
    if not known[place]["ready"]:
        raise InputError(f"ClusterLogForwarder {place} is not ready: {known[place]['reason']}. Mend it, and run again.")
    return known[place]


def api_url(reader: Reader) -> str:
    return str(
        dig(reader.get(_INFRASTRUCTURE), "status", "apiServerInternalURI", default=reader.cluster.transport.server)
    )


def foreign_routers(reader: Reader) -> list[Ref]:
    """A second event router would store each event twice."""
    selector = ",".join(f"{key}={value}" for key, value in EVENT_ROUTER_LABELS.items())
    return [
        ref for ref in map(Ref.of, reader.items(DEPLOYMENT, "", selector)) if ref not in map(event_router_in, BY_NAME)
    ]


def offer(reader: Reader) -> dict[str, Any]:
    """Empty where the cluster has no Elasticsearch."""
    service = reader.get(SERVICE_REF)
    if service is None:
        return {}
    port = next((port for port in service["spec"]["ports"] if port["port"] == 9200), service["spec"]["ports"][0])
    cluster_address = (service["spec"]["clusterIP"], port["port"])
    addresses = [*_outside_addresses(reader, service, port), cluster_address]
    host, number = addresses[0]
    secret, keys = next(_collector_secrets(reader), ("", {}))
    has_aliases = secret == "collector" or (keys in ({}, _KEYS[0]) and _logging_has_aliases(reader))
    return {
        "host": host,
        "port": number,
        "addresses": [*addresses, *((name, port["port"]) for name in pipeline.SERVICE_NAMES)],
        "cluster_only": (host, number) == cluster_address,
        "layout": "aliases" if has_aliases else "daily",
        "secret": secret,
        "keys": keys,
    }


def _outside_addresses(reader: Reader, service: Object, port: Object) -> Iterator[tuple[str, int]]:
    """Best first. A Windows host may not reach a ClusterIP, and the client certificate needs TLS passed through."""
    for ingress in dig(service, "status", "loadBalancer", "ingress", default=[]):
        yield ingress.get("ip") or ingress["hostname"], port["port"]
    for address in service["spec"].get("externalIPs", []):
        yield address, port["port"]
    for route in reader.items(_ROUTE, NAMESPACE):
        if (
            dig(route, "spec", "to", "name") == SERVICE_REF.name
            and dig(route, "spec", "tls", "termination") == "passthrough"
        ):
            yield route["spec"]["host"], 443
    for node in map(Node.of, reader.items(NODE)) if "nodePort" in port else []:
        if node.ip and not node.windows:
            yield node.ip, port["nodePort"]


def _collector_secrets(reader: Reader) -> Iterator[tuple[str, dict[str, str]]]:
    for name in ("collector", "fluentd"):  # renamed in Logging 5.3
        data = dig(reader.get(Ref(SECRET, NAMESPACE, name)), "data", default={})
        yield from ((name, keys) for keys in _KEYS if set(keys.values()) <= set(data))


def _logging_has_aliases(reader: Reader) -> bool:
    """Logging 4.3 to 5.2 have the same Secret. Until 5.0 its version followed the cluster's."""
    operators = [item for item in reader.items(_OPERATOR, NAMESPACE) if "logging" in item["metadata"]["name"]]
    version = dig(operators[0], "spec", "version") if operators else None
    version = version or dig(reader.get(CLUSTER_VERSION), "status", "desired", "version", default=_FIRST_WITH_ALIASES)
    return versions.key(version)[:2] >= versions.key(_FIRST_WITH_ALIASES)[:2]
