"""Finds the image that our programs run on, and tells how their pods are doing."""

from __future__ import annotations

from collections.abc import Iterator

from .._model import health, versions
from .._model.errors import ClusterError, InputError
from .._model.objects import CLUSTER_VERSION, POD, Kind, Object, Ref, dig
from .client import Cluster
from .prometheus import Prometheus
from .reader import Reader

_TOOLS = Ref(Kind("image.openshift.io", "ImageStream"), "openshift", "tools")
_FIRST_WITH_PYTHON = "4.16"


def tools_image(reader: Reader) -> str:
    """The cluster's own tools image, by digest, so that mirror rules apply to it."""
    version = dig(reader.get(CLUSTER_VERSION), "status", "desired", "version", default=_FIRST_WITH_PYTHON)
    fix = "Set blindspot_image to an image with Python 3.9 or newer."
    if versions.key(version)[:2] < versions.key(_FIRST_WITH_PYTHON)[:2]:
        raise InputError(f"The tools image of OpenShift {version} has no Python 3.9. {fix}")
    tags = dig(reader.get(_TOOLS), "spec", "tags", default=[])
    image = next((dig(tag, "from", "name") for tag in tags if tag["name"] == "latest"), None)
    if not image and not reader.refused:
        raise InputError(f"{_TOOLS} is missing or has no tag latest. {fix}")
    return str(image or "unknown")


def _pod_trouble(cluster: Cluster, workload: Object) -> Iterator[str]:
    selector = ",".join(f"{key}={value}" for key, value in workload["spec"]["selector"]["matchLabels"].items())
    for pod in cluster.items(POD, workload["metadata"]["namespace"], selector):
        for container in dig(pod, "status", "containerStatuses", default=[]):
            if reason := dig(container, "state", "waiting", "reason"):
                yield f"pod {pod['metadata']['name']}: {reason}"
    for condition in dig(workload, "status", "conditions", default=[]):
        if condition["type"] == "ReplicaFailure":
            yield condition.get("message", "")


def rollout(cluster: Cluster, ref: Ref) -> health.Hop:
    """Whether all pods of a Deployment or DaemonSet are up to date and ready."""
    workload = cluster.get(ref)
    if workload is None:
        return health.check("pods", f"{ref} is missing")
    status = workload.get("status", {})
    if ref.kind.name == "DaemonSet":
        wanted = status.get("desiredNumberScheduled", 0)
        ready = min(status.get("updatedNumberScheduled", 0), status.get("numberReady", 0))
    else:
        wanted = workload["spec"].get("replicas", 1)
        ready = min(status.get("updatedReplicas", 0), status.get("readyReplicas", 0))
    fix = f"See `oc -n {ref.namespace} describe {ref.kind.name.lower()} {ref.name}`, and its pods' logs."
    if status.get("observedGeneration", 0) < workload["metadata"]["generation"] or ready < wanted:
        trouble = list(_pod_trouble(cluster, workload))[:3]
        return health.check("pods", "; ".join([f"{ref} has {ready} of {wanted} pods ready", *trouble]), fix)
    idle = f"{ref} runs on no node" if not wanted else None
    return health.check("pods", idle, fix, f"{ref.name}: {ready} ready", health.WARNING)


def scraped(prometheus: Prometheus, namespace: str, monitor: str) -> health.Hop:
    """Whether Prometheus has found the targets of a ServiceMonitor's first endpoint, and they are all up."""
    try:
        targets = prometheus.targets(f"serviceMonitor/{namespace}/{monitor}/0")
    except ClusterError as error:
        return health.check("prometheus", str(error), "Check it with `oc get clusteroperator monitoring`.")
    if not targets:
        problem = f"Prometheus has no target for {namespace}/{monitor}"
        return health.check("discovery", problem, "Read the logs of prometheus-operator and of Prometheus.")
    down = [
        f"{one['labels']['instance']}: {one['lastError'] or 'not scraped yet'}"
        for one in targets
        if one["health"] != "up"
    ]
    return health.check("scrape", "; ".join(down[:3]), "Check the pod's log and NetworkPolicies.", f"{len(targets)} up")
