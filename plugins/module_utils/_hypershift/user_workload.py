"""The part that needs user workload monitoring, and who else uses that on a management cluster."""

from __future__ import annotations

from .._core.objects import Object, labels_of
from .._core.run import PLATFORM
from .._kube.reader import Reader
from .._kube.record import PART_OF, applyset_id
from .._lifecycle.feature import Decision, Paths
from .._lifecycle.user_workload import KINDS, OPT_OUT, SharedSettings, watches
from .control_planes import is_hypershifts
from .discover import Discovery
from .estate import Estate
from .part import Part
from .settings import ROLE, SELF_MANAGED


def foreign_objects(discovery: Discovery) -> list[Object]:
    """The monitors and rules, anywhere, that are neither HyperShift's nor ours, and have not opted out."""
    planes, ours = {plane.namespace for plane in discovery.planes}, applyset_id(ROLE)
    return [
        item
        for item in discovery.around_planes(*KINDS)
        if labels_of(item).get(PART_OF) != ours
        and labels_of(item).get(OPT_OUT) != "false"
        and not (item["metadata"]["namespace"] in planes and is_hypershifts(item))
    ]


def shared_settings(estate: Estate) -> SharedSettings:
    def watched(_facts: Reader) -> list[Object]:
        # Planes that we opted out are about to be watched again, or were when we turned it on.
        discovery, ours = estate.discovery, estate.opted_out_by_us
        names = {name for name, item in discovery.namespaces.items() if name in ours or watches(labels_of(item))}
        return [item for item in foreign_objects(discovery) if item["metadata"]["namespace"] in names]

    return SharedSettings(estate.context, ROLE, watched)


class UserWorkload(Part):
    name = "user_workload"

    def is_on(self) -> bool:
        return self.estate.mode == SELF_MANAGED

    def decide(self, earlier: Object) -> Decision:
        shared_settings(self.estate).check()
        return Decision({})

    def paths(self, state: Object, now: Reader) -> Paths:
        if self.estate.context.stack.name == PLATFORM:  # in the other stack, every role has these hops
            yield "user workload monitoring", shared_settings(self.estate).hops(now)
