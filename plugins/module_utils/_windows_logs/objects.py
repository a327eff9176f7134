"""Where Prometheus finds fluentd, and the event router."""

from __future__ import annotations

import json

from .._core.objects import DEPLOYMENT, Object, Ref
from .._kube import manifests
from .._kube.manifests import manifest
from .._kube.pod_program import RESTRICTED
from .._windows.targets import Targets
from .accounts import PURPOSE
from .settings import METRICS_PORT

TARGETS = Targets("windows-logging", PURPOSE, METRICS_PORT)
EVENT_ROUTER_LABELS = {"component": "eventrouter"}


def event_router_in(stack: str) -> Ref:
    """The Linux collector recognises the router's output by this name."""
    return Ref(DEPLOYMENT, TARGETS.under(stack).namespace, "eventrouter")


def event_router(stack: str, image: str) -> list[Object]:
    _kind, namespace, name = event_router_in(stack)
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
        manifest("v1", "ServiceAccount", name, namespace),
        *manifests.grant(manifests.account(name, namespace), "blindspot-eventrouter", "", rules),
        manifest("v1", "ConfigMap", name, namespace, data={"config.json": json.dumps({"sink": "stdout"})}),
        manifest("apps/v1", "Deployment", name, namespace, labels=EVENT_ROUTER_LABELS, spec=spec),
    ]
