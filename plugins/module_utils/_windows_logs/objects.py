"""The objects of `windows_logging`: the nodes' tokens, the scrape and alerts of fluentd, and the event router."""

from __future__ import annotations

import json
from collections.abc import Collection

from .._core.objects import DEPLOYMENT, SECRET, Object, Ref
from .._kube import alerts as alerting
from .._kube import manifests
from .._kube.manifests import manifest
from .._kube.pod_program import RESTRICTED
from .._windows.targets import Nodes, Targets
from . import alerts
from .settings import METRICS_PORT

NAMESPACE = "openshift-windows-logging"
TARGETS = Targets("windows-logging", NAMESPACE, METRICS_PORT)
TOKEN = Ref(SECRET, NAMESPACE, "windows-logging-token")
WRITER_TOKEN = Ref(SECRET, NAMESPACE, "windows-logs-writer-token")
TOKENS = {"token": TOKEN, "writer": WRITER_TOKEN}  # by their keys in the record
# The Linux collector recognises the router's output by this name.
EVENT_ROUTER = Ref(DEPLOYMENT, NAMESPACE, "eventrouter")
EVENT_ROUTER_LABELS = {"component": "eventrouter"}
_RULES = {
    TOKEN: manifests.rule("", "pods namespaces", "get"),
    WRITER_TOKEN: manifests.rule("loki.grafana.com", "application infrastructure", "create", ["logs"]),
}


def _token(secret: Ref) -> list[Object]:
    # A node has no kubelet-projected token, so it gets one that lasts until this Secret is deleted.
    account = secret.name.removesuffix("-token")
    annotations = {"kubernetes.io/service-account.name": account}
    return [
        manifest("v1", "ServiceAccount", account, NAMESPACE),
        manifest(
            "v1", "Secret", secret.name, NAMESPACE, annotations=annotations, type="kubernetes.io/service-account-token"
        ),
        *manifests.grant(manifests.account(account, NAMESPACE), f"blindspot-{account}", "", [_RULES[secret]]),
    ]


def _event_router(image: str) -> list[Object]:
    name = EVENT_ROUTER.name
    container = {
        "name": "kube-eventrouter",
        "image": image,
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
        "securityContext": {**RESTRICTED, "readOnlyRootFilesystem": False},  # its logger may write to /tmp
        "volumeMounts": [{"name": "config", "mountPath": "/etc/eventrouter", "readOnly": True}],
    }
    pod = {
        "serviceAccountName": name,
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "containers": [container],
        "volumes": [{"name": "config", "configMap": {"name": name}}],
    }
    spec = {
        "replicas": 1,
        "strategy": {"type": "Recreate"},  # two would log each event twice
        "selector": {"matchLabels": EVENT_ROUTER_LABELS},
        "template": {"metadata": {"labels": EVENT_ROUTER_LABELS}, "spec": pod},
    }
    rules = [manifests.rule("", "events", "get list watch")]
    return [
        manifest("v1", "ServiceAccount", name, NAMESPACE),
        *manifests.grant(manifests.account(name, NAMESPACE), "blindspot-eventrouter", "", rules),
        manifest("v1", "ConfigMap", name, NAMESPACE, data={"config.json": json.dumps({"sink": "stdout"})}),
        manifest("apps/v1", "Deployment", name, NAMESPACE, labels=EVENT_ROUTER_LABELS, spec=spec),
    ]


def objects(tokens: Collection[str], event_router_image: str | None) -> list[Object]:
    wanted = [item for key, secret in TOKENS.items() if key in tokens for item in _token(secret)]
    return [*wanted, *(_event_router(event_router_image) if event_router_image else [])]


def monitoring(scraped: Nodes, unwatched: Collection[str], console: str) -> list[Object]:
    """`unwatched` are the nodes that have no metrics on purpose."""
    wanted = [*alerts.ALWAYS, alerts.not_collected(unwatched)]
    return [*TARGETS.objects(scraped), *alerting.objects(TARGETS.name, NAMESPACE, wanted, console)]


def with_namespace(wanted: list[Object], is_monitored: bool = False) -> list[Object]:
    labels = manifests.PLATFORM_MONITORED if is_monitored else {}
    return [manifest("v1", "Namespace", NAMESPACE, labels=labels), *wanted] if wanted else []
