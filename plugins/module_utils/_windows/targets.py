"""Makes Prometheus scrape one program on Windows nodes, and tells whether it does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import SECRET, Object, Ref, unrendered
from .._kube import manifests
from .._kube.manifests import manifest
from .._kube.prometheus import limit_fix
from .._kube.reader import Reader
from .._kube.stacks import BY_NAME, OF_PLATFORM, Scrape, Stack
from . import roster

Nodes = Mapping[str, Mapping[str, Any]]  # the ip, port, tls and stack of each, by its Node's name
_PLAIN, _TLS, _EARLIER_TLS = _PORTS = "metrics", "https-metrics", "https-earlier"  # the last is for a move
_MIRRORED = 1000  # the addresses of one Endpoints object that Kubernetes copies into EndpointSlices


def _url(node: Mapping[str, Any]) -> str:
    host = f"[{node['ip']}]" if ":" in node["ip"] else node["ip"]
    return f"{'https' if node['tls'] else 'http'}://{host}:{node['port']}/metrics"


@dataclass(frozen=True)
class Targets:
    name: str  # of the Service, which Prometheus takes for the job
    purpose: str  # the end of its namespace's name
    port: int = 0  # the usual one. The Service is headless, so its own numbers are never dialled.
    stack: Stack = OF_PLATFORM

    def under(self, stack: str) -> Targets:
        return replace(self, stack=BY_NAME[stack])

    @property
    def in_other_stack(self) -> Targets:
        return self.under(next(name for name in BY_NAME if name != self.stack.name))

    @property
    def namespace(self) -> str:
        return self.stack.namespace(self.purpose)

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

    def _port_name(self, node: Mapping[str, Any]) -> str:
        return _PLAIN if not node["tls"] else _TLS if roster.stack_of(node) == self.stack.name else _EARLIER_TLS

    def _subsets(self, nodes: Sequence[tuple[str, Mapping[str, Any]]]) -> list[Object]:
        """Nodes may differ in port and scheme, so each combination gets its own subset."""
        groups: dict[tuple[int, int], list[Object]] = {}
        for name, node in nodes:
            address = {"ip": node["ip"], "targetRef": {"kind": "Node", "name": name}}
            groups.setdefault((_PORTS.index(self._port_name(node)), node["port"]), []).append(address)
        return [
            {"addresses": addresses, "ports": [{"name": _PORTS[number], "port": port, "protocol": "TCP"}]}
            for (number, port), addresses in sorted(groups.items())
        ]

    def objects(self, nodes: Nodes, also: Nodes, has_tls: bool, logs_in: bool) -> list[Object]:
        """The nodes in `also` are listed a second time."""
        name, namespace, labels = self.name, self.namespace, {"app.kubernetes.io/name": self.name}
        entries = sorted([*nodes.items(), *also.items()], key=lambda entry: entry[0])
        is_moving = any(self._port_name(node) == _EARLIER_TLS for _name, node in entries)
        names = _PORTS[: 3 if is_moving else 2 if has_tls else 1]
        ports = [{"name": port, "port": self.port + number, "protocol": "TCP"} for number, port in enumerate(names)]
        service = {"clusterIP": "None", "ports": ports}
        parts = [entries[start : start + _MIRRORED] for start in range(0, len(entries) or 1, _MIRRORED)]
        objects = self.stack.discovery(namespace)
        for number, part in enumerate(parts, 1):
            own = name if number == 1 else f"{name}-{number}"
            annotations = {manifests.SERVING_CERTIFICATE: self.certificate.name} if has_tls and number == 1 else {}
            subsets = manifests.without_empty({"subsets": self._subsets(part)})
            objects += [
                manifest("v1", "Service", own, namespace, labels=labels, annotations=annotations, spec=service),
                unrendered(manifest("v1", "Endpoints", own, namespace, labels=labels, **subsets)),  # Argo CD ignores it
            ]
        scrapes = [self._scrape(port, logs_in, len(parts) > 1) for port in names]
        return [*objects, self.stack.monitor(name, namespace, labels, scrapes)]

    def _scrape(self, port: str, logs_in: bool, is_split: bool) -> Scrape:
        relabelings = [manifests.target_name_as("instance")]
        if is_split:  # a node's series are the same whichever Service lists it
            relabelings += [
                {"action": "replace", "targetLabel": label, "replacement": self.name} for label in ("job", "service")
            ]
        if port == _PLAIN:
            return Scrape(port, relabelings=relabelings)
        issuer = self if port == _TLS else self.in_other_stack
        login = self.login.name if logs_in else ""
        return Scrape(port, f"{self.name}.{issuer.namespace}.svc", password_secret=login, relabelings=relabelings)

    def by_node(self, now: Reader) -> dict[str, list[Object]] | str:
        """Prometheus' targets, or why it cannot tell."""

        def ask() -> dict[str, list[Object]] | str:
            found: dict[str, list[Object]] = {}
            prometheus = self.stack.prometheus(now.cluster)
            try:
                for number in range(len(_PORTS)):
                    for one in prometheus.targets(f"serviceMonitor/{self.namespace}/{self.name}/{number}"):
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
        logs = self.stack.prometheus(now.cluster).logs
        yield health.check("discovery", problem if urls != wanted else None, logs)
        for target in targets:
            yield health.check("scrape", failure(target), limit_fix(target) or fix, target["scrapeUrl"])


def failure(target: Object) -> str | None:
    return None if target["health"] == "up" else target["lastError"] or "not scraped yet"
