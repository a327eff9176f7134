"""The types of output. Each has a reader here, and a destination in fluentd/delivery/blindspot_to_KIND.rb."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Callable
from urllib.parse import urlsplit

from ..._core import inputs
from ..._core.errors import InputError
from ..routing import Output
from . import fields, loki
from .connection import Connection
from .parts import Part

_METHOD = inputs.choice("POST", "PUT", "PATCH", "GET", "HEAD", "DELETE", "OPTIONS", "TRACE")


def _templates(own: Part, **names: str) -> dict[str, list[Any]]:
    """`names` maps the destination's name for each to the forwarder's."""
    return {name: found for name, key in names.items() if (found := own.get(key, fields.template))}


def _elasticsearch(connection: Connection) -> Output:
    own = connection.own
    version = own.get("version", inputs.integer(5, 99))
    connection.headers()
    templates = {"index": own.need("index", fields.template)}
    return connection.from_url(
        "elasticsearch", templates=templates, product=f"elasticsearch{version}" if version else "auto"
    )


def _otlp(connection: Connection) -> Output:
    return connection.from_url("otlp")


def _http(connection: Connection) -> Output:
    own = connection.own
    form = own.get("format", inputs.choice("json", "ndjson")) or "json"
    if timeout := own.get("timeout", inputs.integer(0, 3600)):
        connection.options["timeout"] = timeout
    content_type = connection.headers() or ("application/json" if form == "json" else "application/x-ndjson")
    return connection.from_url(
        "http", format=form, method=own.get("method", _METHOD) or "POST", content_type=content_type
    )


def _splunk(connection: Connection) -> Output:
    own = connection.own
    own.part("authentication").need("token", inputs.mapping)
    connection.options["token_type"] = "Splunk"
    payload = own.get("payloadKey", fields.path)
    return connection.from_url(
        "splunk",
        templates=_templates(own, index="index", source="source", sourcetype="sourceType"),
        payload=payload and fields.stored(payload),
        indexed=[fields.stored(path) for path in own.all("indexedFields", fields.path)],
    )


def _syslog(connection: Connection) -> Output:
    own = connection.own
    payload = own.get("payloadKey", lambda where, value: fields.path(where, inputs.text(where, value).strip("{}")))
    output = connection.from_url(
        "syslog",
        ("tls", "tcp", "udp"),
        rfc=own.get("rfc", inputs.choice("RFC5424", "RFC3164")) or "RFC5424",
        templates=_templates(own, **{key: key for key in ("facility", "severity", "appName", "procId", "msgId")}),
        payload=payload and fields.stored(payload),
        enriches=own.get("enrichment", inputs.choice("None", "KubernetesMinimal")) == "KubernetesMinimal",
    )
    if not urlsplit(output.url).port:
        raise InputError(f"{own.where}.url has no port. Write it as in tcp://HOST:514.")
    return replace(output, threads=1)  # its readers go by the order of arrival


READERS: dict[str, Callable[[Connection], Output]] = {
    "lokiStack": loki.loki_stack,
    "loki": loki.loki,
    "elasticsearch": _elasticsearch,
    "otlp": _otlp,
    "http": _http,
    "splunk": _splunk,
    "syslog": _syslog,
}
