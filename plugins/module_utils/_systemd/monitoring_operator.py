"""Stops the cluster monitoring operator, and starts it again.

That takes an override in the ClusterVersion and then a scale to 0: the override alone leaves it running, and
without one the cluster version operator scales it up again.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._core.errors import ClusterError
from .._core.objects import CLUSTER_VERSION, DEPLOYMENT, POD, Object, Ref, dig
from .._kube import manifests, permissions
from .._kube.applier import Applier, Outcome
from .._kube.client import Cluster, poll
from .._kube.permissions import Need
from .._kube.reader import Reader
from .._lifecycle.edits import Procedure, SharedEdit
from .._lifecycle.feature import Edit

OPERATOR = Ref(DEPLOYMENT, "openshift-monitoring", "cluster-monitoring-operator")
_OVERRIDE = {"group": "apps", "kind": "Deployment", "namespace": OPERATOR.namespace, "name": OPERATOR.name}
# Keys under `undo` in the record.
_OVERRIDDEN, _SCALED = "operator_override", "operator_replicas"


def _overrides(version: Object | None) -> list[Object]:
    return list(dig(version, "spec", "overrides", default=[]))


def _entry(version: Object | None) -> Object | None:
    return next((entry for entry in _overrides(version) if _OVERRIDE.items() <= entry.items()), None)


def _replicas(deployment: Object | None) -> int:
    return int(dig(deployment, "spec", "replicas", default=1)) if deployment else 0


def _show_overrides(version: Object) -> str:
    return "".join(f"override: {json.dumps(entry, sort_keys=True)}\n" for entry in _overrides(version))


def _show_replicas(deployment: Object) -> str:
    return f"replicas: {_replicas(deployment)}\n"


def stopped_by_us(undo: Mapping[str, Any]) -> bool:
    return _OVERRIDDEN in undo or _SCALED in undo


def is_stopped(reader: Reader) -> bool:
    version, deployment = map(reader.get, (CLUSTER_VERSION, OPERATOR))
    return bool(dig(_entry(version), "unmanaged")) and not _replicas(deployment)


def needs(cluster: Cluster) -> list[Need]:
    return [
        *permissions.to(cluster, "get patch", CLUSTER_VERSION.kind),
        *permissions.to(cluster, "get patch", DEPLOYMENT, OPERATOR.namespace),
        *permissions.to(cluster, "list", POD, OPERATOR.namespace),
    ]


def _unmanage(version: Object | None, undo: Object | None) -> tuple[Object, Object | None]:
    if version is None:
        raise ClusterError(f"{CLUSTER_VERSION} is missing, so this is not OpenShift. Check the kubeconfig.")
    entry = _entry(version)
    if dig(entry, "unmanaged"):
        return version, undo
    had = "entry" if entry else "list" if "overrides" in version["spec"] else "nothing"
    if entry:
        entry["unmanaged"] = True
    else:
        version["spec"]["overrides"] = [*_overrides(version), {**_OVERRIDE, "unmanaged": True}]
    return version, {"had": had}


def _manage(version: Object | None, undo: Object | None) -> tuple[Object | None, None]:
    entry = _entry(version)
    if undo and version and entry and entry.get("unmanaged"):
        if undo["had"] == "entry":
            entry["unmanaged"] = False
        else:
            version["spec"]["overrides"].remove(entry)
        if not _overrides(version) and undo["had"] == "nothing":
            del version["spec"]["overrides"]
    return version, None


def _scale_down(deployment: Object | None, undo: int | None) -> tuple[Object | None, int | None]:
    if deployment and (replicas := _replicas(deployment)):
        deployment["spec"]["replicas"] = 0
        return deployment, replicas
    return deployment, undo


def _scale_up(deployment: Object | None, undo: int | None) -> tuple[Object | None, None]:
    if undo and deployment and not _replicas(deployment):
        deployment["spec"]["replicas"] = undo
    return deployment, None


_SCALE_DOWN = SharedEdit(
    OPERATOR, _scale_down, _show_replicas, _SCALED, part=lambda item: manifests.partial(item, spec={"replicas": 0})
)


def _with_overrides(version: Object) -> Object:
    """All of them, since older clusters replace the list whole."""
    return manifests.partial(version, spec={"overrides": _overrides(version)})


def _has_ended(cluster: Cluster) -> bool:
    labels = dig(cluster.get(OPERATOR), "spec", "selector", "matchLabels", default={})
    selector = ",".join(f"{key}={value}" for key, value in labels.items())
    pods = cluster.items(POD, OPERATOR.namespace, selector) if selector else []
    return all(dig(pod, "status", "phase") in ("Failed", "Succeeded") for pod in pods)


def _await_end(applier: Applier) -> Outcome:
    outcome = Outcome()

    def has_stopped() -> bool:
        # Each time, because a sync that began before the override scales it up again.
        outcome.add(_SCALE_DOWN.make(applier))
        return applier.check_mode or _has_ended(applier.cluster)

    # Whatever blindspot_wait says: a last sync would revert our edit.
    if not poll(f"waiting for the pod of {OPERATOR} to end", has_stopped, applier.run.wait_timeout):
        raise ClusterError(f"{OPERATOR} is scaled to 0, but its pod does not end. Run again when it has.")
    return outcome


def stop() -> list[Edit]:
    return [
        SharedEdit(CLUSTER_VERSION, _unmanage, _show_overrides, _OVERRIDDEN, part=_with_overrides),
        Procedure("stop the operator", _await_end, _SCALE_DOWN.collect),
    ]


def restore(undo: Mapping[str, Any]) -> list[Edit]:
    """Undo what `stop` did, and nothing that others did."""
    edits = (
        SharedEdit(OPERATOR, _scale_up, _show_replicas, _SCALED),
        SharedEdit(CLUSTER_VERSION, _manage, _show_overrides, _OVERRIDDEN),
    )
    return [edit for edit in edits if edit.undo_key in undo]
