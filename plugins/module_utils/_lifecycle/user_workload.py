"""The settings of user workload monitoring that roles share: its switch, and the exemption of our namespace's rules.

Each role that relies on one has a copy of what undoes it in its record, and the last of them to go restores it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Callable

from .._core import health, versions
from .._core.errors import ClusterError, InputError
from .._core.objects import (
    CLUSTER_VERSION,
    CONFIG_MAP,
    MANAGED_BY,
    MANAGER,
    NAMESPACE,
    Kind,
    Object,
    Ref,
    dig,
    labels_of,
)
from .._kube import home, monitoring_config, monitoring_stack, permissions, record
from .._kube.client import concurrently
from .._kube.reader import Reader
from .._kube.stacks import OF_USER_WORKLOAD
from .edits import Remember, Standing
from .feature import Context, Edit, Edits
from .shared_text import SharedText

OPT_OUT, PLATFORM = "openshift.io/user-monitoring", "openshift.io/cluster-monitoring"
SETTINGS = Ref(CONFIG_MAP, OF_USER_WORKLOAD.server_namespace, "user-workload-monitoring-config")
SWITCH = SharedText(
    monitoring_stack.CONFIG,
    "config.yaml",
    "user_workload",
    lambda text: f"enableUserWorkload: {str(monitoring_config.user_workload_enabled(text)).lower()}\n",
)
EXEMPTION = SharedText(
    SETTINGS,
    "config.yaml",
    "exemption",
    lambda text: f"{monitoring_config.EXEMPT}: [{home.OURS}]\n" if monitoring_config.exempts(text, home.OURS) else "",
)
KINDS = [
    Kind("monitoring.coreos.com", name)
    for name in ("ServiceMonitor", "PodMonitor", "Probe", "PrometheusRule", "AlertmanagerConfig")
]
_FIRST_WITH_EXEMPTIONS = "4.18"
_EARLIER_USERS = "user_workload_users"
_CONTROL_PLANE = "hypershift.openshift.io/hosted-control-plane"
_OVERRULED = (
    f"{monitoring_stack.RESOURCE} turns user workload monitoring off, and our enableUserWorkload overrules that"
)
_ALLOW = (
    f"Set its spec.userDefined.mode to {monitoring_stack.USER_WORKLOAD_ON}. To do without user workload monitoring, "
    "use blindspot_stack=platform and hypershift_metrics_mode=managed, or uninstall this role."
)
_OPERATOR_FIX = "Check it with `oc get clusteroperator monitoring`."


def _switch(reader: Reader) -> bool | None:
    return monitoring_config.user_workload_switch(SWITCH.text(reader.get(SWITCH.ref)))


def is_enabled(reader: Reader) -> bool:
    switch = _switch(reader)
    return (
        monitoring_stack.user_workload_mode(reader) == monitoring_stack.USER_WORKLOAD_ON if switch is None else switch
    )


def is_exempt(reader: Reader) -> bool:
    return monitoring_config.exempts(EXEMPTION.text(reader.get(SETTINGS)), home.OURS)


def allows_exemption(reader: Reader) -> bool:
    """During an upgrade, the monitoring operator may still be the earlier version's, which refuses the key."""
    status = dig(reader.get(CLUSTER_VERSION), "status", default={})
    completed = [one["version"] for one in status.get("history") or () if one.get("state") == "Completed"][:1]
    oldest = min(versions.key(one)[:2] for one in (dig(status, "desired", "version", default="4.0"), *completed))
    is_new_enough = oldest >= versions.key(_FIRST_WITH_EXEMPTIONS)[:2]
    return is_new_enough and monitoring_config.allows_exemptions(SWITCH.text(reader.get(SWITCH.ref)))


def watches(labels: Mapping[str, str]) -> bool:
    """Whether it takes monitors and rules from a namespace with these labels."""
    return labels.get(OPT_OUT) != "false" and labels.get(PLATFORM) != "true"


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


