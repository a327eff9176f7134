"""What one endpoint of one of HyperShift's monitors scrapes, in terms of pods. Programs use this too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._core.objects import Object, dig, labels_of
from .._core.stored import Keys

# Stands for the plane's namespace in a server name, so that all planes of one version have equal sources.
OWN_NAMESPACE = "{namespace}"
# Only a control plane has Secrets of these names. Of others, such as the network operator's, the management cluster
# has namesakes of its own.
HYPERSHIFT_SECRETS = ("etcd-metrics-client-tls", "metrics-client")


class Pod(NamedTuple):
    """The little that matters of a running pod."""

    name: str
    ip: str
    labels: Mapping[str, str]
    ports: Mapping[str, int]

    @classmethod
    def of(cls, item: Object) -> Pod | None:
        """None where it has no address or is ending. An unready pod counts: its metrics say why."""
        ip = dig(item, "status", "podIP")
        ended = dig(item, "metadata", "deletionTimestamp") or dig(item, "status", "phase") in ("Succeeded", "Failed")
        if ended or not ip:
            return None
        containers = [*item["spec"]["containers"], *dig(item, "spec", "initContainers", default=[])]
        declared = [port for container in containers for port in container.get("ports") or ()]
        ports = {port["name"]: port["containerPort"] for port in declared if "name" in port}
        return cls(item["metadata"]["name"], ip, labels_of(item), ports)


class Target(NamedTuple):
    source: str
    pod: str
    ip: str
    port: int


_STORED = Keys(
    name="name",
    monitor="monitor",
    selectors="selectors",
    port="port",
    scrape="scrape",
    server_name="server_name",
    insecure="insecure",
    tls="tls",
    inherited="inherited",
)


class TlsFile(NamedTuple):
    """One key of a Secret or ConfigMap in the plane's namespace."""

    kind: str
    name: str
    key: str

    @property
    def is_watched(self) -> bool:
        """Whether our programs may read its name in every namespace. The others are granted by plane, and polled."""
        return self.kind != "Secret" or self.name in HYPERSHIFT_SECRETS


def polled_secrets(files: Iterable[TlsFile]) -> list[str]:
    return sorted({file.name for file in files if not file.is_watched})


@dataclass(frozen=True)
class Source:
    """It is recorded, and handed to programs."""

    name: str  # a DNS label, unique in its plane
    monitor: str
    selectors: Sequence[Object]  # label selectors, of which a pod must match one
    port: str | int  # of the container
    scrape: Object = field(default_factory=dict)  # scheme, path, interval and the like, as in a monitor
    server_name: str = ""
    insecure: bool = False
    tls: Mapping[str, Sequence[str]] = field(default_factory=dict)  # "ca", "cert" and "key", each a TlsFile
    inherited: Sequence[Object] = ()  # the monitor's own filter, only where we do not know the component

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Source:
        return cls(**_STORED.load(data))

    def to_data(self) -> dict[str, Any]:
        return _STORED.dump(self)

    @property
    def tls_files(self) -> dict[str, TlsFile]:
        return {use: TlsFile(*file) for use, file in self.tls.items()}

    def server_name_in(self, namespace: str) -> str:
        return self.server_name.replace(OWN_NAMESPACE, namespace)

    def targets(self, pods: Iterable[Pod]) -> Iterator[Target]:
        """One for each pod, however many selectors match it."""
        for pod in pods:
            port = self.port if isinstance(self.port, int) else pod.ports.get(self.port)
            if port and any(selects(selector, pod.labels) for selector in self.selectors):
                yield Target(self.name, pod.name, pod.ip, port)


def selects(selector: Mapping[str, Any], labels: Mapping[str, str]) -> bool:
    """A Kubernetes label selector."""

    def holds(term: Mapping[str, Any]) -> bool:
        if term["operator"] in ("In", "NotIn"):
            return (labels.get(term["key"]) in term["values"]) == bool(term["operator"] == "In")
        return (term["key"] in labels) == bool(term["operator"] == "Exists")

    equal = all(labels.get(key) == value for key, value in (selector.get("matchLabels") or {}).items())
    return equal and all(map(holds, selector.get("matchExpressions") or ()))
