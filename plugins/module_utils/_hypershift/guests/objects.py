"""The objects of `guest_push`: a pusher beside the control plane, and a Pushgateway in its guest."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from ..._core.objects import KEY_PREFIX, Object
from ..._kube import manifests, pod_program
from ..._kube.manifests import MONITORING, manifest
from ..._kube.stacks import OF_PLATFORM
from ..._prometheus.relabeling import drop
from ..._prometheus.selectors import CLUSTER_ID, NAME
from .. import components
from ..control_planes import HYPERSHIFT
from ..metrics_sets import MetricsSet
from ..scrape_sources import Source
from . import names
from .names import GATEWAY, NAMESPACE, PUSHER

LABELS = {"app.kubernetes.io/name": PUSHER}
SIDECAR = f"{PUSHER}-sidecar"
_CREDENTIAL, _SOURCES, _HEARTBEAT = (f"{PUSHER}-{what}" for what in ("guest", "sources", "heartbeat"))


def stale_after(interval: int) -> int:
    return max(4 * interval, 30)


def in_guest(image: str, interval: int, isolate: bool) -> list[Object]:
    """With `isolate`, the guest's other workloads cannot reach the Pushgateway."""
    push = manifests.rule("", "services/proxy", "update delete", [names.PROXIED])
    owner = {"kubernetes.io/service-account.name": PUSHER}
    return [
        manifest("v1", "Namespace", NAMESPACE, labels=manifests.PLATFORM_MONITORED),
        manifest("v1", "ServiceAccount", PUSHER, NAMESPACE, automountServiceAccountToken=False),
        manifest("v1", "Secret", PUSHER, NAMESPACE, annotations=owner, type="kubernetes.io/service-account-token"),
        *manifests.grant(manifests.account(PUSHER, NAMESPACE), PUSHER, NAMESPACE, [push]),
        *OF_PLATFORM.discovery(NAMESPACE),
        *_gateway(image, isolate),
        _alerts(interval),
    ]


