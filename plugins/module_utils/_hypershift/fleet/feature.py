"""The exporter of HostedClusters and NodePools."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..._core import health
from ..._core.objects import DEPLOYMENT, Object, Ref
from ..._kube import workloads
from ..._kube.reader import Reader
from ..._lifecycle.feature import Paths
from .. import fixes
from ..part import Part
from . import objects as fleet


class Fleet(Part):
    name = "fleet"

    def is_on(self) -> bool:
        return bool(self.estate.setting("fleet"))

    def objects(self, state: Object) -> Sequence[Object]:
        context, code = self.estate.context, self.estate.context.program("_hypershift.fleet.program.main")
        return fleet.objects(context.stack, self.estate.namespace, self.estate.image, code)

    def destination(self, state: Object) -> str:
        return f"the state of the hosted clusters goes to {self.estate.context.stack.title}"

    def paths(self, state: Object, now: Reader) -> Paths:
        return [("fleet", self._hops())]

    def _hops(self) -> Iterator[health.Hop]:
        prometheus, namespace = self.estate.prometheus, self.estate.namespace
        yield workloads.rollout(self.facts.cluster, Ref(DEPLOYMENT, namespace, fleet.NAME))
        yield workloads.scraped(prometheus, namespace, fleet.NAME)
        followed = {one.labels["kind"] for one in prometheus.query("hypershift_fleet_api_up == 1")}
        lost = sorted({"HostedCluster", "NodePool"} - followed)
        counts = [
            f"{one.value:.0f} hosted clusters" for one in prometheus.query("max(hypershift_fleet_hostedclusters)")
        ]
        yield health.check(
            "watch",
            f"the exporter cannot follow {' and '.join(lost)}" if lost else None,
            fixes.restart(namespace, {"app.kubernetes.io/name": fleet.NAME}),
            "".join(counts),
        )
