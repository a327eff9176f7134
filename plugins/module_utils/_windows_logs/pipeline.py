"""What fluentd collects on one node, and where it sends it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core import inputs
from .._core.objects import Object
from .accounts import Accounts
from .routing import ALL_PODS, AUDIT_LOGS, NODE_LOGS, STORE_NAME, Output, Route, Routing

STATE_FORMAT = 1
STATUS_FORMAT = 1
SERVICE_NAME = "elasticsearch.openshift-logging.svc"
SERVICE_NAMES = (SERVICE_NAME, f"{SERVICE_NAME}.cluster.local", "elasticsearch.openshift-logging")
WRITE_ALIASES = ("infra-write", "app-write")
TOKEN_FILE = "token"  # in the state folder
DOCKER_HOST, DOCKER_PORT = "127.0.0.1", 24224


def reads_audit(given: Mapping[str, Any]) -> bool:
    return "security" in map(str.lower, given.get("event_channels", ()))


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
    takes_audit: bool = False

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
        return (*WRITE_ALIASES, *["audit-write"] * self.takes_audit) if self.layout == "aliases" else ()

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
        sources: list[dict[str, Any]] = [NODE_LOGS, ALL_PODS, *([AUDIT_LOGS] if self.takes_audit else [])]
        return Routing([Route("everything", sources, [], [STORE_NAME], self.layout)], [output])


@dataclass(frozen=True)
class KubernetesApi:
    url: str
    token: str | None = field(default=None, repr=False)  # a fixed one, in place of `accounts`
    ca_cert: str | None = field(default=None, repr=False)
    accounts: Accounts | None = None  # whose tokens the node renews
    describes_pods: bool = True


@dataclass(frozen=True)
class ExtraFile:
    path: str  # `*` is the only wildcard
    encoding: str = "UTF-8"
    format: str = "line"
    name: str = ""  # in place of the file's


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
    masks: Sequence[Any] = ()
    record_transformer: Sequence[Object] = ()
    api: KubernetesApi | None = None
    buffer_limit_mib: int = 512
    metrics_port: int | None = None
    protects_metrics: bool = False  # with the files that `win_fluentd` adds
    forwarded: Routing = field(default_factory=Routing)

    @property
    def routing(self) -> Routing:
        own = self.store.routing if self.store else Routing()
        return Routing([*own.routes, *self.forwarded.routes], [*own.outputs, *self.forwarded.outputs])

    @property
    def credential_files(self) -> set[str]:
        """Those of its outputs, whether or not the controller knows their content."""
        return {output.file(kind) for output in self.routing.outputs for kind in output.credentials}

    @property
    def status_file(self) -> str:
        return f"{self.state_dir}/status.json"

    @property
    def rejected_file(self) -> str:
        return f"{self.state_dir}/rejected.jsonl"
