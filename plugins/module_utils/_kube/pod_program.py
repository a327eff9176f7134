"""The objects that run one of our programs in a pod, and have the platform's Prometheus scrape it."""

from __future__ import annotations

import hashlib
import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core.objects import KEY_PREFIX, Object
from .._pod import paths
from . import manifests
from .manifests import MONITORING, RBAC, manifest

_CLIENT_CERTIFICATE = "/etc/prometheus/secrets/metrics-client-certs"
RESTRICTED = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "readOnlyRootFilesystem": True,
    "runAsNonRoot": True,
    "seccompProfile": {"type": "RuntimeDefault"},
}


def merged(base: Object, extra: Mapping[str, Any]) -> Object:
    """`extra` over `base`: its lists are appended, and all else replaces."""
    lists = {key: [*base[key], *value] for key, value in extra.items() if isinstance(base.get(key), list)}
    return {**base, **extra, **lists}


@dataclass(frozen=True)
class PodProgram:
    name: str
    namespace: str
    image: str
    archive: str  # the zipapp, in Base64
    config: Object = field(default_factory=dict)
    memory: str = "50Mi"
    port: int = paths.PORT

    @property
    def labels(self) -> dict[str, str]:
        return {"app.kubernetes.io/name": self.name}

    @property
    def account(self) -> Object:
        return manifests.account(self.name, self.namespace)

    @property
    def digest(self) -> str:
        """On the pod's template, so that new code or configuration restarts it."""
        return hashlib.sha256((self.archive + json.dumps(self.config, sort_keys=True)).encode()).hexdigest()[:16]

    def config_map(self) -> Object:
        data = {posixpath.basename(paths.CONFIG_FILE): json.dumps(self.config, indent=1, sort_keys=True)}
        code = {posixpath.basename(paths.ARCHIVE): self.archive}
        return manifest("v1", "ConfigMap", self.name, self.namespace, data=data, binaryData=code)

    def volume(self) -> Object:
        return {"name": self.name, "configMap": {"name": self.name}}

    def bare_container(self) -> Object:
        """Without an endpoint. It needs `volume` in its pod."""
        return {
            "name": self.name,
            "image": self.image,
            "command": ["python3", "-I", paths.ARCHIVE],
            "env": [manifests.field_variable("NODE_NAME", "spec.nodeName")],
            "resources": {"requests": {"cpu": "5m", "memory": self.memory}},
            "securityContext": RESTRICTED,
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "volumeMounts": [{"name": self.name, "mountPath": posixpath.dirname(paths.ARCHIVE), "readOnly": True}],
        }

    def _template(self, container: Mapping[str, Any], pod: Mapping[str, Any], scc: str) -> Object:
        def probe(path: str, period: int, failures: int) -> Object:
            request = {"path": path, "port": "metrics", "scheme": "HTTPS"}
            return {"httpGet": request, "periodSeconds": period, "timeoutSeconds": 5, "failureThreshold": failures}

        endpoint = {
            "ports": [{"name": "metrics", "containerPort": self.port, "protocol": "TCP"}],
            "livenessProbe": probe("/healthz", 30, 5),
            "readinessProbe": probe("/readyz", 10, 3),
            "volumeMounts": [{"name": "tls", "mountPath": paths.TLS_FOLDER, "readOnly": True}],
        }
        spec = {
            "serviceAccountName": self.name,
            "nodeSelector": {"kubernetes.io/os": "linux"},
            "containers": [merged(merged(self.bare_container(), endpoint), container)],
            "volumes": [self.volume(), {"name": "tls", "secret": {"secretName": f"{self.name}-tls"}}],
        }
        annotations = {KEY_PREFIX + "program": self.digest, "openshift.io/required-scc": scc}
        return {"metadata": {"labels": self.labels, "annotations": annotations}, "spec": merged(spec, pod)}

    def _workload(self, kind: str, **spec: Any) -> list[Object]:
        """With what the endpoint needs to serve TLS and to recognise Prometheus."""
        reader = {"apiGroup": RBAC, "kind": "Role", "name": "extension-apiserver-authentication-reader"}
        service = {"clusterIP": "None", "selector": self.labels, "ports": [{"name": "metrics", "port": self.port}]}
        certificate = {manifests.SERVING_CERTIFICATE: f"{self.name}-tls"}
        spec["selector"] = {"matchLabels": self.labels}
        binding = f"blindspot:{self.namespace}:{self.name}"
        return [
            self.config_map(),
            manifest("v1", "ServiceAccount", self.name, self.namespace),
            manifest(f"{RBAC}/v1", "RoleBinding", binding, "kube-system", roleRef=reader, subjects=[self.account]),
            manifest(
                "v1", "Service", self.name, self.namespace, labels=self.labels, annotations=certificate, spec=service
            ),
            manifest("apps/v1", kind, self.name, self.namespace, labels=self.labels, spec=spec),
        ]

    def deployment(
        self, container: Mapping[str, Any] | None = None, pod: Mapping[str, Any] | None = None
    ) -> list[Object]:
        """One replica, never two at once. `container` and `pod` are `merged` over the defaults."""
        template = self._template(container or {}, pod or {}, "restricted-v2")
        return self._workload("Deployment", replicas=1, strategy={"type": "Recreate"}, template=template)

    def daemon_set(self, container: Mapping[str, Any], pod: Mapping[str, Any], scc: str) -> list[Object]:
        """On every Linux node, tainted ones included, with the right to use the named SCC."""
        template = self._template(container, {"tolerations": [{"operator": "Exists"}], **pod}, scc)
        strategy = {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": "10%"}}
        use = manifests.rule("security.openshift.io", "securitycontextconstraints", "use", [scc])
        return [
            *manifests.grant(self.account, f"{self.name}-scc", self.namespace, [use]),
            *self._workload("DaemonSet", updateStrategy=strategy, template=template),
        ]

    def monitor(self, relabelings: Sequence[Object] = ()) -> list[Object]:
        """The ServiceMonitor and its NetworkPolicy. The namespace also needs its label and `discovery_grant`."""
        tls = manifests.service_ca_tls(self.name, self.namespace)
        tls.update(certFile=f"{_CLIENT_CERTIFICATE}/tls.crt", keyFile=f"{_CLIENT_CERTIFICATE}/tls.key")
        endpoint = {"port": "metrics", "scheme": "https", "tlsConfig": tls, "honorLabels": True}
        endpoint.update(manifests.without_empty({"relabelings": list(relabelings)}))
        monitoring = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "openshift-monitoring"}}}
        policy = {
            "podSelector": {"matchLabels": self.labels},
            "policyTypes": ["Ingress"],
            "ingress": [{"from": [monitoring], "ports": [{"port": self.port, "protocol": "TCP"}]}],
        }
        monitor = {"selector": {"matchLabels": self.labels}, "endpoints": [endpoint]}
        return [
            manifest(MONITORING, "ServiceMonitor", self.name, self.namespace, spec=monitor),
            manifest("networking.k8s.io/v1", "NetworkPolicy", self.name, self.namespace, spec=policy),
        ]


NODE_AS_INSTANCE = manifests.copy_label("__meta_kubernetes_pod_node_name", "instance")
