"""The exporter of HostedClusters and NodePools."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from ..._core import health, inputs
from ..._core.objects import DEPLOYMENT, Object, Ref
from ..._kube import workloads
from .. import fixes
from ..estate import NAMESPACE
from ..part import Feature, Paths
from . import objects as fleet


class Fleet(Feature):
    name = "fleet"
    readers: ClassVar[dict[str, inputs.Reader[Any]]] = {"fleet": inputs.boolean}
    programs = ("_hypershift.fleet.program.main",)

    def is_on(self) -> bool:
        return bool(self.context.settings.get("fleet", True))

    def objects(self, state: Object) -> Sequence[Object]:
        return fleet.objects(NAMESPACE, self.context.image, self.role.programs["_hypershift.fleet.program.main"])

    def paths(self, state: Object) -> Paths:
        return [("fleet", self._hops())]

    def _hops(self) -> Iterator[health.Hop]:
        prometheus = self.role.prometheus
        yield workloads.rollout(self.cluster, Ref(DEPLOYMENT, NAMESPACE, fleet.NAME))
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
