"""The exporter of HostedClusters and NodePools."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..._core import health
from ..._core.objects import DEPLOYMENT, Object, Ref
from ..._kube import workloads
from ..._kube.prometheus import Prometheus
from ..._kube.reader import Reader
from ..._lifecycle.feature import Paths
from .. import fixes
from ..estate import NAMESPACE
from ..part import Part
from . import objects as fleet


class Fleet(Part):
    name = "fleet"

    def is_on(self) -> bool:
        return bool(self.estate.setting("fleet"))

    def objects(self, state: Object) -> Sequence[Object]:
        return fleet.objects(
            NAMESPACE, self.estate.image, self.estate.context.program("_hypershift.fleet.program.main")
        )

    def destination(self, state: Object) -> str:
        return "the state of the hosted clusters goes to the platform's Prometheus"

    def paths(self, state: Object, now: Reader) -> Paths:
        return [("fleet", self._hops())]

    def _hops(self) -> Iterator[health.Hop]:
        prometheus = Prometheus(self.facts.cluster)
        yield workloads.rollout(self.facts.cluster, Ref(DEPLOYMENT, NAMESPACE, fleet.NAME))
        yield workloads.scraped(prometheus, NAMESPACE, fleet.NAME)
        followed = {one.labels["kind"] for one in prometheus.query("hypershift_fleet_api_up == 1")}
        lost = sorted({"HostedCluster", "NodePool"} - followed)
        counts = [
            f"{one.value:.0f} hosted clusters" for one in prometheus.query("max(hypershift_fleet_hostedclusters)")
        ]
        yield health.check(
            "watch",
            f"the exporter cannot follow {' and '.join(lost)}" if lost else None,
            fixes.restart(NAMESPACE, {"app.kubernetes.io/name": fleet.NAME}),
            "".join(counts),
        )
