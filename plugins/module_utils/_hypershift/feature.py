"""The role hypershift_metrics: the sum of its parts, which share one record."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .._core.errors import InputError
from .._core.objects import Object, dig
from .._core.run import PLATFORM
from .._kube import alerts as alerting
from .._kube.reader import WORTH_A_LIST, Reader
from .._kube.stacks import Site
from .._lifecycle import cluster_wide, overview, stack_setup
from .._lifecycle.feature import Context, Decision, Edits, Feature, Paths
from .._lifecycle.user_workload import is_enabled
from . import alerts, estimate, metrics_sets
from .agent import names as agent
from .agent.feature import Managed
from .control_planes import HOSTED_CLUSTER
from .estate import PURPOSE, Estate
from .fleet.feature import Fleet
from .guests.feature import GuestPush
from .mirror.feature import Adoption
from .operator_set import OperatorSet
from .part import Part
from .settings import ROLE, VARIABLES
from .telemetry.feature import Forwarding
from .telemetry.rules import Telemetry
from .user_workload import UserWorkload, shared_settings

# Edits are made in this order, and undone in the opposite one.
PARTS: tuple[type[Part], ...] = (OperatorSet, UserWorkload, Forwarding, Adoption, Managed, GuestPush, Fleet)


def _why_not_applicable(context: Context) -> str:
    return "" if context.facts.serves(HOSTED_CLUSTER) else "the cluster has no HyperShift"


@dataclass(frozen=True)
class HyperShiftMetrics(Feature):
    role = ROLE
    variables = VARIABLES
    query = "sum by (_id, code) (rate(apiserver_request_total{job='apiserver', _id!=''}[5m]))"
    telemetry: Telemetry | None = None  # without it, the cluster's allow-list is read here
    changed_planes: Sequence[str] = ()  # their namespaces

    def is_partial(self, context: Context) -> bool:
        """Only where nothing but a plane's own objects depends on what is in its namespace."""
        is_few = context.writes_unattended and 0 < len(self.changed_planes) <= WORTH_A_LIST
        features, given = (context.recorded.get(key, {}) for key in ("features", "given"))
        is_plain = Adoption.name in features and GuestPush.name not in features and not given.get("clusters")
        return is_few and is_plain and is_enabled(context.facts)

    def _only(self, context: Context) -> Sequence[str]:
        return self.changed_planes if self.is_partial(context) else ()

    def _estate(self, context: Context, state: Object | None) -> Estate:
        settings, image = (state["given"], state["image"]) if state else ({}, "")
        return Estate(
            context, settings, image, self.telemetry, partial(overview.beside, self, context), self._only(context)
        )

    def _on(self, context: Context, state: Object) -> list[tuple[Part, Object]]:
        estate = self._estate(context, state)
        return [(part(estate), state["features"][part.name]) for part in PARTS if part.name in state["features"]]

    def decide(self, context: Context) -> Decision:
        return cluster_wide.decide(ROLE, context, self._install, _why_not_applicable)

    def _install(self, context: Context, settings: Mapping[str, Any]) -> Decision:
        # An earlier release may have recorded a pattern that Prometheus refuses.
        metrics_sets.read_extra(f"{ROLE}_sre_metrics", settings.get("sre_metrics", {}))
        estate = Estate(context, settings, filtered=self.telemetry, only=self._only(context))
        parts = [part for part in (kind(estate) for kind in PARTS) if part.is_on()]
        if {Adoption, Fleet} & {*map(type, parts)} == {Adoption} and not stack_setup.sees_platform(context):
            raise InputError(
                f"{ROLE}_fleet is false, and on this cluster our rules cannot read the platform's series, so no alert "
                "could tell of a new control plane. Leave the fleet exporter on."
            )
        own = {part.name: part.decide(dig(context.recorded, "features", part.name, default={})) for part in parts}
        return Decision(
            {"features": {name: decision.state for name, decision in own.items()}},
            notes=[line for decision in own.values() for line in decision.notes],
            warnings=[line for decision in own.values() for line in decision.warnings],
            moves=[line for decision in own.values() for line in decision.moves],
        )

    def home_site(self, context: Context, state: Object) -> Site:
        return context.site(PURPOSE, state)

    def objects(self, context: Context, state: Object) -> Sequence[Object]:
        # The notes on shared objects may be newer than the context's, and some objects follow them.
        context = replace(context, recorded={**context.recorded, "undo": state.get("undo", {})})
        objects = [item for part, own in self._on(context, state) for item in part.objects(own)]
        site, console = self.home_site(context, state), alerting.console_url(context.facts)
        own = list(alerts.of(site, state))
        if Managed.name in state["features"]:  # its rules go where its series are
            of_agent = alerts.of_agent(beside_agent := context.site(agent.NAME, state))
            if context.stack.name == PLATFORM:
                own += of_agent
            else:
                objects += alerting.objects(agent.NAME, beside_agent, of_agent, console)
        rules = alerting.objects("hypershift", site, own, console) if own else []
        return [*objects, site.manifest(), *context.stack.discovery(site.namespace), *rules]

    def edits(self, context: Context, state: Object | None) -> Edits:
        estate, states = self._estate(context, state), state["features"] if state else {}
        order = [
            *(part for part in reversed(PARTS) if part.name not in states),
            *(part for part in PARTS if part.name in states),
        ]
        own = [part(estate).edits(states.get(part.name)) for part in order]
        together = Edits(
            [edit for edits in own for edit in edits.before],
            [edit for edits in own for edit in edits.after],
            [need for edits in own for need in edits.needs],
        )
        namespaces = [estate.namespace, context.stack.namespace(agent.NAME)]
        return stack_setup.around(together, shared_settings(estate), state, namespaces, UserWorkload.name in states)

    def paths(self, context: Context, state: Object, now: Reader) -> Paths:
        return (path for part, own in self._on(context, state) for path in part.paths(own, now))

    def destinations(self, context: Context, state: Object) -> Sequence[str]:
        return [line for part, own in self._on(context, state) if (line := part.destination(own))]

    def dropped_secrets(self, context: Context, state: Object) -> Sequence[str]:
        return [name for part, _own in self._on(context, state) for name in part.dropped_secrets()]

    def preview(self, context: Context, state: Object) -> Sequence[str]:
        """It lists every plane's pods."""
        lines = estimate.expected_series(self._estate(context, state))
        return ["Expected from the hosted control planes:", *(f"  {line}" for line in lines)]
