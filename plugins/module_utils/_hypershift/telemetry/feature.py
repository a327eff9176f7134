"""Has user workload monitoring send the control planes' allow-listed series to Telemeter."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..._core import health
from ..._core.errors import ClusterError, InputError
from ..._core.objects import CLUSTER_VERSION, CONFIG_MAP, SECRET, Object, Ref, dig
from ..._kube import monitoring_config, permissions, yaml_document
from ..._kube.manifests import manifest
from ..._kube.permissions import Need
from ..._kube.prometheus import Prometheus
from ..._kube.reader import Reader
from ..._lifecycle import user_workload
from ..._lifecycle.edits import AfterSecret
from ..._lifecycle.feature import Decision, Edits, Paths
from ..._lifecycle.shared_text import SharedText
from .. import fixes, hypershift_operator
from ..part import Part
from ..settings import PREFIX, SELF_MANAGED
from . import checks, remote_write
from .discover import ALLOW_LIST

_PULL_SECRET = Ref(SECRET, "openshift-config", "pull-secret")
_REGISTRY = "cloud.openshift.com"
_NAMESPACE = user_workload.SETTINGS.namespace
QUEUE_MATCHERS = f'namespace="{_NAMESPACE}"', f'remote_name="{remote_write.ENTRY_NAME}"'
QUEUE = f"{{{', '.join(QUEUE_MATCHERS)}}}"
_LONGEST_SILENCE = 300
_PROXY = "proxyUrl"  # before 4.18, user workload monitoring does not get the cluster's proxy by itself


def _stored_entry(text: str | None) -> Object:
    entries = monitoring_config.remote_writes(text)
    return next((entry for entry in entries if entry.get("name") == remote_write.ENTRY_NAME), {})


def _our_entry(text: str | None) -> Object | None:
    """Without the admin's proxy, which is theirs to keep and may hold a password."""
    return {key: value for key, value in _stored_entry(text).items() if key != _PROXY} or None


_SETTINGS = SharedText(
    user_workload.SETTINGS,
    "config.yaml",
    "remote_write",
    lambda text: yaml_document.dump([entry]) if (entry := _our_entry(text)) else "",
)


def _settings(reader: Reader) -> str | None:
    return _SETTINGS.text(reader.get(_SETTINGS.ref))


