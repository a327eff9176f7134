"""The options that describe a pipeline, and the pipeline that their values make."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._core import inputs, options, pem
from .._core.errors import InputError
from .._core.options import Table
from . import masks, transformer
from .pipeline import SERVICE_NAME, ExtraFile, KubernetesApi, Pipeline, Store, reads_audit
from .readers import WINDOWS_PATH, api_url, directory, event_channels, extra_files_as_data, line, token, username
from .routing import AUDIT_LOGS, STORE_NAME, Routing

PRODUCTS = ("auto", "elasticsearch5", "elasticsearch6", "elasticsearch7", "elasticsearch8", "opensearch")
_PEM = "as PEM text or a file on the controller"
STORE = Table(
    "",
    options.text("es_host", "The name or address of Elasticsearch or OpenSearch, as the node reaches it.", inputs.host),
    options.number("es_port", "The store's port.", 1, 65535, Store.port),
    options.choice("es_scheme", "Whether the store speaks TLS.", "https", "http", default=Store.scheme),
    options.choice(
        "es_layout",
        "`aliases` writes to `infra-write` and `app-write`, which must exist. `daily` writes to the daily indices of "
        "OpenShift Logging 4.2 to 4.4.",
        *("aliases", "daily"),
        default=Store.layout,
    ),
    options.choice(
        "es_product",
        "Decides the `_type` that is sent. With `auto`, fluentd asks the store.",
        *PRODUCTS,
        default=Store.product,
    ),
    options.text(
        "es_server_name",
        "The name that the store's certificate must carry. Without it, the store's host; if that is an address and a "
        f"CA is set, `{SERVICE_NAME}` passes too.",
        inputs.host,
    ),
    options.text(
        "es_ca_cert",
        f"The CAs to trust for the store, {_PEM}. Without any, the public ones that Ruby ships with: Windows' "
        "certificate store is not read.",
        secret=True,
    ),
    options.text("es_client_cert", f"The client certificate, and any chain after it, {_PEM}.", secret=True),
    options.text("es_client_key", f"That certificate's key, without a passphrase, {_PEM}.", secret=True),
    options.text("es_username", "The user, for a store that takes a password.", username),
    options.text("es_password", "That user's password.", inputs.literal, secret=True),
)
SOURCES = Table(
    "",
    options.listing(
        "event_channels",
        "The Windows event channels to follow. `Security` counts as audit logs. For fluentd on Linux, there must be "
        "none.",
        lambda name, value: list(event_channels(name, value)),
        default=list(Pipeline.event_channels),
    ),
    options.listing(
        "extra_files",
        "More files to follow, with one record on each line. An entry is an absolute path, in which `*` is the only "
        "wildcard, or a mapping with `path` and any of these: `encoding`, which is UTF-8 by default; `format`, which "
        "is `line`, `w3c` or `json`; and `name`, the identifier that its records get.",
        extra_files_as_data,
        elements="raw",
        default=[],
    ),
    options.listing(
        "masks",
        "What to replace in every record before it reaches the node's disk. An entry is `cards`, `passwords`, or a "
        "mapping with `pattern` and `replacement`.",
        masks.read,
        elements="raw",
        default=[],
    ),
    options.listing(
        "record_transformer",
        "Fields to set or remove, through fluentd's plugin of that name. An entry has `record`, `remove_keys` and "
        f"`sources`, which are any of {', '.join(f'`{one}`' for one in transformer.SOURCES)}, and by default all.",
        transformer.read,
        elements="dict",
        default=[],
    ),
    options.number(
        "buffer_limit_mib",
        "The disk space for undelivered records, which the outputs share equally.",
        16,
        1024 * 1024,
        Pipeline.buffer_limit_mib,
    ),
)
OPTIONS = Table(
    "",
    options.text("hostname", "The Node's name. It is required without a `job`.", inputs.host),
    options.text(
        "config_dir",
        "Where the files will be when fluentd runs. Without it, `dest`; `win_fluentd` moves them itself.",
        directory,
    ),
    options.text(
        "state_dir",
        "The node's folder for buffers, positions, rejected records and `status.json`.",
        directory,
        default=Pipeline.state_dir,
    ),
    options.text("log_root", "The folder with the node's and the pods' logs.", directory, default=Pipeline.log_root),
    options.text(
        "old_log_root",
        "Where nodes logged before the Windows Machine Config Operator. "
        "Without it, `C:/k` if `log_root` is a Windows path.",
        directory,
    ),
    options.text("node_ip", "The node's address, for `pipeline_metadata.collector`.", inputs.ip_address),
    options.text(
        "cluster_id",
        "The cluster's ID, for `openshift.cluster_id`. With `from_secrets`, any other cluster is refused.",
        line,
    ),
    options.choice(
        "runtime",
        "`containerd` follows the pods' files. `docker` listens on 127.0.0.1:24224 for Docker's log driver.",
        "containerd",
        "docker",
        default=Pipeline.runtime,
    ),
    *SOURCES,
    options.number("metrics_port", "A port on which fluentd serves its state to Prometheus.", 1, 65535),
    *STORE,
    options.text("api_url", "The Kubernetes API, from which pod records get labels and the namespace's UID.", api_url),
    options.text("api_ca_cert", "PEM text of the CAs to trust for the API.", pem.certificates),
    options.text("api_token", "A token that may `get` pods and namespaces.", token, secret=True),
)


def pipeline_of(values: Mapping[str, Any], store: Store | None, forwarded: Routing) -> Pipeline:
    """`values` have been read with OPTIONS."""
    if store and STORE_NAME in [output.name for output in forwarded.outputs]:
        raise InputError(f"The store of es_host is called {STORE_NAME}, like an output. Leave out one of them.")
    require_fit("", values, bool(store), forwarded)
    if api := _section(values, "api_"):
        inputs.require("", values, ("api_url", "api_token"), " for looking up pods")
    own = {
        key: value for key, value in values.items() if key in OPTIONS.options and not key.startswith(("es_", "api_"))
    }
    if not WINDOWS_PATH.match(own.get("log_root", Pipeline.log_root)):
        own.setdefault("old_log_root", None)
    own["event_channels"] = tuple(own.get("event_channels", Pipeline.event_channels))
    own["extra_files"] = tuple(ExtraFile(**entry) for entry in own.get("extra_files", ()))
    return Pipeline(store=store, api=KubernetesApi(**api) if api else None, forwarded=forwarded, **own)


def require_fit(prefix: str, values: Mapping[str, Any], has_store: bool, forwarded: Routing) -> None:
    """Refuse the settings of sources that these outputs cannot serve."""
    if reads_audit(values) and not has_store and not any(AUDIT_LOGS in route.inputs for route in forwarded.routes):
        raise InputError(
            f"{prefix}event_channels has Security, whose events are audit logs, but no followed output takes those. "
            f"Give the forwarder a pipeline with the input audit, and list its output in {prefix}outputs. Or take "
            "Security out."
        )
    removed = {field for entry in values.get("record_transformer", ()) for field in entry.get("remove_keys", ())}
    for output in forwarded.outputs:
        if needed := sorted(removed & output.routing_fields):
            raise InputError(
                f"{prefix}record_transformer removes {needed[0]}, from which the output {output.name} takes its "
                "tenant or index. Take it out of remove_keys."
            )


def store_of(prefix: str, values: Mapping[str, Any]) -> Store:
    """`values` have been read with STORE. Errors put `prefix` before their names."""
    inputs.require(prefix, values, ("es_host",))
    for pair in (("es_client_cert", "es_client_key"), ("es_username", "es_password")):
        for key in pair:
            if key in values:
                inputs.require(prefix, values, pair, f" with {prefix}{key}")
    store = Store(**_section(values, "es_"), takes_audit=reads_audit(values))
    if store.scheme == "http" and (store.ca_cert or store.client_cert or store.server_name):
        raise InputError(f"{prefix}es_scheme is http, which uses no certificates. Write https, or leave them out.")
    return store


def _section(values: Mapping[str, Any], start: str) -> dict[str, Any]:
    return {key.removeprefix(start): value for key, value in values.items() if key.startswith(start)}
