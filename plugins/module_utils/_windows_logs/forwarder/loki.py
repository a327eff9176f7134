"""The outputs `loki` and `lokiStack`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..._core import inputs, pem
from ..._core.errors import ClusterError
from ..._core.objects import CONFIG_MAP, SECRET, SERVICE, Kind, Object, Ref, dig
from ..._kube import address
from ..._kube.address import Address
from ..routing import Output
from . import fields
from .connection import Connection
from .parts import Part, UnsupportedError
from .references import value_in

LOKI_STACK = Kind("loki.grafana.com", "LokiStack")
TENANTS = ("application", "infrastructure")
_ROUTE = Kind("route.openshift.io", "Route")
_INGRESS_CA = Ref(CONFIG_MAP, "openshift-config-managed", "default-ingress-cert")
_LINE_BYTES, _MAX_AGE_HOURS, _MAX_LABELS = 256_000, 168, 30
_REQUEST_BYTES = 2**20  # a tenant's burst is at least 6 MiB, and Linux nodes share it
# The default labels, each with its twin in OpenTelemetry's spelling.
_TWINS = {
    "log_type": "openshift.log_type",
    **{f"kubernetes.{name}": f"k8s.{name}" for name in ("namespace_name", "pod_name", "container_name")},
}
_NODE_LABELS = {"kubernetes_host": ["hostname"], "k8s_node_name": ["hostname"]}


def loki(connection: Connection) -> Output:
    own = connection.own
    labels = _labels(own, own.all("labelKeys", inputs.text) or list(_TWINS))
    tenant = own.get("tenantKey", fields.template)
    return connection.from_url(
        "loki",
        labels=dict.fromkeys(TENANTS, labels),
        templates={"tenant": tenant} if tenant else {},
        line_bytes=_LINE_BYTES,
        request_bytes=_REQUEST_BYTES,
    )


def loki_stack(connection: Connection) -> Output:
    own, references = connection.own, connection.references
    target = own.part("target")
    ref = Ref(LOKI_STACK, target.need("namespace", inputs.text), target.need("name", inputs.text))
    is_otel = own.get("dataModel", inputs.choice("Viaq", "Otel")) == "Otel"
    stack = references.get(ref)
    if stack is None:
        raise ClusterError(f"{target.where} names {ref}, which does not exist. Create it, or correct the name.")
    _check(ref, stack, is_otel, connection.warnings)
    connection.part.ignore("tls")  # that is for the Service, which Linux nodes use
    if references.namespace or not own.part("authentication").values:
        own.ignore("authentication")  # the collector's token may do more than write
        connection.as_writer()
    else:
        connection.login()
    keys = own.part("labelKeys")
    labels = {tenant: _labels(keys, _keys_of(keys, tenant)) for tenant in (*TENANTS, "audit")}
    if labels["audit"] == labels["infrastructure"]:  # so the output keeps the buffer of an earlier release
        del labels["audit"]
    return connection.output(
        "otlp" if is_otel else "loki",
        _gateway(ref, stack, connection),
        gateway=True,
        labels=None if is_otel else labels,
        line_bytes=min(_limit(stack, tenant, "maxLineSize") or _LINE_BYTES for tenant in (*TENANTS, "audit")),
        max_age_hours=_MAX_AGE_HOURS,
        request_bytes=_REQUEST_BYTES,
    )


def _check(ref: Ref, stack: Object, is_otel: bool, warnings: list[str]) -> None:
    if (mode := dig(stack, "spec", "tenants", "mode")) != "openshift-logging":
        raise UnsupportedError(f"the tenants' mode of {ref} is {mode}, not openshift-logging")
    if is_otel and "v13" not in [schema["version"] for schema in dig(stack, "spec", "storage", "schemas", default=[])]:
        raise ClusterError(f"{ref} would refuse the data model Otel. Add the storage schema v13 to it.")
    states = {one["type"]: one for one in dig(stack, "status", "conditions", default=[]) if one["status"] == "True"}
    if "Ready" not in states:
        reasons = "; ".join(one.get("message", name) for name, one in states.items()) or "it reports no state"
        warnings.append(f"{ref} is not ready: {reasons.rstrip('.')}.")


def _limit(stack: Object, tenant: str, name: str) -> int | None:
    limits = dig(stack, "spec", "limits")
    found: int | None = dig(limits, "tenants", tenant, "ingestion", name) or dig(limits, "global", "ingestion", name)
    return found


def _gateway(ref: Ref, stack: Object, connection: Connection) -> Address:
    """By its Route, if there is one. This also sets the CA that its certificate then has."""
    get, options = connection.references.get, connection.options
    own_tls = dig(stack, "spec", "tenants", "gateway", "tls")
    if route := get(ref._replace(kind=_ROUTE)):
        host, ca = route["spec"]["host"], (_INGRESS_CA, "ca-bundle.crt")
        options["public_cas"] = True  # the certificate of a router is often bought
    else:
        name = f"{ref.name}-gateway-http"
        if not (ip := dig(get(Ref(SERVICE, ref.namespace, name)), "spec", "clusterIP")):
            raise ClusterError(f"{ref} has neither a Route nor a Service. Run again once its operator has made them.")
        host = f"[{ip}]:8080" if ":" in ip else f"{ip}:8080"
        ca = (Ref(CONFIG_MAP, ref.namespace, "openshift-service-ca.crt"), "service-ca.crt")
        options["names"] = [f"{name}.{ref.namespace}.svc"]
        connection.warnings.append(f"{ref} has no Route, and a Windows host may not reach its Service.")
    if named := dig(own_tls, "ca"):
        kind = CONFIG_MAP if "configMapName" in named else SECRET
        ca = (Ref(kind, ref.namespace, named.get("configMapName") or named["secretName"]), named["key"])
    if text := value_in(get, *ca):
        connection.credentials["ca"] = pem.certificates(str(ca[0]), text)
    return address.read(f"the address of {ref}", f"https://{host}")


def _keys_of(keys: Part, tenant: str) -> list[str]:
    own, shared = keys.part(tenant), keys.all("global", inputs.text) or list(_TWINS)
    listed = own.all("labelKeys", inputs.text)
    return (listed or list(_TWINS)) if own.get("ignoreGlobal", inputs.boolean) else [*shared, *listed]


def _labels(part: Part, keys: Sequence[str]) -> dict[str, list[str]]:
    """The path of each label's field in the stored record."""
    originals = {twin: key for key, twin in _TWINS.items()}
    labels = {}
    for key in (one.removeprefix(".") for one in keys):
        source = originals.get(key, key)
        is_label = re.match(r"kubernetes\.(namespace_)?labels\.|kubernetes\.annotations\.|openshift\.labels\.", source)
        for name in filter(None, (key, _TWINS.get(key))):
            labels[re.sub(r"[./\\-]", "_", name)] = fields.stored(source.split(".", 2 if is_label else -1))
    labels.update(_NODE_LABELS)
    if wrong := [name for name in labels if not re.fullmatch(r"[A-Za-z_]\w{0,1023}", name, re.A)]:
        raise UnsupportedError(f"Loki takes no label called {wrong[0][:100]}, from {part.where}")
    if len(labels) > _MAX_LABELS:
        raise UnsupportedError(f"{part.where} makes {len(labels)} labels, and Loki takes {_MAX_LABELS}")
    return labels
