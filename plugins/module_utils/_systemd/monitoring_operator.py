"""Stops the cluster monitoring operator, and starts it again.

That takes an override in the ClusterVersion and then a scale to 0: the override alone leaves it running, and
without one the cluster version operator scales it up again.
"""

from __future__ import annotations

import json

from .._core.errors import ClusterError
from .._core.objects import CLUSTER_VERSION, DEPLOYMENT, POD, Object, Ref, dig
from .._kube import permissions, shared
from .._kube.applier import Applier, Outcome
from .._kube.client import poll
from .._kube.permissions import Need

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


def stopped_by_us(state: Object) -> bool:
    return bool({_OVERRIDDEN, _SCALED} & state.get("undo", {}).keys())


class MonitoringOperator:
    def __init__(self, applier: Applier) -> None:
        self._applier, self._cluster = applier, applier.cluster

    def is_stopped(self) -> bool:
        version, deployment = map(self._applier.reader.get, (CLUSTER_VERSION, OPERATOR))
        return bool(dig(_entry(version), "unmanaged")) and not _replicas(deployment)

    @property
    def needs(self) -> list[Need]:
        return [
            *permissions.to(self._cluster, "get patch", CLUSTER_VERSION.kind),
            *permissions.to(self._cluster, "get patch", DEPLOYMENT, OPERATOR.namespace),
            *permissions.to(self._cluster, "list", POD, OPERATOR.namespace),
        ]

    def stop(self) -> Outcome:
        outcome = shared.edit(self._applier, CLUSTER_VERSION, self._override, _show_overrides)

        def has_stopped() -> bool:
            # Each time, because a sync that began before the override scales it up again.
            outcome.add(shared.edit(self._applier, OPERATOR, self._scale_down, _show_replicas))
            return self._applier.check_mode or self._has_ended()

        # Whatever blindspot_wait says: a last sync would revert our edit.
        if not poll(has_stopped, self._applier.run.wait_timeout):
            raise ClusterError(f"{OPERATOR} is scaled to 0, but its pod does not end. Run again when it has.")
        return outcome

    def restore(self, undo: Object) -> Outcome:
        """Undo what `stop` did, and nothing that others did."""

        def scale_up(deployment: Object | None) -> Object | None:
            if deployment and not _replicas(deployment):
                deployment["spec"]["replicas"] = undo[_SCALED]
            return deployment

        def manage(version: Object | None) -> Object | None:
            entry = _entry(version)
            if version and entry and entry.get("unmanaged"):
                if undo[_OVERRIDDEN]["had"] == "entry":
                    entry["unmanaged"] = False
                else:
                    version["spec"]["overrides"].remove(entry)
                if not _overrides(version) and undo[_OVERRIDDEN]["had"] == "nothing":
                    del version["spec"]["overrides"]
            return version

        outcome = Outcome()
        steps = ((_SCALED, OPERATOR, scale_up, _show_replicas), (_OVERRIDDEN, CLUSTER_VERSION, manage, _show_overrides))
        for key, ref, change, show in steps:
            if key in undo:
                outcome.add(shared.edit(self._applier, ref, change, show))
                self._applier.remember(key, None)
        return outcome

    def _override(self, version: Object | None) -> Object:
        if version is None:
            raise ClusterError(f"{CLUSTER_VERSION} is missing, so this is not OpenShift. Check the kubeconfig.")
        entry = _entry(version)
        if not dig(entry, "unmanaged"):
            had = "entry" if entry else "list" if "overrides" in version["spec"] else "nothing"
            self._applier.remember(_OVERRIDDEN, {"had": had})
            if entry:
                entry["unmanaged"] = True
            else:
                version["spec"]["overrides"] = [*_overrides(version), {**_OVERRIDE, "unmanaged": True}]
        return version

    def _scale_down(self, deployment: Object | None) -> Object | None:
        if deployment and _replicas(deployment):
            self._applier.remember(_SCALED, _replicas(deployment))
            deployment["spec"]["replicas"] = 0
        return deployment

    def _has_ended(self) -> bool:
        labels = dig(self._cluster.get(OPERATOR), "spec", "selector", "matchLabels", default={})
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        pods = self._cluster.items(POD, OPERATOR.namespace, selector) if selector else []
        return all(dig(pod, "status", "phase") in ("Failed", "Succeeded") for pod in pods)
