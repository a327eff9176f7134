"""What relies on user workload monitoring in a plane's own namespace, and so would be harmed by our opt-out."""

from __future__ import annotations

from functools import cached_property

from .._core.objects import Object, Ref
from .._lifecycle import user_workload
from . import hypershift_operator as operator
from .control_planes import COREOS, ControlPlane
from .discover import by_namespace
from .estate import Estate
from .settings import MANAGED
from .user_workload import foreign_objects


class Dependents:
    def __init__(self, estate: Estate) -> None:
        self._estate = estate

    @cached_property
    def _foreign(self) -> dict[str, list[Object]]:
        return by_namespace(foreign_objects(self._estate.discovery))

    def is_watched(self, plane: ControlPlane) -> bool:
        """Whether user workload monitoring reads its namespace, or would but for us."""
        return plane.namespace in self._estate.opted_out_by_us or user_workload.watches(plane.labels)

    def harm(self, plane: ControlPlane) -> str:
        """Completes "opting it out would". Empty if nothing is lost."""
        if not self.is_watched(plane):
            return ""
        is_managed, is_scraped = self._estate.mode == MANAGED, plane.group == COREOS
        # The mirror cannot log in with more than TLS.
        unmirrored = plane.monitors_with_credentials if is_scraped and not is_managed else []
        # And an agent evaluates no rules.
        unevaluated = self._estate.discovery.network_rules[plane.namespace] if is_managed else []
        harms = []
        if silenced := [str(Ref.of(item)) for item in (*self._foreign[plane.namespace], *unmirrored, *unevaluated)]:
            harms.append(f"silence {user_workload.listed(silenced)}")
        if is_scraped and operator.lets_version_operators_query(self._estate.operator):
            harms.append(
                "take away the series by which its cluster version operator judges update risks "
                f"(HyperShift's operator has {operator.QUERY_VARIABLE})"
            )
        # In the other mode, HyperShift's remote write goes on with the mirror's series.
        if is_scraped and is_managed and operator.writes_telemetry(self._estate.operator):
            harms.append(f"end its telemetry to Red Hat (HyperShift's operator runs with {operator.TELEMETRY_FLAG})")
        return ", and ".join(harms)

    def obstacle(self, plane: ControlPlane) -> str:
        """The harm, unless the user has accepted it."""
        return "" if self._estate.settings.get("silence_others") else self.harm(plane)
