"""The role systemd_exporter: our own DaemonSet, or a side-car in node-exporter, and never both."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._core.errors import ClusterError, InputError
from .._core.objects import Object, dig
from .._core.run import PLATFORM
from .._kube import alerts as alerting
from .._kube import manifests, monitoring_stack, node_series, permissions, rollouts
from .._kube.applier import Outcome
from .._kube.permissions import Need
from .._kube.reader import Reader
from .._kube.rollouts import Rollouts
from .._kube.stacks import Site
from .._lifecycle import cluster_wide, stack_setup
from .._lifecycle.edits import Procedure, SharedEdit
from .._lifecycle.feature import Context, Decision, Edit, Edits, Feature, Paths
from .._lifecycle.user_workload import SharedSettings
from . import alerts, checks, monitoring_operator, objects, series, settings, sidecar, units
from .objects import NODE_EXPORTER, daemon_set_in
from .settings import DAEMONSET, ROLE, SIDECAR, VARIABLES

PROGRAM = "_systemd.program.exporter"


def _mode(context: Context, given: Mapping[str, Any]) -> str:
    if context.stack.name != PLATFORM:
        if given.get("mode") == SIDECAR:
            raise InputError(
                f"systemd_exporter_mode is sidecar, which edits {NODE_EXPORTER}. Red Hat supports no change of its "
                f"monitoring stack, so blindspot_stack: {context.stack.name} cannot have it. Use "
                "systemd_exporter_mode=daemonset, which gives the same series."
            )
        return DAEMONSET
    stopped, obstacle = monitoring_operator.is_stopped(context.facts), ""
    if context.writes_unattended:  # an admin has moved the operator, for their own reasons
        if context.recorded.get("mode") == DAEMONSET:
            return DAEMONSET
        if not stopped and given.get("unmanage_cmo") and given.get("mode") == SIDECAR:
            raise ClusterError(
                f"{monitoring_operator.OPERATOR} runs again, and reverts the side-car. reconcile does not stop it. "
                "Run blindspot.openshift.systemd_exporter with your usual variables to stop it, or with "
                "-e systemd_exporter_mode=daemonset to do without that."
            )
    if stopped or given.get("mode") == SIDECAR:
        if not sidecar.has_textfile_volume(context.facts.get(NODE_EXPORTER)):
            obstacle = f"{NODE_EXPORTER} is missing or has no volume {objects.TEXTFILE_VOLUME}"
        elif monitoring_stack.collection_profile(context.facts) != "full":
            obstacle = "the monitoring stack's collection profile drops node_exporter's systemd series"
    by_us = monitoring_operator.stopped_by_us(context.undo)
    return settings.choose_mode(given, stopped=stopped, by_us=by_us, obstacle=obstacle)


def _moves(old: Mapping[str, Any], new: Object) -> list[str]:
    def described(state: Mapping[str, Any]) -> dict[str, str]:
        return {"mode": state["mode"], "exporter": dig(state, "upstream", "image", default="our own")}

    was, now = described(old) if "mode" in old else {}, described(new)
    return [f"systemd_exporter's {what}: {was[what]} -> {now[what]}" for what in was if was[what] != now[what]]


def _install(context: Context, given: Mapping[str, Any]) -> Decision:
    listed = units.with_defaults(VARIABLES.value(given, "units"))
    upstream = {"image": given["image"], "version": settings.upstream_version(given)} if "image" in given else None
    mode, warnings = _mode(context, given), []
    if upstream and not upstream["version"]:
        warnings.append(
            "The tag of systemd_exporter_image names no version, so it gets the flags of 0.5.0 and later. "
            "Set systemd_exporter_image_version to say which it is."
        )
    if mode == SIDECAR:
        warnings.append(f"Mode sidecar relies on an unmanaged operator. That {settings.UNMANAGED_COST}.")
    elif given.get("unmanage_cmo"):
        warnings.append("systemd_exporter_unmanage_cmo has no effect without systemd_exporter_mode=sidecar.")
    state = {"mode": mode, "units": listed, "upstream": upstream}
    return Decision(state, [f"mode {mode}, {len(listed)} units listed"], warnings, _moves(context.recorded, state))


def _put_sidecar(parts: sidecar.Parts) -> SharedEdit:
    return SharedEdit(
        NODE_EXPORTER,
        lambda live, undo: (sidecar.with_parts(live, parts), undo),
        sidecar.show,
        part=lambda item: manifests.partial(item, spec={"template": {"spec": dict(parts)}}) if parts else None,
    )


def _needs(context: Context, mode: str | None) -> list[Need]:
    facts, needs = context.facts, []
    if sidecar.is_present(facts.get(NODE_EXPORTER)) or mode == SIDECAR:
        needs += permissions.to(facts.cluster, "get patch", NODE_EXPORTER.kind, NODE_EXPORTER.namespace)
        needs += rollouts.needs(facts, context.run, NODE_EXPORTER)
    if context.recorded.get("mode") == DAEMONSET:
        needs += rollouts.needs(facts, context.run, daemon_set_in(context.recorded_stack))
    stops = mode == SIDECAR and not monitoring_operator.is_stopped(facts)
    if stops or (monitoring_operator.stopped_by_us(context.undo) and mode != SIDECAR):
        needs += monitoring_operator.needs(facts.cluster)
    return needs


class SystemdExporter(Feature):
    role = ROLE
    variables = VARIABLES
    query = series.CRASH_LOOP_QUERY.replace('"', "'")

    def decide(self, context: Context) -> Decision:
        return cluster_wide.decide(ROLE, context, _install)

    def home_site(self, context: Context, state: Object) -> Site:
        site = context.site(objects.NAME, state)
        return replace(site, namespace=NODE_EXPORTER.namespace) if state["mode"] == SIDECAR else site

    def objects(self, context: Context, state: Object) -> Sequence[Object]:
        site = self.home_site(context, state)
        return [
            *objects.objects(state, context.program(PROGRAM), context.stack),
            *node_series.objects(site, state["image"], context.program),
            *alerting.objects(objects.SIDECAR, site, alerts.of(state, site), alerting.console_url(context.facts)),
        ]

    def edits(self, context: Context, state: Object | None) -> Edits:
        mode = state["mode"] if state else None
        before: list[Edit] = []
        after: list[Edit] = []
        earlier, daemon_set = daemon_set_in(context.recorded_stack), daemon_set_in(context.stack)
        if context.recorded.get("mode") == DAEMONSET and (mode != DAEMONSET or context.moves_stack):
            before.append(
                Procedure("remove the DaemonSet", lambda one: Rollouts(one).remove(earlier), lambda _one: Outcome())
            )
        if state and mode == SIDECAR:
            after += monitoring_operator.stop() if state["given"].get("unmanage_cmo") else []
            after.append(_put_sidecar(objects.sidecar(state, context.program(PROGRAM))))
            after.append(Procedure("roll the side-car out", lambda applier: Rollouts(applier).finish(NODE_EXPORTER)))
        else:
            before.append(_put_sidecar({}))
            before.append(
                Procedure(
                    "roll the side-car away", lambda applier: Rollouts(applier).finish(NODE_EXPORTER, sidecar.runs_in)
                )
            )
            before += monitoring_operator.restore(context.undo)
        if mode == DAEMONSET:
            after.append(Procedure("roll the DaemonSet out", lambda applier: Rollouts(applier).finish(daemon_set)))
        own = Edits(before, after, _needs(context, mode))
        return stack_setup.around(own, SharedSettings(context, ROLE), state, [daemon_set.namespace])

    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        if state["mode"] != SIDECAR:
            nodes = node_series.hops(context.site(objects.NAME, state), now.cluster)
            return [(state["mode"], checks.Hops(now, context.stack).of_daemon_set()), (node_series.NAME, nodes)]
        # Another release packs another program, so there only the side-car's presence can be checked.
        comparable = context.recorded_release == context.run.release
        parts = objects.sidecar(state, context.program(PROGRAM)) if comparable else None
        return [(SIDECAR, checks.Hops(now, context.stack).of_sidecar(parts, context.run.operation == "verify"))]
