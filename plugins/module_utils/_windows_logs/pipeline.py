"""What fluentd collects on one node, and where it sends it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from .._core import inputs, options, pem
from .._core.errors import InputError
from .._core.options import Table
from .routing import ALL_PODS, NODE_LOGS, STORE_NAME, Output, Route, Routing

STATE_FORMAT = 1
STATUS_FORMAT = 1
SERVICE_NAME = "elasticsearch.openshift-logging.svc"
SERVICE_NAMES = (SERVICE_NAME, f"{SERVICE_NAME}.cluster.local", "elasticsearch.openshift-logging")
WRITE_ALIASES = ("infra-write", "app-write")
PRODUCTS = ("auto", "elasticsearch5", "elasticsearch6", "elasticsearch7", "elasticsearch8", "opensearch")
DOCKER_HOST, DOCKER_PORT = "127.0.0.1", 24224
# By Ruby's names.
ENCODINGS = (
    *("UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "IBM437", "CP850", "IBM866"),
    *(f"Windows-{page}" for page in (874, *range(1250, 1258))),
    *("Windows-31J", "Shift_JIS", "GBK", "Big5", "CP949"),
)
_MAX_EXTRA_FILES = 1000  # each has a thread and a file of positions on the node
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Store:
    host: str
    port: int = 9200
    scheme: str = "https"
    layout: str = "aliases"  # or "daily"
    product: str = "auto"  # decides `_type`; on "auto", fluentd asks the store
    server_name: str | None = None
    ca_cert: str | None = field(default=None, repr=False)
    client_cert: str | None = field(default=None, repr=False)
    client_key: str | None = field(default=None, repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    @property
    def certificate_names(self) -> tuple[str, ...]:
        """The store's certificate must carry one of these. OpenShift's names its Service and no outside address."""
        if self.server_name:
            return (self.server_name,)
        return (self.host, SERVICE_NAME) if self.ca_cert and inputs.is_ip_address(self.host) else (self.host,)

    @property
    def write_aliases(self) -> tuple[str, ...]:
        """What must exist in the store before records can arrive."""
        return WRITE_ALIASES if self.layout == "aliases" else ()

    @property
    def routing(self) -> Routing:
        given = {"ca": self.ca_cert, "cert": self.client_cert, "key": self.client_key}
        given.update(username=self.username, password=self.password)
        output = Output(
            STORE_NAME,
            "elasticsearch",
            self.url,
            {"layout": self.layout, "product": self.product},
            {"names": self.certificate_names},
            {kind: text for kind, text in given.items() if text},
            is_store=True,
        )
        return Routing([Route("everything", [NODE_LOGS, ALL_PODS], [], [STORE_NAME], self.layout)], [output])


@dataclass(frozen=True)
class KubernetesApi:
    url: str
    token: str = field(repr=False)
    ca_cert: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class ExtraFile:
    path: str  # `*` is the only wildcard
    encoding: str = "UTF-8"


@dataclass(frozen=True)
class Pipeline:
    """Paths are the node's, with forward slashes."""

    store: Store | None
    hostname: str
    config_dir: str
    state_dir: str = "C:/Program Files/blindspot/windows_logging/state"
    log_root: str = "C:/var/log"
    old_log_root: str | None = "C:/k"  # where nodes logged before the Windows Machine Config Operator
    node_ip: str | None = None
    cluster_id: str | None = None
    runtime: str = "containerd"  # or "docker"
    event_channels: tuple[str, ...] = ("Application", "System")
    extra_files: tuple[ExtraFile, ...] = ()
    api: KubernetesApi | None = None
    buffer_limit_mib: int = 512
    metrics_port: int | None = None
    forwarded: Routing = field(default_factory=Routing)

    @property
    def routing(self) -> Routing:
        own = self.store.routing if self.store else Routing()
        return Routing([*own.routes, *self.forwarded.routes], [*own.outputs, *self.forwarded.outputs])

    @property
    def status_file(self) -> str:
        return f"{self.state_dir}/status.json"

    @property
    def rejected_file(self) -> str:
        return f"{self.state_dir}/rejected.jsonl"


def line(name: str, value: Any) -> str:
    word = inputs.text(name, value)
    if _CONTROL_CHARACTER.search(word):
        raise InputError(f"{name} holds a control character. In YAML, put text with backslashes in single quotes.")
    return word


def file_pattern(name: str, value: Any) -> str:
    path = line(name, value)
    if _WINDOWS_PATH.match(path):
        path = path.replace("\\", "/")
    elif not path.startswith("/"):
        raise InputError(f"{name} is {path!r:.100}. Write an absolute path, such as C:\\logs\\app.log.")
    if "|" in path or "?" in path:
        raise InputError(f"{name} is {path!r:.100}. Leave out | and ?, which Windows allows in no path.")
    return path.rstrip("/") or "/"


def directory(name: str, value: Any) -> str:
    path = file_pattern(name, value)
    if "*" in path:
        raise InputError(f"{name} is {path!r:.100}. Name one folder, without *.")
    return path


def encoding(name: str, value: Any) -> str:
    def bare(word: str) -> str:
        return re.sub(r"^(windows|cp|ibm)|[-_ ]", "", word.lower())

    known = {bare(choice): choice for choice in ENCODINGS}
    known.update({"utf16": "UTF-16LE", "unicode": "UTF-16LE", "ascii": "UTF-8", "932": "Windows-31J", "936": "GBK"})
    word = line(name, value)
    if bare(word) not in known:
        raise InputError(f"{name} is {word!r:.100}. Choose from: {', '.join(ENCODINGS)}.")
    return known[bare(word)]


