"""OpenShift's two monitoring stacks. A feature says what is to be scraped, recorded and alerted, and a stack has the
objects for it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from .._core.objects import Object
from .._core.run import PLATFORM, USER_WORKLOAD
from .._pod import paths
from . import manifests, record
from .client import Cluster
from .manifests import MONITORING, RBAC, manifest
from .prometheus import Prometheus

SERVICE_CA = {"name": "openshift-service-ca.crt", "key": "service-ca.crt"}  # every namespace has this ConfigMap
_LEAF = {"openshift.io/prometheus-rule-evaluation-scope": "leaf-prometheus"}
_FILES = "/etc/prometheus"


@dataclass(frozen=True)
class Scrape:
    """One port of a Service's targets."""

    port: str
    server_name: str = ""  # in its certificate from the service CA; without one, it is plain HTTP
    program: str = ""  # ours in a pod, which admits only Prometheus
    password_secret: str = ""
    relabelings: Sequence[Object] = ()


@dataclass(frozen=True)
class Admission:
    """What one of our programs needs to recognise Prometheus."""

    objects: Sequence[Object]
    container: Object = field(default_factory=dict)
    volumes: Sequence[Object] = ()


class Stack(ABC):
    name: ClassVar[str]  # as blindspot_stack has it
    title: ClassVar[str]
    prefix: ClassVar[str]  # of our namespaces
    server_namespace: ClassVar[str]
    server_name: ClassVar[str]
    namespace_labels: ClassVar[Mapping[str, str]]
    exported_namespace: ClassVar[str]  # what becomes of the label `namespace` that a series has at its source

    def namespace(self, purpose: str) -> str:
        return f"{self.prefix}-{purpose}"

    def prometheus(self, cluster: Cluster) -> Prometheus:
        return Prometheus(cluster, self.server_namespace, self.server_name)

    @abstractmethod
    def discovery(self, namespace: str, name: str = "prometheus-k8s") -> list[Object]:
        """What lets Prometheus find targets there."""

    @abstractmethod
    def admission(self, program: str, namespace: str) -> Admission: ...

    @abstractmethod
    def _security(self, scrape: Scrape) -> Object:
        """How Prometheus verifies the target, and proves itself to a program."""

    @abstractmethod
    def rule_place(self, namespace: str, joins_platform: bool) -> tuple[str, Mapping[str, str]]:
        """The namespace and the labels of a PrometheusRule."""

    @abstractmethod
    def own_matchers(self, namespace: str) -> list[str]:
        """In a rule that joins the platform's series, these keep a tenant's series from passing for ours."""

    @abstractmethod
    def platform_matchers(self) -> list[str]:
        """And these keep them from passing for the platform's."""

    def monitor(self, name: str, namespace: str, labels: Mapping[str, str], scrapes: Sequence[Scrape]) -> Object:
        def endpoint(scrape: Scrape) -> Object:
            secured = {"scheme": "https", **self._security(scrape)} if scrape.server_name else {}
            login = {key: {"name": scrape.password_secret, "key": key} for key in ("username", "password")}
            more = {"relabelings": list(scrape.relabelings), "basicAuth": scrape.password_secret and login}
            return {"port": scrape.port, "honorLabels": True, **secured, **manifests.without_empty(more)}

        spec = {"selector": {"matchLabels": dict(labels)}, "endpoints": list(map(endpoint, scrapes))}
        return manifest(MONITORING, "ServiceMonitor", name, namespace, spec=spec)


class Platform(Stack):
    name, title, prefix = PLATFORM, "the platform's Prometheus", "openshift"
    server_namespace, server_name = "openshift-monitoring", "k8s"
    namespace_labels = manifests.PLATFORM_MONITORED
    exported_namespace = "namespace"

    def discovery(self, namespace: str, name: str = "prometheus-k8s") -> list[Object]:
        read = "get list watch"
        rules = [
            manifests.rule("", "services endpoints pods", read),
            manifests.rule("discovery.k8s.io", "endpointslices", read),
        ]
        return manifests.grant(manifests.account("prometheus-k8s", self.server_namespace), name, namespace, rules)

    def admission(self, program: str, namespace: str) -> Admission:
        """Prometheus has a client certificate, whose CA the program must read."""
        reader = {"apiGroup": RBAC, "kind": "Role", "name": "extension-apiserver-authentication-reader"}
        fields: Object = {"roleRef": reader, "subjects": [manifests.account(program, namespace)]}
        return Admission(
            [manifest(f"{RBAC}/v1", "RoleBinding", f"blindspot:{namespace}:{program}", "kube-system", **fields)]
        )

    def _security(self, scrape: Scrape) -> Object:
        trust = {"caFile": f"{_FILES}/configmaps/serving-certs-ca-bundle/service-ca.crt"}
        pair = f"{_FILES}/secrets/metrics-client-certs/tls"
        identity = {"certFile": f"{pair}.crt", "keyFile": f"{pair}.key"} if scrape.program else {}
        return {"tlsConfig": {**trust, "serverName": scrape.server_name, **identity}}

    def rule_place(self, namespace: str, joins_platform: bool) -> tuple[str, Mapping[str, str]]:
        return namespace, {}

    def own_matchers(self, namespace: str) -> list[str]:
        return []

    def platform_matchers(self) -> list[str]:
        return []


