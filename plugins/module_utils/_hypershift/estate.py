"""What the role's features share: the settings, and facts that are read from the cluster once."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from .._core import inputs
from .._core.objects import CONFIG_MAP, PROMETHEUS_RULE, Object, Ref, dig
from .._lifecycle.cluster_role import ClusterRole
from . import control_planes, hypershift_operator, metrics_sets, sre_config
from .control_planes import ControlPlane
from .discover import Discovery, pods
from .metrics_sets import MetricsSet
from .scrape_sources import Pod
from .telemetry import allow_list, rules
from .telemetry.rules import Telemetry

PREFIX = "hypershift_metrics_"
NAMESPACE = "openshift-hypershift-metrics"  # for our programs
SELF_MANAGED, MANAGED = "self_managed", "managed"
SRE_CONFIG = Ref(CONFIG_MAP, hypershift_operator.OPERATOR.namespace, sre_config.CONFIG_MAP)
ALLOW_LIST = Ref(CONFIG_MAP, "openshift-monitoring", allow_list.CONFIG_MAP)
OPT_OUT_UNDO = "opt_out_"  # and the feature's name

READERS: dict[str, inputs.Reader[Any]] = {
    "mode": inputs.choice(SELF_MANAGED, MANAGED),
    "set": metrics_sets.read_name,
    "sre_metrics": metrics_sets.read_extra,
    "clusters": inputs.list_of(inputs.text),
}


class Context:
    def __init__(self, role: ClusterRole) -> None:
        self.role = role
        self.discovery = Discovery(role.reader)
        # In `verify` both are the recorded ones.
        self.settings: Mapping[str, Any] = {}
        self.image = ""
        self.recorded_clusters: list[str] = []  # named in an earlier run, so no mistake if they are gone

    @property
    def mode(self) -> str:
        return str(self.settings.get("mode", SELF_MANAGED))

    @cached_property
    def planes(self) -> list[ControlPlane]:
        """The live planes that `clusters` chooses."""
        planes, wanted = self.discovery.planes, self.settings.get("clusters")
        self.role.applier.require()
        if not wanted:
            return planes
        known = list(self.discovery.clusters)
        chosen = control_planes.choose(known, wanted, f"{PREFIX}clusters", self.recorded_clusters)
        return [plane for plane in planes if plane.cluster in chosen]

    @cached_property
    def pods(self) -> dict[str, list[Pod]]:
        return pods(self.role.reader, [plane.namespace for plane in self.planes])

    @cached_property
    def opted_out_by_us(self) -> set[str]:
        """The namespaces that had our opt-out label when the run began."""
        undo = self.role.applier.record().state.get("undo", {})
        return {name for key, names in undo.items() if key.startswith(OPT_OUT_UNDO) for name in names}

    @cached_property
    def operator(self) -> Object | None:
        return self.role.reader.get(hypershift_operator.OPERATOR)

    @cached_property
    def telemetry(self) -> Telemetry:
        """From the cluster's present allow-list and rules. Empty where it has no list."""
        text = dig(self.role.reader.get(ALLOW_LIST), "data", allow_list.KEY)
        selectors = allow_list.read(text, str(ALLOW_LIST)) if text else []
        return rules.derive(selectors, self.discovery.everywhere(PROMETHEUS_RULE))

    def set_name(self, plane: ControlPlane | None = None) -> str:
        """The given set, else the hosted cluster's own, else the operator's."""
        if "set" in self.settings:
            return str(self.settings["set"])
        if plane and (own := dig(plane.hosted_cluster, "spec", "monitoring", "metricsSet")):
            return metrics_sets.read_name(f"spec.monitoring.metricsSet of the HostedCluster {plane.cluster}", own)
        return hypershift_operator.current_set(self.operator)

    def metrics_set(self, name: str) -> MetricsSet:
        """Plain JSON under `asdict`."""
        follows = name == metrics_sets.SRE and "set" not in self.settings
        followed = sre_config.read(dig(self.role.reader.get(SRE_CONFIG), "data", sre_config.KEY)) if follows else None
        return MetricsSet(name, self.settings.get("sre_metrics", {}), self.telemetry.required, followed)
