"""The role hypershift_metrics: the sum of its features."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._core import inputs, run
from .._core.objects import Object
from .._kube import manifests
from .._kube.applier import Applier, Outcome
from .._kube.permissions import Need
from .._lifecycle.cluster_role import ClusterRole
from . import estate, estimate, metrics_sets
from .agent.feature import Managed
from .control_planes import HOSTED_CLUSTER
from .fleet.feature import Fleet
from .guests.feature import GuestPush
from .mirror.feature import Adoption
from .operator_set import OperatorSet
from .part import Feature, Paths
from .telemetry.feature import Forwarding
from .user_workload import UserWorkload

# Edits are made in this order, and undone in the opposite one.
FEATURES: tuple[type[Feature], ...] = (OperatorSet, UserWorkload, Forwarding, Adoption, Managed, GuestPush, Fleet)

READERS: dict[str, inputs.Reader[Any]] = {
    "state": run.state,
    **estate.READERS,
    **{name: reader for feature in FEATURES for name, reader in feature.readers.items()},
}
PROGRAMS = tuple(program for feature in FEATURES for program in feature.programs)


class HyperShiftMetrics(ClusterRole):
    query = 'sum by (_id, code) (rate(apiserver_request_total{job="apiserver", _id!=""}[5m]))'

    def __init__(self, applier: Applier, options: Mapping[str, Any]) -> None:
        super().__init__(applier, options)
        self._context = estate.Context(self)
        self._features = [feature(self._context) for feature in FEATURES]
        self._installs = False

    def step(self) -> Object:
        is_check = self.applier.check_mode
        result = super().step()
        # It lists every plane's pods, which a rerun can do without.
        if self._step == "plan" and self._installs and (is_check or not result["unchanged"]):
            result["expected"] = estimate.expected_series(self._context)
            self.applier.require()
        return result

    def why_not_applicable(self) -> str:
        return "" if self.cluster.resource(HOSTED_CLUSTER) else "the cluster has no HyperShift"

    def state(self, given: Mapping[str, Any], old: Object) -> Object:
        # An earlier release may have recorded a pattern that Prometheus refuses.
        metrics_sets.read_extra(f"{estate.PREFIX}sre_metrics", given.get("sre_metrics", {}))
        self._context.settings = given
        self._context.recorded_clusters = old.get("given", {}).get("clusters", [])
        earlier = old.get("features", {})
        states = {one.name: one.state(earlier.get(one.name, {})) for one in self._features if one.is_on()}
        self._installs = True
        self.applier.require()  # a refused read must not pass for an absent object
        return {"features": states}

    def objects(self, state: Object) -> Sequence[Object]:
        objects = [item for feature, own in self._on(state) for item in feature.objects(own)]
        if any(item["metadata"].get("namespace") == estate.NAMESPACE for item in objects):
            objects.append(manifests.manifest("v1", "Namespace", estate.NAMESPACE, labels=manifests.PLATFORM_MONITORED))
            objects += manifests.discovery_grant("prometheus-k8s", estate.NAMESPACE)
        return objects

    def needs(self, old: Object, new: Object | None) -> list[Need]:
        states = new["features"] if new else {}
        return [need for feature in self._features for need in feature.needs(states.get(feature.name))]

    def edit_before(self, old: Object, new: Object | None) -> Outcome:
        on = dict(self._on(new)) if new else {}
        outcome = Outcome()
        for feature in [*(one for one in reversed(self._features) if one not in on), *on]:
            outcome.add(feature.edit_before(on.get(feature)))
        return outcome

    def edit_after(self, new: Object) -> Outcome:
        outcome = Outcome()
        for feature, own in self._on(new):
            outcome.add(feature.edit_after(own))
        return outcome

    def paths(self, state: Object) -> Paths:
        return (path for feature, own in self._on(state) for path in feature.paths(own))

    def moves(self, old: Object, new: Object) -> list[str]:
        earlier = old.get("features", {})
        return [line for one, own in self._on(new) if one.name in earlier for line in one.moves(earlier[one.name], own)]

    def _on(self, state: Object) -> Iterator[tuple[Feature, Object]]:
        self._context.settings, self._context.image = state["given"], state["image"]
        self._context.recorded_clusters = state["given"].get("clusters", [])
        return ((one, state["features"][one.name]) for one in self._features if one.name in state["features"])
