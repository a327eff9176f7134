"""What the role's parts decide from: the settings in force, and the cluster as one snapshot."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Callable

from .._core.objects import CONFIG_MAP, Object, Ref, dig
from .._kube.prometheus import Prometheus
from .._kube.reader import Reader
from .._kube.record import PART_OF, applyset_id
from .._lifecycle.feature import Context
from . import control_planes, hypershift_operator, metrics_sets, sre_config
from .control_planes import ControlPlane
from .discover import Discovery, pods
from .metrics_sets import MetricsSet
from .scrape_sources import Pod
from .settings import PREFIX, ROLE, VARIABLES
from .telemetry import discover
from .telemetry.rules import Telemetry

PURPOSE = "hypershift-metrics"
SRE_CONFIG = Ref(CONFIG_MAP, hypershift_operator.OPERATOR.namespace, sre_config.CONFIG_MAP)
OPT_OUT_UNDO = "opt_out_"  # and the part's name


@dataclass(frozen=True)
class Estate:
    context: Context
    settings: Mapping[str, Any]  # only the given ones; in `verify`, the recorded ones
    image: str = ""
    filtered: Telemetry | None = None  # from `telemetry_filter`
    all_objects: Callable[[Object], Sequence[Object]] = lambda state: ()  # the whole role's, for a record's state
    only: Collection[str] = ()  # the namespaces of the planes to look at, if not all; the others stay as recorded

    def covers(self, namespace: str) -> bool:
        return not self.only or namespace in self.only

    @property
    def facts(self) -> Reader:
        return self.context.facts

    @property
    def namespace(self) -> str:
        """That of our programs."""
        return self.context.stack.namespace(PURPOSE)

    @property
    def prometheus(self) -> Prometheus:
        """The one that scrapes them."""
        return self.context.stack.prometheus(self.facts.cluster)

    def setting(self, name: str) -> Any:
        return VARIABLES.value(self.settings, name)

    @property
    def mode(self) -> str:
        return str(self.setting("mode"))

    @property
    def discovery(self) -> Discovery:
        return self.facts.once(("discovery", *self.only), lambda: Discovery(self.facts, self.only))

    def chosen(self, setting: str, recorded: Sequence[str]) -> set[str] | None:
        """The HostedClusters that a setting names. One that an earlier run has `recorded` may be gone."""
        if wanted := self.settings.get(setting):
            return control_planes.choose(list(self.discovery.clusters), wanted, PREFIX + setting, recorded)
        return None

    @cached_property
    def clusters(self) -> set[str] | None:
        return self.chosen("clusters", dig(self.context.recorded, "given", "clusters", default=[]))

    @cached_property
    def planes(self) -> list[ControlPlane]:
        return [plane for plane in self.discovery.planes if self.clusters is None or plane.cluster in self.clusters]

    @cached_property
    def pods(self) -> dict[str, list[Pod]]:
        return pods(self.facts, [plane.namespace for plane in self.planes])

    @cached_property
    def opted_out_by_us(self) -> set[str]:
        """The namespaces for which the record has our opt-out label."""
        return {name for key, names in self.context.undo.items() if key.startswith(OPT_OUT_UNDO) for name in names}

    @property
    def operator(self) -> Object | None:
        return self.facts.get(hypershift_operator.OPERATOR)

    @property
    def telemetry(self) -> Telemetry:
        return self.filtered or discover.telemetry(self.facts, f"{PART_OF}!={applyset_id(ROLE)}" if self.only else "")

    def set_name(self, plane: ControlPlane | None = None) -> str:
        """The given set, else the hosted cluster's own, else the operator's."""
        if "set" in self.settings:
            return str(self.settings["set"])
        if plane and (own := dig(plane.hosted_cluster, "spec", "monitoring", "metricsSet")):
            return metrics_sets.read_name(f"spec.monitoring.metricsSet of the HostedCluster {plane.cluster}", own)
        return hypershift_operator.current_set(self.operator)

    def metrics_set(self, name: str) -> MetricsSet:
        follows = name == metrics_sets.SRE and "set" not in self.settings
        followed = sre_config.read(dig(self.facts.get(SRE_CONFIG), "data", sre_config.KEY)) if follows else None
        return MetricsSet(name, self.settings.get("sre_metrics", {}), self.telemetry.required, followed)