class UserWorkload(Stack):
    name, title, prefix = USER_WORKLOAD, "user workload monitoring", "blindspot"
    server_namespace, server_name = "openshift-user-workload-monitoring", "user-workload"
    namespace_labels: ClassVar[Mapping[str, str]] = {}
    exported_namespace = "exported_namespace"

    def discovery(self, namespace: str, name: str = "prometheus-k8s") -> list[Object]:
        return []

    def admission(self, program: str, namespace: str) -> Admission:
        """Both get the token of an account without rights. Kubernetes fills it in, so it can be rendered."""
        name = f"{program}-login"
        annotations, kind = {"kubernetes.io/service-account.name": name}, "kubernetes.io/service-account-token"
        container = {
            "env": [{"name": paths.LOGIN_VARIABLE, "value": f"{paths.LOGIN_FOLDER}/token"}],
            "volumeMounts": [{"name": "login", "mountPath": paths.LOGIN_FOLDER, "readOnly": True}],
        }
        return Admission(
            [
                manifest("v1", "ServiceAccount", name, namespace),
                manifest("v1", "Secret", name, namespace, annotations=annotations, type=kind),
            ],
            container,
            [{"name": "login", "secret": {"secretName": name}}],
        )

    def _security(self, scrape: Scrape) -> Object:
        login = {"authorization": {"credentials": {"name": f"{scrape.program}-login", "key": "token"}}}
        trust = {"ca": {"configMap": SERVICE_CA}, "serverName": scrape.server_name}
        return {"tlsConfig": trust, **(login if scrape.program else {})}

    def rule_place(self, namespace: str, joins_platform: bool) -> tuple[str, Mapping[str, str]]:
        """Only Thanos Ruler sees both servers, and only in our one namespace whose rules are not confined."""
        return (record.HOMES[self.name], {}) if joins_platform else (namespace, _LEAF)

    def own_matchers(self, namespace: str) -> list[str]:
        return [f'namespace="{namespace}"']

    def platform_matchers(self) -> list[str]:
        return [f'prometheus="{Platform.server_namespace}/{Platform.server_name}"']


BY_NAME: dict[str, Stack] = {stack.name: stack for stack in (Platform(), UserWorkload())}
OF_PLATFORM, OF_USER_WORKLOAD = BY_NAME[PLATFORM], BY_NAME[USER_WORKLOAD]


@dataclass(frozen=True)
class Site:
    """One of our namespaces in a stack."""

    stack: Stack
    namespace: str
    sees_platform: bool = True  # its rules can join the platform's series

    def manifest(self) -> Object:
        return manifest("v1", "Namespace", self.namespace, labels=self.stack.namespace_labels)

    def own(self, series: str, *matchers: str) -> str:
        return _selector(series, [*matchers, *self.stack.own_matchers(self.namespace)])

    def platforms(self, series: str, *matchers: str) -> str:
        return _selector(series, [*matchers, *self.stack.platform_matchers()])

    def rules(self, name: str, group: str, rules: Sequence[Object], joining: Sequence[Object] = ()) -> list[Object]:
        """`joining` are those that join the platform's series, where this site sees them."""
        objects: dict[str, Object] = {}
        for some, joins in ((rules, False), (joining, self.sees_platform)):
            namespace, labels = self.stack.rule_place(self.namespace, joins)
            spec = {"groups": [{"name": group, "rules": []}]}
            for rule in some:
                item = manifest(MONITORING, "PrometheusRule", name, namespace, labels=labels, spec=spec)
                objects.setdefault(namespace, item)["spec"]["groups"][0]["rules"].append(rule)
        return list(objects.values())


def _selector(series: str, matchers: Sequence[str]) -> str:
    return f"{series}{{{','.join(matchers)}}}" if matchers else series
