"""Has user workload monitoring scrape each plane through a mirror, and only then opts the plane's namespace out."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain

from ..._core import health
from ..._core.objects import Kind, Object, dig, digest_of, labels_of
from ..._kube import permissions
from ..._kube.applier import Applier, Outcome
from ..._kube.client import concurrently
from ..._kube.pod_program import PodProgram
from ..._kube.reader import Reader
from ..._lifecycle import user_workload
from ..._lifecycle.feature import Decision, Edits, Paths
from .. import fixes, opt_out
from ..control_planes import ControlPlane, is_network_operators
from ..dependents import Dependents
from ..metrics_sets import MetricsSet
from ..opt_out import OptIn, OptOut
from ..part import Part
from ..scrape_sources import Source
from ..settings import PREFIX, ROLE, SELF_MANAGED
from ..telemetry import rules
from . import copies
from . import objects as render
from .checks import RecordedPlane, Survey, program_hops, recorded_planes


class Adoption(Part):
    """Planes of one version share their entries of `layouts` and `network_rules`, which keeps the record small."""

    name = "adoption"

    @cached_property
    def _dependents(self) -> Dependents:
        return Dependents(self.estate)

    def is_on(self) -> bool:
        return self.estate.mode == SELF_MANAGED

    def decide(self, earlier: Object) -> Decision:
        planes = {name: entry for name, entry in earlier.get("planes", {}).items() if not self.estate.covers(name)}
        adopted = [entry for entry in planes.values() if "layout" in entry]
        layouts = {entry["layout"]: earlier["layouts"][entry["layout"]] for entry in adopted}
        network_rules = {entry["network_rules"]: earlier["network_rules"][entry["network_rules"]] for entry in adopted}
        warnings = []
        for plane in self.estate.planes:
            entry = {"cluster": plane.cluster, "id": plane.cluster_id, "uid": plane.uid}
            if why := self._why_not_adopted(plane):
                warnings.append(f"{plane.cluster} stays on HyperShift's own monitors: {'. '.join(why)}")
                entry.update({} if self._sources(plane) else {"waits": "for its monitors"})
            else:
                layout = [source.to_data() for source in self._sources(plane)]
                carried = self._network_rules(plane)
                entry.update(layout=_digest(layout), network_rules=_digest(carried), set=self.estate.set_name(plane))
                layouts[entry["layout"]], network_rules[entry["network_rules"]] = layout, carried
                warnings += self._warnings(plane)
            planes[plane.namespace] = entry
        telemetry = self.estate.telemetry
        names = {entry["set"] for entry in planes.values() if "set" in entry}
        state = {
            "planes": planes,
            "layouts": layouts,
            "network_rules": network_rules,
            "sets": {name: self.estate.metrics_set(name).to_data() for name in names},
            "rules": telemetry.groups(),
            "rules_on_own_monitors": telemetry.on_hypershift_monitors().groups(),
        }
        note = f"{sum('set' in one for one in planes.values())} of {len(planes)} control planes adopted"
        return Decision(json.loads(json.dumps(state)), [note], warnings)

    @cached_property
    def _tls_objects(self) -> set[tuple[str, str, str]]:
        """Kind, name and namespace of those that exist. One list for each name, which reads no key."""

        def find(wanted: tuple[str, str]) -> list[tuple[str, str, str]]:
            items = [
                item
                for namespace in self.estate.only or [""]
                for item in self.facts.named(Kind("", wanted[0]), wanted[1], metadata_only=True, namespace=namespace)
            ]
            return [(*wanted, item["metadata"]["namespace"]) for item in items]

        names = {file[:2] for plane in self.estate.planes for file in copies.tls_files(plane.sources)}
        return {found for some in concurrently(find, names) for found in some}

    @cached_property
    def _usable(self) -> dict[str, list[Source]]:
        """Without the sources whose certificates are not there yet: one such would void the whole ServiceMonitor.

        A certificate that has gone missing since an earlier run still counts, because the mirror keeps its copy.
        """
        earlier = dig(self.estate.context.recorded, "features", self.name)
        copied = {plane.uid: copies.tls_files(plane.sources) for plane in (self._covered(earlier) if earlier else ())}

        def has_keys(source: Source, plane: ControlPlane) -> bool:
            return all(
                (file.kind, file.name, plane.namespace) in self._tls_objects or file in copied.get(plane.uid, ())
                for file in source.tls_files.values()
            )

        return {
            plane.namespace: [source for source in plane.sources if has_keys(source, plane)]
            for plane in self.estate.planes
        }

    def _covered(self, state: Object) -> list[RecordedPlane]:
        return [plane for plane in recorded_planes(state) if self.estate.covers(plane.namespace)]

    def _sources(self, plane: ControlPlane) -> list[Source]:
        return self._usable[plane.namespace]

    def _waiting(self, plane: ControlPlane) -> list[Source]:
        usable = {source.name for source in self._sources(plane)}
        return [source for source in plane.sources if source.name not in usable]

    def _network_rules(self, plane: ControlPlane) -> Object:
        """None while a monitor that they read lacks its certificates: they would report its pods as missing."""
        theirs = {monitor["metadata"]["name"] for monitor in plane.monitors if is_network_operators(monitor)}
        if theirs and any(one.monitor in theirs for one in self._waiting(plane)):
            return {}
        return render.portable_rules(plane.namespace, self.estate.discovery.network_rules[plane.namespace])

    def _why_not_adopted(self, plane: ControlPlane) -> tuple[str, str] | None:
        """The cause and the fix."""
        if not self._sources(plane):
            return "it has no usable monitor yet", fixes.WHEN_UP
        if obstacle := self._dependents.obstacle(plane):
            return f"adopting it would {obstacle}", fixes.ACCEPT
        return None

    def _warnings(self, plane: ControlPlane) -> Iterator[str]:
        if harm := self._dependents.harm(plane):
            yield (f"As {PREFIX}silence_others allows, adopting {plane.cluster} will {harm}.")
        if waiting := [source.name for source in self._waiting(plane)]:
            yield (f"{plane.cluster} has no certificates yet for {', '.join(waiting)}. {fixes.WHEN_UP}")
        if plane.labels.get(user_workload.PLATFORM) == "true":
            yield (
                "The platform's Prometheus scrapes control planes too, because HyperShift's operator runs with "
                "--platform-monitoring All. Change that to OperatorOnly to store their series once."
            )

    def objects(self, state: Object) -> Sequence[Object]:
        planes = recorded_planes(state)
        context, namespace = self.estate.context, self.estate.namespace
        code, config = context.program("_hypershift.mirror.program.main"), {"namespace": namespace}
        program = PodProgram(
            render.PROGRAM, namespace, self.estate.image, code, config, render.MEMORY, stack=context.stack
        )
        objects = _for_program(program, [plane for plane in planes if plane.layout])
        sets = {name: MetricsSet.from_data(fields) for name, fields in state["sets"].items()}
        for plane in planes:
            if not self.estate.covers(plane.namespace) or not plane.exists_in(self.estate.discovery):
                continue  # if it has been deleted since, so have its objects
            if plane.layout:
                chosen = sets[plane.set_name]
                objects += [
                    render.namespace(plane.namespace, plane.uid, plane.cluster),
                    *render.copies(plane.namespace, plane.uid, plane.destination, program.account),
                    *render.key_grant(plane.namespace, plane.sources, program.account),
                    render.monitor(plane.namespace, plane.destination, plane.cluster_id, plane.sources, chosen),
                ]
                if self._carries_rules(plane):
                    objects += render.carried_rules(plane.destination, plane.network_rules)
            if plane.rules:
                objects.append(rules.prometheus_rule(plane.rules, plane.destination))
        return objects

    def _carries_rules(self, plane: RecordedPlane) -> bool:
        """The copies come with the opt-out. Until then the originals are evaluated, and have the series."""
        context, labels = self.estate.context, labels_of(self.estate.discovery.namespaces[plane.namespace])
        if plane.namespace in self.estate.opted_out_by_us or labels.get(user_workload.OPT_OUT) == "false":
            return True
        return context.method.is_immediate and not self.verifies and (context.is_rehearsal or not context.run.wait)

    def edits(self, state: Object | None) -> Edits:
        """A plane is back on its own monitors before its mirror goes, and leaves them only once the mirror works."""
        key = opt_out.undo_key(self)
        if state is None:
            return Edits([OptIn(key)], needs=opt_out.needs(self.facts)) if opt_out.has_any(self) else Edits()
        adopted = {plane.namespace: plane for plane in recorded_planes(state) if plane.layout}

        def late(now: Reader, namespaces: Sequence[str]) -> dict[str, Object]:
            rows = Survey(self.estate, now, [adopted[name] for name in namespaces]).not_scraped()
            (pods,) = health.follow("mirror", [next(program_hops(self.estate))])
            rows = dict.fromkeys(rows, health.for_role(ROLE, pods)) if pods["state"] == health.BROKEN else rows
            return {name: {**row, "fix": f"{row['fix']} After that, {fixes.RUN_AGAIN}."} for name, row in rows.items()}

        def carry_rules(applier: Applier, namespaces: Collection[str]) -> Outcome:
            lacks = any(adopted[name].network_rules and not self._carries_rules(adopted[name]) for name in namespaces)
            if lacks:
                return applier.converge(lambda recorded: recorded, self.estate.all_objects)
            return Outcome()

        failure = "are not scraped through the mirror, so they also stay on HyperShift's own monitors"
        needs = opt_out.needs(self.facts) + permissions.to(self.facts.cluster, "list", Kind("", "Endpoints"))
        return Edits(
            [OptIn(key, adopted)],
            [OptOut(key, list(filter(self.estate.covers, adopted)), late, failure, carry_rules)],
            needs,
        )

    def destination(self, state: Object) -> str:
        return "the control planes' metrics go to user workload monitoring"

    def paths(self, state: Object, now: Reader) -> Paths:
        planes = self._covered(state)
        if state["layouts"]:
            yield "mirror", program_hops(self.estate)
        survey = Survey(self.estate, now, planes)
        live = {plane.namespace: plane for plane in self.estate.planes}
        for plane in planes:
            found = live.get(plane.namespace)
            if found and found.uid == plane.uid:
                del live[plane.namespace]
                yield plane.cluster, survey.whole_way(plane, self._drift(found, plane))
            else:
                yield plane.cluster, [health.check("adoption", "it has been deleted", state=health.WARNING)]
        for new in live.values():
            problem = "it is newer than the last run, and on HyperShift's own monitors"
            yield new.cluster, [health.check("adoption", problem, state=health.WARNING)]

    def _drift(self, plane: ControlPlane, recorded: RecordedPlane) -> health.Hop:
        """How the plane differs from what the last run found. `install` has just said all that."""
        problem, fix, layout, set_name = "", health.RERUN, recorded.layout, recorded.set_name
        if self.verifies:
            if why := self._why_not_adopted(plane):
                problem = f"it {'should go back to' if layout else 'is on'} HyperShift's own monitors: {why[0]}"
                fix = why[1]
            elif not layout:
                problem = "it is on HyperShift's own monitors, and could be adopted now"
            elif layout != _digest([source.to_data() for source in self._sources(plane)]):
                problem = "HyperShift's monitors have changed since the last run"
            elif recorded.network_rules != self._network_rules(plane):
                problem = "the network operator's rules have changed since the last run"
            elif set_name != self.estate.set_name(plane):
                problem = f"the cluster's set is now {self.estate.set_name(plane)}, and {set_name} is collected"
        return health.check("adoption", problem, fix, set_name, health.WARNING)


def _for_program(program: PodProgram, planes: Sequence[RecordedPlane]) -> list[Object]:
    sources = {plane.layout: plane.sources for plane in planes}
    members: dict[str, dict[str, str]] = {digest: {} for digest in sources}
    for plane in planes:
        members[plane.layout][plane.destination] = plane.namespace
    layouts = [render.layout(program, digest, sources[digest], members[digest]) for digest in sources]
    return [*render.workload(program, chain.from_iterable(sources.values())), *layouts] if planes else []


def _digest(data: object) -> str:
    return digest_of(data)[:12]