def extra_file(name: str, value: Any) -> ExtraFile:
    """A path, or a mapping with `path` and `encoding`."""
    given = value if isinstance(value, Mapping) else {"path": value}
    values = inputs.read_all(f"{name}.", given, {"path": file_pattern, "encoding": encoding})
    if "path" not in values:
        raise InputError(f"An entry of {name} has no path. Add one.")
    return ExtraFile(**values)


def extra_files(name: str, value: Any) -> tuple[ExtraFile, ...]:
    # A path may hold a comma, so one text is one path.
    files = inputs.list_of(extra_file)(name, [value] if isinstance(value, (str, Mapping)) else value)
    if len(files) > _MAX_EXTRA_FILES:
        raise InputError(f"{name} has more than {_MAX_EXTRA_FILES} entries. Name many files at once with *.")
    for path, count in Counter(file.path for file in files).items():
        if count > 1:
            raise InputError(f"{name} gives {path:.100} two encodings. Keep one.")
    return tuple(files)


def event_channels(name: str, value: Any) -> tuple[str, ...]:
    return tuple({channel.lower(): channel for channel in inputs.list_of(line)(name, value)}.values())


def username(name: str, value: Any) -> str:
    word = line(name, value)
    if ":" in word:
        raise InputError(f"{name} holds a colon, which HTTP's basic authentication cannot send. Use another user.")
    return word


def token(name: str, value: Any) -> str:
    word = inputs.text(name, value)
    if not re.fullmatch(r"[!-~]+", word):
        raise InputError(f"{name} holds a space or a character that no token has. Give the token alone.")
    return word


def api_url(name: str, value: Any) -> str:
    problem = InputError(f"{name} must look like https://api.example.com:6443, without a user or a path.")
    try:
        parts = urlsplit(line(name, value))
        port = parts.port or 443
    except ValueError:
        raise problem from None
    if parts.scheme != "https" or not parts.hostname or "@" in parts.netloc or parts.path.strip("/"):
        raise problem
    host = inputs.host(name, parts.hostname)
    return f"https://{f'[{host}]' if ':' in host else host}:{port}"


def _extra_files_as_data(name: str, value: Any) -> list[dict[str, str]]:
    return [{"path": file.path, "encoding": file.encoding} for file in extra_files(name, value)]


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
        "The Windows event channels to follow. For fluentd on Linux, there must be none.",
        lambda name, value: list(event_channels(name, value)),
        default=list(Pipeline.event_channels),
    ),
    options.listing(
        "extra_files",
        "More files to follow, with one record on each line. An entry is an absolute path, in which `*` is the only "
        "wildcard, or a mapping with `path` and `encoding`, such as `UTF-16LE` or `Windows-1252`. "
        "Without one, it is UTF-8.",
        _extra_files_as_data,
        elements="raw",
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
    options.text("hostname", "The Node's name.", inputs.host, required=True),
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
# By the time that a pipeline is read, a file's name has been replaced with its text.
STORE_READERS = {
    **STORE.readers,
    "es_ca_cert": pem.certificates,
    "es_client_cert": pem.certificates,
    "es_client_key": pem.text,
}
READERS = {**OPTIONS.readers, **STORE_READERS, "event_channels": event_channels, "extra_files": extra_files}


def read_store(prefix: str, given: Mapping[str, Any]) -> Store:
    """`given` has the keys of STORE_READERS. Errors put `prefix` before them."""
    return _store(prefix, inputs.read_all(prefix, given, STORE_READERS))


def read_pipeline(prefix: str, given: Mapping[str, Any], forwarded: Routing | None = None) -> Pipeline:
    """`given` has the keys of READERS. Errors put `prefix` before them."""
    values = inputs.read_all(prefix, given, READERS)
    inputs.require(prefix, values, ("hostname", "config_dir"))
    if not forwarded:
        inputs.require(prefix, values, ("es_host",), f" without {prefix}forwarder")
    store, forwarded = _store(prefix, values) if "es_host" in values else None, forwarded or Routing()
    if store and STORE_NAME in [output.name for output in forwarded.outputs]:
        raise InputError(f"The store of {prefix}es_host is called {STORE_NAME}, like an output. Leave out one of them.")
    api = _section(values, "api_")
    if api:
        inputs.require(prefix, values, ("api_url", "api_token"), " for looking up pods")
    own = {key: value for key, value in values.items() if not key.startswith(("es_", "api_"))}
    if not _WINDOWS_PATH.match(own.get("log_root", Pipeline.log_root)):
        own.setdefault("old_log_root", None)
    return Pipeline(store=store, api=KubernetesApi(**api) if api else None, forwarded=forwarded, **own)


def _store(prefix: str, values: Mapping[str, Any]) -> Store:
    inputs.require(prefix, values, ("es_host",))
    for pair in (("es_client_cert", "es_client_key"), ("es_username", "es_password")):
        for key in pair:
            if key in values:
                inputs.require(prefix, values, pair, f" with {prefix}{key}")
    store = Store(**_section(values, "es_"))
    if store.scheme == "http" and (store.ca_cert or store.client_cert or store.server_name):
        raise InputError(f"{prefix}es_scheme is http, which uses no certificates. Write https, or leave them out.")
    return store


def _section(values: Mapping[str, Any], start: str) -> dict[str, Any]:
    return {key.removeprefix(start): value for key, value in values.items() if key.startswith(start)}