class Forwarding(Part):
    name = "telemetry"

    def is_on(self) -> bool:
        return self.estate.mode == SELF_MANAGED

    @property
    def _url(self) -> str:
        return str(self.estate.setting("telemetry_url"))

    @cached_property
    def _token(self) -> str:
        """Empty where the cluster has no credentials for telemetry."""
        encoded = dig(self.facts.get(_PULL_SECRET), "data", ".dockerconfigjson")
        try:
            credential = encoded and dig(json.loads(base64.b64decode(encoded)), "auths", _REGISTRY, "auth")
        except ValueError:
            raise ClusterError(f"{_PULL_SECRET} does not hold valid JSON. Correct it.") from None
        cluster_id = dig(self.facts.get(CLUSTER_VERSION), "spec", "clusterID")
        return remote_write.token(cluster_id, credential) if credential and cluster_id else ""

    def _why_not_sent(self, reader: Reader) -> str:
        switch = user_workload.SWITCH
        others = [
            one
            for one in monitoring_config.remote_writes(_settings(reader))
            if one.get("name") != remote_write.ENTRY_NAME
        ]
        if not monitoring_config.telemetry_enabled(switch.text(reader.get(switch.ref))):
            return f"off: {switch.ref} opts out"
        if not self._token:
            return f"off: {_PULL_SECRET} has no credentials for {_REGISTRY}"
        if hypershift_operator.writes_telemetry(self.estate.operator):
            return f"left to HyperShift's operator, which runs with {hypershift_operator.TELEMETRY_FLAG}"
        if any(entry.get("url") == self._url for entry in others):
            return f"left to the remote write that {_SETTINGS.ref} already has for {self._url}"
        if not self.estate.telemetry.selectors:
            return f"off: {ALLOW_LIST} is missing, or allows nothing of a control plane"
        return ""

    def decide(self, earlier: Object) -> Decision:
        reason, telemetry = self._why_not_sent(self.facts), self.estate.telemetry
        state: Object = {"not_sent": reason} if reason else {"selectors": list(telemetry.selectors)}
        if not reason and self.estate.clusters is not None:  # HyperShift's own monitors scrape the others
            state["cluster_ids"] = sorted(plane.cluster_id for plane in self.estate.planes)
        if not reason and _our_entry(_settings(self.facts)) != self._entry(state):
            user_workload.require_managed(self.facts, _SETTINGS.ref)
        note = f"telemetry is {reason or f'sent to {self._url} ({len(telemetry.selectors)} selectors)'}"
        lacking = [f"Telemetry lacks {name}. {why}" for name, why in telemetry.unusable.items()]
        return Decision(state, [note], [*lacking, *telemetry.unreadable])

    def _entry(self, state: Object) -> Object:
        return remote_write.entry(state["selectors"], remote_write.ENTRY_NAME, self._url, state.get("cluster_ids"))

    def objects(self, state: Object) -> Sequence[Object]:
        if "selectors" not in state or not self._token:
            return []
        data = {remote_write.TOKEN_KEY: base64.b64encode(self._token.encode()).decode()}
        return [manifest("v1", "Secret", remote_write.ENTRY_NAME, _NAMESPACE, type="Opaque", data=data)]

    def edits(self, state: Object | None) -> Edits:
        def needs(verbs: str) -> list[Need]:
            return permissions.to(self.facts.cluster, verbs, CONFIG_MAP, _NAMESPACE)

        if not state or "selectors" not in state:  # the entry goes before its Secret does
            undoing = _SETTINGS.restore(
                self.estate.context,
                lambda text, undo: monitoring_config.remove_remote_write(text, remote_write.ENTRY_NAME, undo),
            )
            return Edits(before=undoing, needs=needs("get patch delete") if undoing else [])

        def with_entry(text: str | None, undo: Any) -> tuple[str, Any]:
            proxy = {key: value for key, value in _stored_entry(text).items() if key == _PROXY}
            edit = monitoring_config.set_remote_write(text, {**self._entry(state), **proxy}, undo)
            return edit.text, edit.undo

        # Without its Secret, the entry would keep user workload monitoring from taking any new configuration.
        secret = Ref(SECRET, _NAMESPACE, remote_write.ENTRY_NAME)
        edit = AfterSecret(_SETTINGS.change(with_entry), secret, "the remote write for telemetry")
        waits = Prometheus(self.facts.cluster).needs if self.estate.context.run.wait else []
        return Edits(after=[edit], needs=[*needs("get create patch"), *waits])

    def destination(self, state: Object) -> str:
        return f"the control planes' telemetry goes to {self._url}" if "selectors" in state else ""

    def paths(self, state: Object, now: Reader) -> Paths:
        yield "telemetry", self._hops(state, now)

    def _hops(self, state: Object, now: Reader) -> Iterator[health.Hop]:
        try:
            reason, entry = self._why_not_sent(now), _our_entry(_settings(now))
        except InputError as error:
            yield health.check("remote write", str(error), fixes.AFTER_THE_CAUSE)
            return
        if "selectors" not in state:
            problem = None if reason else "it could be sent now"
            yield health.check("remote write", problem, detail=reason, state=health.WARNING)
            return
        if reason:
            yield health.check("remote write", f"it is still configured, but should be {reason}")
        changed = f"{_SETTINGS.ref} has lost or changed the entry {remote_write.ENTRY_NAME}"
        yield health.check("remote write", changed if entry != self._entry(state) else None, detail=self._url)
        drift = checks.allow_list_drift(self.estate.telemetry, entry, state.get("cluster_ids"))
        yield health.check("allow-list drift", " ".join(drift), detail="none", state=health.WARNING)
        if self.verifies and (unreadable := self.estate.telemetry.unreadable):
            fix = "Use a newer promql-parser or a newer release of this collection."
            yield health.check("rule syntax", " ".join(unreadable), fix, state=health.WARNING)
        if any(self.estate.pods.values()):
            yield self._delivery()

    def _delivery(self) -> health.Hop:
        """Telemeter cannot be queried. The platform's Prometheus has the sender's own account of it."""

        def total(expression: str) -> float:
            return sum(series.value for series in Prometheus(self.facts.cluster).query(f"sum({expression})"))

        tried, refused = (
            f"prometheus_remote_storage_{name}{QUEUE}" for name in ("samples_total", "samples_failed_total")
        )
        newest = f"prometheus_remote_storage_queue_highest_sent_timestamp_seconds{QUEUE}"
        lately = total(f"increase({refused}[2m])")
        fix = (
            f"Read the receiver's answer in `oc -n {_NAMESPACE} logs prometheus-user-workload-0`. "
            f"Correct {PREFIX}telemetry_url, the proxy or the pull secret, and then {fixes.RUN_AGAIN}."
        )
        if (lately and lately > total(f"increase({tried}[2m])") / 2) or 0 < total(refused) >= total(tried):
            return health.check("delivery", f"{self._url} refuses the samples", fix)
        if not total(f"time() - {newest} < bool {_LONGEST_SILENCE}"):
            return health.check("delivery", f"{self._url} has taken no sample for {_LONGEST_SILENCE} s", fix)
        problem = f"{self._url} refused {lately:.0f} samples in two minutes" if lately else None
        return health.check("delivery", problem, fix, f"{total(tried):.0f} samples sent", health.WARNING)
