"""The objects that run one of our programs in a pod, and have Prometheus scrape it."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from .._core.objects import KEY_PREFIX, Object, digest_of
from .._pod import paths
from . import manifests
from .manifests import manifest
from .program_code import SOURCE, Code, Library
from .stacks import OF_PLATFORM, Scrape, Stack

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
    code: Code
    config: Object = field(default_factory=dict)
    memory: str = "50Mi"
    port: int = paths.PORT
    stack: Stack = OF_PLATFORM

    @property
    def labels(self) -> dict[str, str]:
        return {"app.kubernetes.io/name": self.name}

    @property
    def account(self) -> Object:
        return manifests.account(self.name, self.namespace)

    @property
    def digest(self) -> str:
        """On the pod's template, so that new code or configuration restarts it."""
        return digest_of([self.code.digest, self.config])[:16]

    def _name_of(self, library: Library) -> str:
        return f"{self.name}-{library.name.replace('_', '-')}"

    def config_maps(self) -> list[Object]:
        data = {posixpath.basename(paths.CONFIG_FILE): json.dumps(self.config, indent=1, sort_keys=True)}
        own = {"annotations": {SOURCE: "ours"}, "data": {**data, **self.code.files}}
        libraries = (library.config_map(self._name_of(library), self.namespace) for library in self.code.libraries)
        return [manifest("v1", "ConfigMap", self.name, self.namespace, **own), *libraries]

    def volume(self, is_optional: bool = False) -> Object:
        names, more = [self.name, *map(self._name_of, self.code.libraries)], {"optional": True} if is_optional else {}
        return {"name": self.name, "projected": {"sources": [{"configMap": {"name": name, **more}} for name in names]}}

    def bare_container(self) -> Object:
        """Without an endpoint. It needs `volume` in its pod."""
        return {
            "name": self.name,
            "image": self.image,
            "command": ["python3", "-I", paths.FOLDER],
            "env": [manifests.field_variable("NODE_NAME", "spec.nodeName")],
            "resources": {"requests": {"cpu": "5m", "memory": self.memory}},
            "securityContext": RESTRICTED,
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "volumeMounts": [{"name": self.name, "mountPath": paths.FOLDER, "readOnly": True}],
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
        admission, tls = self.stack.admission(self.name, self.namespace), {"secretName": f"{self.name}-tls"}
        spec = {
            "serviceAccountName": self.name,
            "nodeSelector": {"kubernetes.io/os": "linux"},
            "containers": [reduce(merged, (endpoint, admission.container, container), self.bare_container())],
            "volumes": [self.volume(), {"name": "tls", "secret": tls}, *admission.volumes],
        }
        annotations = {KEY_PREFIX + "program": self.digest, "openshift.io/required-scc": scc}
        return {"metadata": {"labels": self.labels, "annotations": annotations}, "spec": merged(spec, pod)}

    def _workload(self, kind: str, **spec: Any) -> list[Object]:
        """With what the endpoint needs to serve TLS and to recognise Prometheus."""
        service = {"clusterIP": "None", "selector": self.labels, "ports": [{"name": "metrics", "port": self.port}]}
        certificate = {manifests.SERVING_CERTIFICATE: f"{self.name}-tls"}
        spec["selector"] = {"matchLabels": self.labels}
        return [
            *self.config_maps(),
            manifest("v1", "ServiceAccount", self.name, self.namespace),
            *self.stack.admission(self.name, self.namespace).objects,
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
        """The ServiceMonitor and its NetworkPolicy. The namespace also needs the stack's labels and `discovery`."""
        scrape = Scrape("metrics", f"{self.name}.{self.namespace}.svc", self.name, relabelings=relabelings)
        monitoring = {
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.stack.server_namespace}}
        }
        policy = {
            "podSelector": {"matchLabels": self.labels},
            "policyTypes": ["Ingress"],
            "ingress": [{"from": [monitoring], "ports": [{"port": self.port, "protocol": "TCP"}]}],
        }
        return [
            self.stack.monitor(self.name, self.namespace, self.labels, [scrape]),
            manifest("networking.k8s.io/v1", "NetworkPolicy", self.name, self.namespace, spec=policy),
        ]


NODE_AS_INSTANCE = manifests.copy_label("__meta_kubernetes_pod_node_name", "instance")
