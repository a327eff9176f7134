"""Turns user workload monitoring on, and off again unless others have come to use it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from .._core import health
from .._core.errors import ClusterError, InputError
from .._core.objects import CLUSTER_VERSION, CONFIG_MAP, Kind, Object, Ref, dig, labels_of
from .._kube import monitoring_stack, permissions
from .._kube.prometheus import Prometheus
from .._kube.reader import Reader
from .._kube.record import PART_OF, applyset_id
from .._lifecycle.edits import Remember, Standing
from .._lifecycle.feature import Decision, Edit, Edits, Paths
from . import fixes, monitoring_config
from .control_planes import COREOS, is_hypershifts
from .discover import Discovery
from .part import Part
from .settings import SELF_MANAGED
from .shared_text import SharedText
from .telemetry import remote_write

NAMESPACE = "openshift-user-workload-monitoring"
OPT_OUT = "openshift.io/user-monitoring"
PLATFORM = "openshift.io/cluster-monitoring"
SETTINGS = Ref(CONFIG_MAP, NAMESPACE, "user-workload-monitoring-config")
SWITCH = SharedText(
    monitoring_stack.CONFIG,
    "config.yaml",
    "user_workload",
    lambda text: f"enableUserWorkload: {str(monitoring_config.user_workload_enabled(text)).lower()}\n",
)

_KINDS = [
    Kind(COREOS, name) for name in ("ServiceMonitor", "PodMonitor", "Probe", "PrometheusRule", "AlertmanagerConfig")
]
_EARLIER_USERS = "user_workload_users"
_OVERRULED = (
    f"{monitoring_stack.RESOURCE} turns user workload monitoring off, and our enableUserWorkload overrules that"
)
_ALLOW = (
    f"Set its spec.userDefined.mode to {monitoring_stack.USER_WORKLOAD_ON}. To do without user workload monitoring, "
    "use hypershift_metrics_mode=managed, or uninstall this role."
)


def _switch(reader: Reader) -> bool | None:
    return monitoring_config.user_workload_switch(SWITCH.text(reader.get(SWITCH.ref)))


def is_enabled(reader: Reader) -> bool:
    switch = _switch(reader)
    return (
        monitoring_stack.user_workload_mode(reader) == monitoring_stack.USER_WORKLOAD_ON if switch is None else switch
    )


def prometheus(reader: Reader) -> Prometheus:
    return Prometheus(reader.cluster, NAMESPACE, "user-workload")


def watches(labels: Mapping[str, str]) -> bool:
    """Whether it takes monitors and rules from a namespace with these labels."""
    return labels.get(OPT_OUT) != "false" and labels.get(PLATFORM) != "true"


def foreign_objects(discovery: Discovery) -> list[Object]:
    """The monitors and rules, anywhere, that are neither HyperShift's nor ours, and have not opted out."""
    planes, ours = {plane.namespace for plane in discovery.planes}, applyset_id("hypershift_metrics")
    return [
        item
        for item in discovery.around_planes(*_KINDS)
        if labels_of(item).get(PART_OF) != ours
        and labels_of(item).get(OPT_OUT) != "false"
        and not (item["metadata"]["namespace"] in planes and is_hypershifts(item))
    ]


def why_unmanaged(reader: Reader) -> str:
    for override in dig(reader.get(CLUSTER_VERSION), "spec", "overrides", default=[]):
        if override.get("unmanaged") and (override["kind"], override["name"]) == (
            "Deployment",
            "cluster-monitoring-operator",
        ):
            return "spec.overrides of the ClusterVersion makes the cluster monitoring operator unmanaged"
    return ""


def require_managed(reader: Reader, ref: Ref) -> None:
    if reason := why_unmanaged(reader):
        raise ClusterError(
            f"{ref} must change, but {reason}. The change would have no effect, or one at an unknown time, so nothing "
            "was changed. Remove that override first; systemd_exporter's mode sidecar sets it."
        )


