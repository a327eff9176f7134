"""The objects of `windows_logging`: the alerts about fluentd, and the event router."""

from __future__ import annotations

import json
from collections.abc import Collection

from .._core.objects import DEPLOYMENT, Object, Ref
from .._kube import alerts as alerting
from .._kube import manifests
from .._kube.manifests import manifest
from .._kube.pod_program import RESTRICTED
from .._windows.targets import Targets
from . import alerts
from .accounts import NAMESPACE
from .settings import METRICS_PORT

TARGETS = Targets("windows-logging", NAMESPACE, METRICS_PORT)
# The Linux collector recognises the router's output by this name.
EVENT_ROUTER = Ref(DEPLOYMENT, NAMESPACE, "eventrouter")
EVENT_ROUTER_LABELS = {"component": "eventrouter"}


def event_router(image: str) -> list[Object]:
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


def alerting_objects(unwatched: Collection[str], console: str) -> list[Object]:
    """`unwatched` are the nodes that have no metrics on purpose."""
    return alerting.objects(TARGETS.name, NAMESPACE, [*alerts.ALWAYS, alerts.not_collected(unwatched)], console)


def with_namespace(wanted: list[Object], is_monitored: bool = False) -> list[Object]:
    labels = manifests.PLATFORM_MONITORED if is_monitored else {}
    return [manifest("v1", "Namespace", NAMESPACE, labels=labels), *wanted] if wanted else []
