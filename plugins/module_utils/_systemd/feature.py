"""The role systemd_exporter: our own DaemonSet, or a side-car in node-exporter, and never both."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from .._core import health
from .._core.objects import Object
from .._kube import permissions, shared
from .._kube.applier import Outcome
from .._kube.permissions import Need
from .._kube.rollouts import Rollouts
from .._lifecycle.cluster_role import ClusterRole
from . import checks, monitoring_operator, series, settings, sidecar
from . import objects as render
from . import units as systemd_units
from .monitoring_operator import MonitoringOperator
from .objects import DAEMON_SET, NODE_EXPORTER
from .settings import SIDECAR

PROGRAM = "_systemd.program.exporter"


def _is_sidecar(state: Object | None) -> bool:
    return bool(state and state.get("mode") == SIDECAR)


class SystemdExporter(ClusterRole):
    query = series.CRASH_LOOP_QUERY

    @cached_property
    def _operator(self) -> MonitoringOperator:
        return MonitoringOperator(self.applier)

    @cached_property
    def _rollouts(self) -> Rollouts:
        return Rollouts(self.applier)

    def state(self, given: Mapping[str, Any], old: Object) -> Object:
        units = systemd_units.with_defaults(given.get("units", ["defaults"]))
        upstream = {"image": given["image"], "version": settings.upstream_version(given)} if "image" in given else None
        mode = self._mode(given, old)
        self.notes.append(f"mode {mode}, {len(units)} units listed")
        if upstream and not upstream["version"]:
            self.warnings.append(
                "The tag of systemd_exporter_image names no version, so it gets the flags of 0.5.0 and later. "
                "Set systemd_exporter_image_version to say which it is."
            )
        if mode == SIDECAR:
            self.warnings.append(f"Mode sidecar relies on an unmanaged operator. That {settings.UNMANAGED_COST}.")
        elif given.get("unmanage_cmo"):
            self.warnings.append("systemd_exporter_unmanage_cmo has no effect without systemd_exporter_mode=sidecar.")
        return {"mode": mode, "units": units, "upstream": upstream}

    def _mode(self, given: Mapping[str, Any], old: Object) -> str:
        stopped, obstacle = self._operator.is_stopped(), ""
        if stopped or given.get("mode") == SIDECAR:
            if not sidecar.has_textfile_volume(self.reader.get(NODE_EXPORTER)):
                obstacle = f"{NODE_EXPORTER} is missing or has no volume {render.TEXTFILE_VOLUME}"
            elif checks.configured_profile(self.reader) != "full":
                obstacle = "the collection profile in cluster-monitoring-config drops node_exporter's systemd series"
        if self.reader.refused:  # the run ends with the list of what is missing
            return SIDECAR if given.get("mode") == SIDECAR else settings.DAEMONSET
        by_us = monitoring_operator.stopped_by_us(old)
        return settings.choose_mode(given, stopped=stopped, by_us=by_us, obstacle=obstacle)

    def objects(self, state: Object) -> Sequence[Object]:
        return render.objects(state, self.programs[PROGRAM])

    def needs(self, old: Object, new: Object | None) -> list[Need]:
        needs = []
        if sidecar.is_present(self.reader.get(NODE_EXPORTER)) or _is_sidecar(new):
            needs += permissions.to(self.cluster, "get patch", NODE_EXPORTER.kind, NODE_EXPORTER.namespace)
            needs += self._rollouts.needs(NODE_EXPORTER)
        if old.get("mode") == settings.DAEMONSET:
            needs += self._rollouts.needs(DAEMON_SET)
        stops = _is_sidecar(new) and not self._operator.is_stopped()
        if stops or (monitoring_operator.stopped_by_us(old) and not _is_sidecar(new)):
            needs += self._operator.needs
        return needs

    def edit_before(self, old: Object, new: Object | None) -> Outcome:
        outcome = Outcome()
        if self.reader.refused:
            return outcome
        if old.get("mode") == settings.DAEMONSET and (new is None or _is_sidecar(new)):
            outcome.add(self._rollouts.remove(DAEMON_SET))
        if not _is_sidecar(new):
            outcome.add(self._put_sidecar({}))
            outcome.add(self._rollouts.finish(NODE_EXPORTER, sidecar.runs_in))
            outcome.add(self._operator.restore(old.get("undo", {})))
        return outcome

    def edit_after(self, new: Object) -> Outcome:
        if not _is_sidecar(new):
            return self._rollouts.finish(DAEMON_SET)
        outcome = self._operator.stop() if new["given"].get("unmanage_cmo") else Outcome()
        outcome.add(self._put_sidecar(render.sidecar(new, self.programs[PROGRAM])))
        outcome.add(self._rollouts.finish(NODE_EXPORTER))
        return outcome

    def _put_sidecar(self, parts: sidecar.Parts) -> Outcome:
        return shared.edit(self.applier, NODE_EXPORTER, lambda live: sidecar.with_parts(live, parts), sidecar.show)

    def moves(self, old: Object, new: Object) -> list[str]:
        def image(state: Object) -> str:
            return str((state.get("upstream") or {}).get("image", "our own"))

        pairs = {"mode": (old.get("mode"), new["mode"]), "exporter": (image(old), image(new))}
        return [f"systemd_exporter's {what}: {was} -> {now}" for what, (was, now) in pairs.items() if was != now]

    def paths(self, state: Object) -> Iterable[tuple[str, Iterable[health.Hop]]]:
        hops = checks.Hops(self.reader, self.cluster, self.prometheus)
        if not _is_sidecar(state):
            return [(state["mode"], hops.of_daemon_set())]
        # Another release packs another program, so there only the side-car's presence can be checked.
        comparable = self.applier.record().release == self.run.release
        parts = render.sidecar(state, self.programs[PROGRAM]) if comparable else None
        return [(SIDECAR, hops.of_sidecar(parts, self._operator))]