class UserWorkload(Part):
    name = "user_workload"

    def is_on(self) -> bool:
        return self.estate.mode == SELF_MANAGED

    def decide(self, earlier: Object) -> Decision:
        context = self.estate.context
        if self._overrules_resource(self.facts):
            raise ClusterError(f"{_OVERRULED}, so nothing was changed. {_ALLOW}")
        if _switch(self.facts) is False and context.writes_unattended:
            raise ClusterError(
                f"{SWITCH.ref} turns user workload monitoring off, and reconcile does not undo that. To turn it on, "
                f"{fixes.RUN_AGAIN}. To do without it, uninstall this role."
            )
        if not is_enabled(self.facts):
            require_managed(self.facts, SWITCH.ref)
        return Decision({})

    def _overrules_resource(self, reader: Reader) -> bool:
        """Whether our key would be all that keeps it on, against an admin's word."""
        is_theirs = _switch(reader) and SWITCH.undo_key not in self.estate.context.undo
        return not is_theirs and monitoring_stack.user_workload_mode(reader) == monitoring_stack.USER_WORKLOAD_OFF

    def edits(self, state: Object | None) -> Edits:
        if state is None:
            return self._restoration()

        def enable(text: str | None, undo: Any) -> tuple[str, Any]:
            edit = monitoring_config.enable_user_workload(text, undo)
            return edit.text, edit.undo

        waits = prometheus(self.facts).needs if self.estate.context.run.wait else []
        if is_enabled(self.facts):
            return Edits(after=[Standing(SWITCH.change(enable))] if _switch(self.facts) else [], needs=waits)
        needs = permissions.to(self.facts.cluster, "create patch", CONFIG_MAP, SWITCH.ref.namespace)
        dormant = Remember(_EARLIER_USERS, " ".join(sorted(self._users())))
        return Edits(after=[dormant, SWITCH.change(enable)], needs=needs + waits)

    def _restoration(self) -> Edits:
        context = self.estate.context
        if SWITCH.undo_key not in context.undo:
            return Edits()
        edits: list[Edit] = []
        if users := self._later_users():
            stays = f"User workload monitoring stays on, since others now use it: {listed(users)}."
            edits.append(Remember(SWITCH.undo_key, None, stays))
        else:
            reason = why_unmanaged(self.facts)
            idle = f"{SWITCH.ref} is restored, but that has no effect while {reason}." if reason else ""
            edits += SWITCH.restore(context, monitoring_config.restore_user_workload, idle)
        needs = permissions.to(self.facts.cluster, "get patch delete", CONFIG_MAP, SWITCH.ref.namespace)
        return Edits(before=[*edits, Remember(_EARLIER_USERS, None)], needs=needs)

    def outlasts_us(self) -> bool:
        """Whether it is on after a run in a mode that does not need it."""
        is_ours = SWITCH.undo_key in self.estate.context.undo
        return is_enabled(self.facts) and (not is_ours or bool(self._later_users()))

    def _later_users(self) -> list[str]:
        """What lay dormant before we turned it on did not count on it."""
        earlier = set(self.estate.context.undo.get(_EARLIER_USERS, "").split())
        return sorted(name for digest, name in self._users().items() if digest not in earlier)

    def _users(self) -> dict[str, str]:
        """By a short digest, which keeps the record small."""
        discovery = self.estate.discovery
        # Planes that we opted out are about to be watched again, or were when we turned it on.
        ours = self.estate.opted_out_by_us
        watched = {name for name, item in discovery.namespaces.items() if name in ours or watches(labels_of(item))}
        names = [str(Ref.of(item)) for item in foreign_objects(discovery) if item["metadata"]["namespace"] in watched]
        entries = monitoring_config.remote_writes(dig(self.facts.get(SETTINGS), "data", "config.yaml"))
        others = [entry for entry in entries if entry.get("name") != remote_write.ENTRY_NAME]
        users = {name: name for name in names}
        users.update({str(entry.get("url")): f"a remote write in {SETTINGS}" for entry in others})
        return {hashlib.sha256(key.encode()).hexdigest()[:8]: name for key, name in users.items()}

    def paths(self, state: Object, now: Reader) -> Paths:
        yield "user workload monitoring", self._hops(now)

    def _hops(self, now: Reader) -> Iterator[health.Hop]:
        try:
            problem, fix = None if is_enabled(now) else f"{SWITCH.ref} does not enable it", health.RERUN
            if self._overrules_resource(now):
                problem, fix = _OVERRULED, _ALLOW
        except InputError as error:
            problem, fix = str(error), fixes.AFTER_THE_CAUSE
        yield health.check("enabled", problem, fix)
        try:
            version = prometheus(now).api("status/buildinfo")["version"]
        except ClusterError as error:
            yield health.check("prometheus", str(error), "Check it with `oc get clusteroperator monitoring`.")
        else:
            yield health.check("prometheus", None, detail=version)


def listed(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