def _gateway(image: str, isolate: bool) -> list[Object]:
    labels, port = {"app.kubernetes.io/name": GATEWAY}, names.GATEWAY_PORT

    def probe(path: str) -> Object:
        return {"httpGet": {"path": path, "port": "http", "scheme": "HTTP"}, "timeoutSeconds": 5}

    container = {
        "name": GATEWAY,
        "image": image,
        "ports": [{"name": "http", "containerPort": port, "protocol": "TCP"}],
        "resources": {"requests": {"cpu": "10m", "memory": "50Mi"}},
        "livenessProbe": probe("/-/healthy"),
        "readinessProbe": probe("/-/ready"),
        "securityContext": pod_program.RESTRICTED,
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
    pod = {
        "automountServiceAccountToken": False,
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "containers": [container],
    }
    # With the second, a rollback to untyped series restarts the Pushgateway, which would refuse them beside typed ones.
    annotations = {"openshift.io/required-scc": "restricted-v2", KEY_PREFIX + names.TYPED: "true"}
    metadata = {"labels": labels, "annotations": annotations}
    selector = {"matchLabels": labels}
    # Never two at once: each would hold some of the groups.
    deployment = {"replicas": 1, "strategy": {"type": "Recreate"}, "selector": selector}
    # These would name the Pushgateway, not the replica, and start new series with each of its pods.
    unlabel = {"action": "labeldrop", "regex": "pod|container|endpoint|service"}
    endpoint = {"port": "http", "honorLabels": True, "relabelings": [unlabel], "metricRelabelings": _without_made_up()}
    service = {"selector": labels, "ports": [{"name": "http", "port": port, "targetPort": "http"}]}
    # The API server's proxy arrives through the Konnectivity agent, on the host's network or in kube-system.
    peers = [
        {"kubernetes.io/metadata.name": "openshift-monitoring"},
        {"kubernetes.io/metadata.name": "kube-system"},
        {"policy-group.network.openshift.io/host-network": ""},
    ]
    ingress = {"from": [{"namespaceSelector": {"matchLabels": peer}} for peer in peers]}
    policy = {"podSelector": selector, "policyTypes": ["Ingress"], "ingress": [ingress]}
    return [
        manifest(
            "apps/v1",
            "Deployment",
            GATEWAY,
            NAMESPACE,
            spec={**deployment, "template": {"metadata": metadata, "spec": pod}},
        ),
        manifest("v1", "Service", GATEWAY, NAMESPACE, labels=labels, spec=service),
        manifest(
            MONITORING, "ServiceMonitor", GATEWAY, NAMESPACE, spec={"selector": selector, "endpoints": [endpoint]}
        ),
        *([manifest("networking.k8s.io/v1", "NetworkPolicy", GATEWAY, NAMESPACE, spec=policy)] if isolate else []),
    ]


def _without_made_up() -> list[Object]:
    """A typed histogram leaves the Pushgateway whole, even if the set has only its buckets."""
    made_up = r".+_count;;.*count.*|.+_sum;;.*sum.*|.+_bucket;\+Inf;.*inf.*"
    return [drop([NAME, "le", names.MADE_UP], made_up), {"action": "labeldrop", "regex": names.MADE_UP}]


def _alerts(interval: int) -> Object:
    pushed = f'push_time_seconds{{namespace="{NAMESPACE}"}}'
    rules = [
        {
            "alert": "ControlPlaneMetricsStale",
            "expr": f"time() - {pushed} > {stale_after(interval)}",
            "for": "2m",
            "labels": {"severity": "warning"},
            "annotations": {
                "summary": "A control-plane replica's metrics are out of date.",
                "description": "{{ $labels.job }} {{ $labels.instance }} was last pushed "
                "{{ $value | humanizeDuration }} ago, and its series still show the values of that time. "
                "Tell whoever hosts this cluster.",
            },
        },
        {
            "alert": "ControlPlaneMetricsAbsent",
            "expr": f"absent({pushed})",
            "for": "15m",
            "labels": {"severity": "warning"},
            "annotations": {
                "summary": "No metrics arrive from the control plane.",
                "description": f"Check the Pushgateway in {NAMESPACE}. If it runs, tell whoever hosts this cluster.",
            },
        },
    ]
    groups = [{"name": "control-plane-metrics", "rules": rules}]
    return manifest(MONITORING, "PrometheusRule", "control-plane-metrics", NAMESPACE, spec={"groups": groups})


def _file_name(kind: str, name: str, key: str) -> str:
    return f"{kind.lower()}.{name}.{key}"


def config(namespace: str, plane: Object, sources: Sequence[Source], metrics_set: MetricsSet, interval: int) -> Object:
    entries = []
    for source in sources:
        component = components.for_monitor(source.monitor)
        files = {use: f"{names.SOURCES_FOLDER}/{_file_name(*file)}" for use, file in source.tls_files.items()}
        labels = [{"targetLabel": "apiserver", "replacement": component.apiserver}] if component.apiserver else []
        entries.append(
            {
                "job": component.job,
                "push": component.job not in plane["scraped_by_guest"],
                "source": source.to_data(),
                "steps": metrics_set.relabelings(component) + labels,
                "tls": {**files, "server_name": source.server_name_in(namespace)},
            }
        )
    return {
        "namespace": namespace,
        "server": plane["server"],
        "labels": {CLUSTER_ID: plane["id"]},
        "interval": interval,
        "sources": entries,
    }


def _container_and_volumes(program: pod_program.PodProgram) -> tuple[Object, list[Object]]:
    files = sorted({tuple(file) for entry in program.config["sources"] for file in entry["source"]["tls"].values()})
    projected = [
        {kind[0].lower() + kind[1:]: {"name": name, "items": [{"key": key, "path": _file_name(kind, name, key)}]}}
        for kind, name, key in files
    ]
    volumes: dict[str, tuple[str, Object]] = {
        _CREDENTIAL: (names.CREDENTIAL_FOLDER, {"secret": {"secretName": PUSHER}}),
        _SOURCES: (names.SOURCES_FOLDER, {"projected": {"sources": projected}}),
        _HEARTBEAT: (names.HEARTBEAT.rpartition("/")[0], {"emptyDir": {"medium": "Memory"}}),
    }
    limit = 2 * program.config["interval"] + 300
    is_late = f"import os, sys, time; sys.exit(time.time() - os.stat({names.HEARTBEAT!r}).st_mtime > {limit})"
    own = {
        "env": [manifests.field_variable("POD_NAME", "metadata.name")],
        "volumeMounts": [
            # The server drops a `false`, which another manager's apply of the same text would then conflict with.
            manifests.without_empty({"name": name, "mountPath": folder, "readOnly": name != _HEARTBEAT})
            for name, (folder, _source) in volumes.items()
        ],
        # No readiness probe: it serves nothing, and as a side-car it must not take its pod out of service.
        "livenessProbe": {
            "exec": {"command": ["python3", "-I", "-c", is_late]},
            "periodSeconds": 120,
            "timeoutSeconds": 10,
        },
    }
    container = pod_program.merged(program.bare_container(), own)
    return container, [program.volume(), *({"name": name, **source} for name, (_folder, source) in volumes.items())]


def sidecar_patch(program: pod_program.PodProgram) -> Object:
    """A strategic merge patch that adds the pusher to a workload in the control plane's namespace."""
    container, volumes = _container_and_volumes(program)
    source = {names.SIDECAR_URL: "http://127.0.0.1:8080/metrics", names.SIDECAR_JOB: "workload"}
    container = pod_program.merged(container, {"env": [{"name": name, "value": text} for name, text in source.items()]})
    return {"spec": {"template": {"spec": {"containers": [container], "volumes": volumes}}}}


def beside_control_plane(program: pod_program.PodProgram, credential: Mapping[str, str]) -> list[Object]:
    """`credential` is the data of the pusher's Secret."""
    namespace = program.namespace
    container, volumes = _container_and_volumes(program)
    tolerations = [
        {"key": f"{HYPERSHIFT}/control-plane", "value": "true", "effect": "NoSchedule"},
        {"key": f"{HYPERSHIFT}/cluster", "value": namespace, "effect": "NoSchedule"},
    ]
    metadata = {
        # Without this label, HyperShift's NetworkPolicy keeps a pod from the management cluster's API server.
        "labels": {**LABELS, f"{HYPERSHIFT}/need-management-kas-access": "true"},
        "annotations": {
            KEY_PREFIX + "program": program.digest,
            "openshift.io/required-scc": "restricted-v2",
            "cluster-autoscaler.kubernetes.io/safe-to-evict": "true",
        },
    }
    pod = {
        "serviceAccountName": PUSHER,
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "tolerations": tolerations,
        "containers": [container],
        "volumes": volumes,
    }
    spec = {
        "replicas": 1,
        "strategy": {"type": "Recreate"},
        "selector": {"matchLabels": LABELS},
        "template": {"metadata": metadata, "spec": pod},
    }
    rules = [
        manifests.rule("", "pods", "list watch"),
        manifests.rule("", "configmaps", "get patch", [names.LEDGER]),
    ]
    patch = {"patch.json": json.dumps(sidecar_patch(program), indent=1, sort_keys=True)}
    return [
        *program.config_maps(),
        manifest("v1", "ConfigMap", names.LEDGER, namespace, data={names.TYPED: "true"}),
        manifest("v1", "ConfigMap", SIDECAR, namespace, data=patch),
        manifest("v1", "Secret", PUSHER, namespace, labels=LABELS, data=dict(credential)),
        manifest("v1", "ServiceAccount", PUSHER, namespace),
        *manifests.grant(program.account, PUSHER, namespace, rules),
        manifest("apps/v1", "Deployment", PUSHER, namespace, labels=LABELS, spec=spec),
    ]