def watched_outside_planes(facts: Reader) -> list[Object]:
    """The monitors and rules that it would take. HyperShift gives every control plane some, whether it is on or not."""
    labels = {item["metadata"]["name"]: labels_of(item) for item in facts.items(NAMESPACE)}
    watched = {name for name, own in labels.items() if watches(own) and _CONTROL_PLANE not in own}
    items = (item for some in concurrently(facts.items, KINDS) for item in some)
    return [item for item in items if item["metadata"]["namespace"] in watched and watches(labels_of(item))]


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@dataclass(frozen=True)
class SharedSettings:
    """As one role sees them."""

    context: Context
    role: str
    watched: Callable[[Reader], Iterable[Object]] = watched_outside_planes

    @property
    def _facts(self) -> Reader:
        return self.context.facts

    def _peers_undo(self, key: str) -> Mapping[str, Any]:
        """All notes of another role that relies on this edit."""
        notes = (other.state.get("undo", {}) for other in record.others(self._facts, self.role))
        return next((undo for undo in notes if key in undo), {})

    def _copies(self, *keys: str) -> list[Edit]:
        theirs = {} if keys[0] in self.context.undo else self._peers_undo(keys[0])
        return [Remember(key, theirs[key]) for key in keys if key in theirs]

    def _needs(self, verbs: str, ref: Ref) -> list[permissions.Need]:
        return permissions.to(self._facts.cluster, verbs, CONFIG_MAP, ref.namespace)

    def check(self) -> None:
        if self._overrules_resource(self._facts):
            raise ClusterError(f"{_OVERRULED}, so nothing was changed. {_ALLOW}")
        if _switch(self._facts) is False and self.context.writes_unattended:
            raise ClusterError(
                f"{SWITCH.ref} turns user workload monitoring off, and reconcile does not undo that. To turn it on, "
                f"run blindspot.openshift.{self.role}, with the inventory and the variables that you install it with. "
                "To do without it, uninstall this role."
            )
        if not is_enabled(self._facts):
            require_managed(self._facts, SWITCH.ref)

    def _overrules_resource(self, reader: Reader) -> bool:
        """Whether our key would be all that keeps it on, against an admin's word."""
        if monitoring_stack.user_workload_mode(reader) != monitoring_stack.USER_WORKLOAD_OFF:
            return False
        return not _switch(reader) or SWITCH.undo_key in self.context.undo or bool(self._peers_undo(SWITCH.undo_key))

    def enabling(self) -> Edits:
        def enable(text: str | None, undo: Any) -> tuple[str, Any]:
            edit = monitoring_config.enable_user_workload(text, undo)
            return edit.text, edit.undo

        waits = OF_USER_WORKLOAD.prometheus(self._facts.cluster).needs if self.context.run.wait else []
        if not is_enabled(self._facts):
            dormant = Remember(_EARLIER_USERS, " ".join(sorted(self._users(with_peers=False))))
            return Edits([dormant, SWITCH.change(enable)], needs=self._needs("create patch", SWITCH.ref) + waits)
        if not _switch(self._facts):
            return Edits(needs=waits)
        return Edits([*self._copies(SWITCH.undo_key, _EARLIER_USERS), Standing(SWITCH.change(enable))], needs=waits)

    def exempting(self) -> Edits:
        def exempt(text: str | None, undo: Any) -> tuple[str, Any]:
            edit = monitoring_config.exempt(text, home.OURS, undo)
            return edit.text, edit.undo

        if is_exempt(self._facts):
            return Edits([*self._copies(EXEMPTION.undo_key), Standing(EXEMPTION.change(exempt))])
        require_managed(self._facts, SETTINGS)
        return Edits([EXEMPTION.change(exempt)], needs=self._needs("create patch", SETTINGS))

    def ending_exemption(self) -> Edits:
        if EXEMPTION.undo_key not in self.context.undo:
            return Edits()
        if self._peers_undo(EXEMPTION.undo_key):
            return Edits([Remember(EXEMPTION.undo_key, None)])
        edits = EXEMPTION.restore(
            self.context, lambda text, undo: monitoring_config.end_exemption(text, home.OURS, undo)
        )
        return Edits(edits, needs=self._needs("get patch delete", SETTINGS))

    def disabling(self) -> Edits:
        if SWITCH.undo_key not in self.context.undo:
            return Edits()
        edits: list[Edit] = []
        if self._peers_undo(SWITCH.undo_key):
            edits.append(Remember(SWITCH.undo_key, None))
        elif users := self._later_users():
            stays = f"User workload monitoring stays on, since others now use it: {listed(users)}."
            edits.append(Remember(SWITCH.undo_key, None, stays))
        else:
            reason = why_unmanaged(self._facts)
            idle = f"{SWITCH.ref} is restored, but that has no effect while {reason}." if reason else ""
            edits += SWITCH.restore(self.context, monitoring_config.restore_user_workload, idle)
        return Edits([*edits, Remember(_EARLIER_USERS, None)], needs=self._needs("get patch delete", SWITCH.ref))

    def outlasts_role(self) -> bool:
        """Whether it is on after a run that does not need it."""
        if not is_enabled(self._facts):
            return False
        key = SWITCH.undo_key
        return key not in self.context.undo or bool(self._peers_undo(key) or self._later_users())

    def _later_users(self) -> list[str]:
        """What lay dormant before we turned it on did not count on it."""
        earlier = set(self.context.undo.get(_EARLIER_USERS, "").split())
        return sorted(name for digest, name in self._users().items() if digest not in earlier)

    def _users(self, with_peers: bool = True) -> dict[str, str]:
        """By a short digest, which keeps the record small."""
        own = record.applyset_id(self.role)
        users = {
            str(Ref.of(item)): str(Ref.of(item))
            for item in self.watched(self._facts)
            if labels_of(item).get(record.PART_OF) != own and (with_peers or labels_of(item).get(MANAGED_BY) != MANAGER)
        }
        entries = monitoring_config.remote_writes(dig(self._facts.get(SETTINGS), "data", "config.yaml"))
        others = [entry for entry in entries if entry.get("name") != monitoring_config.TELEMETRY_WRITE]
        users.update({str(entry.get("url")): f"a remote write in {SETTINGS}" for entry in others})
        return {hashlib.sha256(key.encode()).hexdigest()[:8]: name for key, name in users.items()}

    def hops(self, now: Reader, needs_exemption: bool = False) -> Iterator[health.Hop]:
        try:
            problem, fix = None if is_enabled(now) else f"{SWITCH.ref} does not enable it", health.RERUN
            if self._overrules_resource(now):
                problem, fix = _OVERRULED, _ALLOW
            is_confined = needs_exemption and not (is_exempt(now) and allows_exemption(now))
        except InputError as error:
            problem, fix, is_confined = str(error), f"Remove that cause. {health.RERUN}", False
        yield health.check("enabled", problem, fix)
        if needs_exemption:
            confined = f"the rules in the namespace {home.OURS} may not read the platform's series"
            yield health.check("exemption", confined if is_confined else None)
        try:
            version = OF_USER_WORKLOAD.prometheus(now.cluster).api("status/buildinfo")["version"]
        except ClusterError as error:
            yield health.check("prometheus", str(error), _OPERATOR_FIX)
        else:
            yield health.check("prometheus", None, detail=version)
