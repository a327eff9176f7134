"""Finds the image that our programs run on, and tells how their pods are doing."""

from __future__ import annotations

from collections.abc import Collection

from .._core import health, versions
from .._core.errors import ClusterError, InputError
from .._core.objects import CLUSTER_VERSION, Kind, Object, Ref, dig
from . import placement
from .client import Cluster
from .placement import DAEMON_SET, Placement
from .prometheus import Prometheus, is_ready, limit_fix
from .reader import Reader

_TOOLS = Ref(Kind("image.openshift.io", "ImageStream"), "openshift", "tools")
_FIRST_WITH_PYTHON = "4.16"
_PULL_FAILURES = ("ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")


def tools_image(reader: Reader) -> str:
    """The cluster's own tools image, by digest, so that mirror rules apply to it."""
    version = dig(reader.get(CLUSTER_VERSION), "status", "desired", "version", default=_FIRST_WITH_PYTHON)
    fix = "Set blindspot_image to an image with Python 3.9 or newer."
    if versions.key(version)[:2] < versions.key(_FIRST_WITH_PYTHON)[:2]:
        raise InputError(f"The tools image of OpenShift {version} has no Python 3.9. {fix}")
    tags = dig(reader.get(_TOOLS), "spec", "tags", default=[])
    image = next((dig(tag, "from", "name") for tag in tags if tag["name"] == "latest"), None)
    if not image:
        raise InputError(f"{_TOOLS} is missing or has no tag latest. {fix}")
    return str(image)


def logs_command(namespace: str, pod: str, container: str = "") -> str:
    which = f"-c {container}" if container else "--all-containers"
    return f"`oc -n {namespace} logs {pod} {which}`"


def read_and_restart(namespace: str, pod: str, container: str = "") -> str:
    """The fix for a pod that runs, but does not do its work."""
    restart = f"`oc -n {namespace} delete pod {pod}`"
    return f"Read {logs_command(namespace, pod, container)} and remove the cause. If it shows none, run {restart}."


def _trouble(pod: Object, workload: Object) -> tuple[bool, str]:
    """Whether it may pass, and what it is. An earlier template's image is no longer wanted, so its failure passes."""
    wanted = {one["image"] for one in workload["spec"]["template"]["spec"]["containers"]}
    images = {one["name"]: one["image"] for one in pod["spec"]["containers"]}
    where = f"pod {pod['metadata']['name']} on {placement.node_of(pod) or 'no node'}"
    for status in dig(pod, "status", "containerStatuses", default=[]):
        if reason := dig(status, "state", "waiting", "reason"):
            image = images.get(status["name"])
            is_stuck = reason in _PULL_FAILURES and image in wanted
            return (
                not is_stuck,
                f"{where} cannot pull its image {image}: {reason}" if is_stuck else f"{where}: {reason}",
            )
    return True, f"{where}: not ready"


def _unfinished(ref: Ref, seen: Placement, problem: str) -> health.Hop:
    failing = [pod for pod in seen.working if not is_ready(pod)]
    conditions = dig(seen.workload, "status", "conditions", default=[])
    causes = [one.get("message", "") for one in conditions if one["type"] == "ReplicaFailure"]
    troubles = sorted(_trouble(pod, seen.workload) for pod in failing)
    causes += [text for _may_pass, text in troubles]
    fix = f"See `oc -n {ref.namespace} describe {ref.kind.name.lower()} {ref.name}`."
    if failing:
        name = failing[0]["metadata"]["name"]
        fix = f"See `oc -n {ref.namespace} describe pod {name}` and {logs_command(ref.namespace, name)}."
    elif seen.dead:
        causes.append(f"it waits for what is NotReady: {placement.listed(seen.dead)}")
        if ref.kind != DAEMON_SET:
            names = " ".join(pod["metadata"]["name"] for pod in seen.stranded)
            fix = f"Run `oc -n {ref.namespace} delete pod {names} --force`, and a Ready node takes over."
        elif seen.reachable:
            fix = health.RERUN
    is_final = not all(may_pass for may_pass, _text in troubles)
    return health.Hop("pods", health.BROKEN, "; ".join([problem, *causes[:3]]), fix, is_final)


def rollout(cluster: Cluster, ref: Ref) -> health.Hop:
    """Whether all pods of a Deployment, or those of a DaemonSet on Ready nodes, are up to date and ready."""
    workload = cluster.get(ref)
    if workload is None:
        return health.check("pods", f"{ref} is missing")
    status = workload.get("status", {})
    if ref.kind == DAEMON_SET:
        wanted = status.get("desiredNumberScheduled", 0)
        ready = min(status.get("updatedNumberScheduled", 0), status.get("numberReady", 0))
    else:
        wanted = workload["spec"].get("replicas", 1)
        ready = min(status.get("updatedReplicas", 0), status.get("readyReplicas", 0))
    if status.get("observedGeneration", 0) < workload["metadata"]["generation"] or ready < wanted:
        seen = Placement(cluster, workload, placement.dead_nodes(cluster))
        if ref.kind == DAEMON_SET and seen.dead and seen.reachable:
            outdated = seen.outdated()
            wanted, ready = seen.reachable, len([pod for pod in seen.working if is_ready(pod) and pod not in outdated])
        if not seen.is_observed or ready < wanted:
            return _unfinished(ref, seen, f"{ref} has {ready} of {wanted} pods up to date and ready")
    idle = f"{ref} runs on no node" if not wanted else None
    fix = f"See `oc -n {ref.namespace} describe {ref.kind.name.lower()} {ref.name}`."
    return health.check("pods", idle, fix, f"{ref.name}: {ready} ready", health.WARNING)


def scraped(prometheus: Prometheus, namespace: str, monitor: str, dead: Collection[str] = ()) -> health.Hop:
    """Whether Prometheus has the targets of a ServiceMonitor's first endpoint, and all but those on `dead` are up."""
    try:
        targets = prometheus.targets(f"serviceMonitor/{namespace}/{monitor}/0")
    except ClusterError as error:
        return health.check("prometheus", str(error), "Check it with `oc get clusteroperator monitoring`.")
    targets = [one for one in targets if one["discoveredLabels"].get("__meta_kubernetes_pod_node_name") not in dead]
    if not targets:
        return health.check("discovery", f"Prometheus has no target for {namespace}/{monitor}", prometheus.logs)
    down = [one for one in targets if one["health"] != "up"]
    if not down:
        return health.check("scrape", None, detail=f"{len(targets)} up")
    problem = "; ".join(f"{one['labels']['instance']}: {one['lastError'] or 'not scraped yet'}" for one in down[:3])
    fix = f"Check that no firewall, and nothing in `oc -n {namespace} get networkpolicy`, keeps Prometheus out."
    if pod := down[0]["discoveredLabels"].get("__meta_kubernetes_pod_name"):
        fix += f" {read_and_restart(namespace, pod)}"
    return health.check("scrape", problem, limit_fix(down[0]) or fix)
