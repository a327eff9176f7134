"""Shows each hosted cluster its own control plane's metrics."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core import health
from ..._core.errors import ClusterError, InputError
from ..._core.objects import SECRET, Object, Ref, dig
from ..._core.run import PLATFORM
from ..._kube.client import concurrently
from ..._kube.pod_program import PodProgram
from ..._kube.reader import Reader
from ..._lifecycle.feature import Decision, Edits, Paths
from .. import components
from ..control_planes import ControlPlane, in_plane
from ..metrics_sets import MetricsSet
from ..part import Part
from ..scrape_sources import Source
from . import in_guest
from . import objects as render
from .access import Guest
from .checks import COMPONENTS, GuestHops, forwards_natively, scraped_by
from .names import PUSHER


class GuestPush(Part):
    name = "guest_push"

    def is_on(self) -> bool:
        return bool(self.estate.setting("guest_push"))

    def _planes(self, recorded: Sequence[str]) -> list[ControlPlane]:
        chosen = self.estate.chosen("guest_push_clusters", recorded)
        return [plane for plane in self.estate.planes if chosen is None or plane.cluster in chosen]

    def decide(self, earlier: Object) -> Decision:
        """Planes name their sources by number, since most have the same and the record's size is limited."""
        if self.estate.context.stack.name != PLATFORM:
            raise InputError(
                "hypershift_metrics_guest_push puts a workload and a monitor into each guest's platform monitoring, "
                f"which Red Hat does not support, so blindspot_stack: {self.estate.context.stack.name} cannot have it. "
                "Turn it off, and let HyperShift forward the metrics itself where it can."
            )
        estate, planes = self.estate, self._planes(earlier.get("named", []))
        native = [plane.cluster for plane in planes if forwards_natively(plane.hosted_cluster)]
        planes = [plane for plane in planes if plane.cluster not in native]
        entries, profiles, warnings = {}, [], []
        for plane, found in zip(planes, concurrently(self._guest_facts, planes)):
            was, about = dig(earlier, "planes", plane.namespace, default={}), found if isinstance(found, dict) else {}
            if isinstance(found, str):
                warnings.append(in_guest.left_as_it_was(plane.namespace, found))
            if not about and was.get("id") == plane.cluster_id:  # a guest that is away keeps its pusher
                about = {key: was[key] for key in ("server", "scraped_by_guest")}
            sources = [one.to_data() for one in plane.sources if components.for_monitor(one.monitor).key in COMPONENTS]
            if about and sources:
                if sources not in profiles:
                    profiles.append(sources)
                network = dig(plane.hosted_cluster, "spec", "networking", "networkType", default="OVNKubernetes")
                entries[plane.namespace] = {
                    **about,
                    "id": plane.cluster_id,
                    "set": estate.set_name(plane),
                    "sources": profiles.index(sources),
                    "isolate": network in ("OVNKubernetes", "OpenShiftSDN"),  # others may not admit the proxy
                }
        image = estate.setting("pushgateway_image")
        state = {
            "named": estate.settings.get("guest_push_clusters", []),
            "image": image,
            "interval": estate.setting("guest_push_interval"),
            "planes": entries,
            "sources": profiles,
            "sets": {name: estate.metrics_set(name).to_data() for name in {one["set"] for one in entries.values()}},
        }
        notes = [f"{cluster}: no pusher, because HyperShift forwards its metrics itself" for cluster in native]
        moves = [f"Pushgateway: {earlier['image']} -> {image}"] if earlier.get("image", image) != image else []
        return Decision(state, notes, warnings, moves)

    def _guest_facts(self, plane: ControlPlane) -> Object | str | None:
        guest = in_guest.reach(self.facts, plane.namespace)
        try:
            return (
                {"server": guest.server, "scraped_by_guest": scraped_by(guest)} if isinstance(guest, Guest) else guest
            )
        except ClusterError as error:
            return str(error)

    def edits(self, state: Object | None) -> Edits:
        is_needed = state or in_guest.TOUCHED in self.estate.context.undo
        return Edits(before=[in_guest.ConvergeGuests(self.facts, state)] if is_needed else [])

    def _credential(self, namespace: str) -> dict[str, str] | None:
        """The guest's own word, where it can be had."""
        guest = None if self.verifies else in_guest.reach(self.facts, namespace)
        if not isinstance(guest, Guest):
            return None
        token = in_guest.token(guest)
        is_to_come = token == "" and self.estate.context.is_rehearsal
        return {"token": token or "", "ca.crt": guest.ca} if token or is_to_come else None

    def _stored_credential(self, namespace: str) -> dict[str, str] | None:
        secrets = self.facts.items(SECRET, selector="=".join(*render.LABELS.items()))
        return next((one.get("data") for one in secrets if Ref.of(one) == Ref(SECRET, namespace, PUSHER)), None)

    def objects(self, state: Object) -> Sequence[Object]:
        objects, planes = [], state["planes"]
        for (namespace, plane), fresh in zip(planes.items(), concurrently(self._credential, planes)):
            if credential := fresh or self._stored_credential(namespace):
                sources = [Source.from_data(fields) for fields in state["sources"][plane["sources"]]]
                metrics_set = MetricsSet.from_data(state["sets"][plane["set"]])
                config = render.config(namespace, plane, sources, metrics_set, state["interval"])
                code = self.estate.context.program("_hypershift.guests.program.main")
                program = PodProgram(PUSHER, namespace, self.estate.image, code, config, "40Mi")
                objects += in_plane(render.beside_control_plane(program, credential))
        return objects

    def destination(self, state: Object) -> str:
        return f"the metrics of {len(state['planes'])} control planes also go into their own guests"

    def paths(self, state: Object, now: Reader) -> Paths:
        # While a run waits for one guest, those that work are not asked again.
        settled: dict[str, list[health.Hop]] = self.facts.once("settled guests", dict)

        def follow(plane: ControlPlane) -> tuple[str, list[health.Hop]]:
            hops = settled.get(plane.namespace) or GuestHops(self.estate, now).of(plane, state)
            if all(hop.state != health.BROKEN for hop in hops):
                settled[plane.namespace] = hops
            return f"{plane.cluster} guest", hops

        return concurrently(follow, self._planes(state["named"]))
