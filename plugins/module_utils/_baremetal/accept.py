"""Accepts changes, which ends their alerts, by taking them out of the stored baseline."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._core import inputs
from .._core.errors import ClusterError, InputError
from .._core.objects import CONFIG_MAP, Object, Ref
from .._kube import diff, permissions, record, stacks
from .._kube.applier import Applier, Change, Outcome
from .._kube.client import ApiError, concurrently
from . import names, places
from .hardware import baseline
from .hardware.history import Event, History

_ATTEMPTS = 10
_LISTED = 20
_REMAKE = "Run blindspot.openshift.baremetal_hw"


def _line(key: str, event: Event) -> str:
    one = event.change
    part = one.part if one.part == one.component else f"{one.component} {one.part}"
    return f"{key.lstrip('/')}: {part} {one.change} ({event.source}): {one.old} -> {one.new}"


def _names_of(key: str) -> set[str]:
    return {key, key.partition("/")[2]}


class Acceptance:
    def __init__(self, applier: Applier, given: Mapping[str, Any]) -> None:
        self._applier, self._cluster = applier, applier.cluster
        self._hosts = set(given.get("hosts", ()))
        self._components = given.get("components") or names.COMPONENTS
        self._resets = given.get("reset", False)

    def run(self) -> Object:
        installed = record.read(self._cluster, self._applier.role)
        namespace = places.of_programs(stacks.BY_NAME[installed.stack])
        if not installed.exists:
            raise ClusterError("baremetal_hw is not installed, so there is no change to accept.")
        refs = [Ref(CONFIG_MAP, namespace, name) for name in baseline.SHARDS]
        outcome, histories = Outcome(), {}
        for ref, item in zip(refs, concurrently(self._cluster.get, refs)):
            try:
                histories.update(baseline.decode(item))
            except baseline.UnreadableError as error:
                if not (self._resets and item):
                    fix = "Restore it, or set baremetal_hw_accept_reset=true" if item else _REMAKE
                    outcome.warnings.append(f"{ref} {error}. {fix}.")
        self._check_hosts(histories)
        self._applier.require(permissions.to(self._cluster, "patch", CONFIG_MAP, namespace))
        for edited in concurrently(self._edit, refs):
            outcome.add(edited)
        return outcome.result()

    def _check_hosts(self, histories: Mapping[str, str]) -> None:
        if not self._hosts and not self._resets:
            lines = [_line(key, one) for key, text in histories.items() for one in History(json.loads(text)).events]
            raise InputError(
                "Set baremetal_hw_accept_hosts to the hosts whose changes you accept, or to all. "
                f"Open changes ({len(lines)}): {'; '.join(sorted(lines)[:_LISTED]) or 'none'}."
            )
        for name in sorted(self._hosts - {"all"}):
            keys = sorted(key for key in histories if name in _names_of(key))
            if not keys:
                known = sorted(key.partition("/")[2] for key in histories)
                hint = inputs.suggestion(name, known)[:300] if known else ""
                raise InputError(f"baremetal_hw_accept_hosts names {name}, which the baseline does not have. {hint}")
            if len(keys) > 1:
                raise InputError(f"baremetal_hw_accept_hosts names {name}. Write which one: {', '.join(keys)}.")

    def _edit(self, ref: Ref) -> Outcome:
        for _attempt in range(_ATTEMPTS):
            item = self._cluster.get(ref)
            try:
                hosts = baseline.decode(item)
                lines = self._accept(hosts)
            except baseline.UnreadableError as error:
                hosts, lines = {}, [f"reset {ref}, which {error}"] if self._resets else []
            if not lines or item is None:
                return Outcome()
            try:
                if not self._applier.check_mode:
                    self._cluster.patch(ref, baseline.patch(hosts, item["metadata"]["resourceVersion"]))
            except ApiError as error:
                if error.status != 409:
                    raise
            else:
                shown = [diff.of_texts(ref, "\n".join(lines) + "\n", "")] if self._applier.show_diff else []
                return Outcome([Change.of("accept", ref, line) for line in lines], shown)
        raise ClusterError(f"The collector keeps changing {ref}, so its changes were not accepted. Run again.")

    def _accept(self, hosts: dict[str, str]) -> list[str]:
        lines = []
        for key in [key for key in hosts if self._hosts & {"all", *_names_of(key)}]:
            history = History(json.loads(hosts[key]))
            accepted = [event for event in history.events if event.change.component in self._components]
            history.events = [event for event in history.events if event not in accepted]
            hosts[key] = history.text()
            lines += [f"accept {_line(key, event)}" for event in accepted]
        return lines
