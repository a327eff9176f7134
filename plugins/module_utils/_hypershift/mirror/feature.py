"""Has user workload monitoring scrape each plane through a mirror, and only then opts the plane's namespace out."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, ClassVar

from ..._core import health, inputs
from ..._core.errors import ClusterError
from ..._core.objects import Kind, Object, labels_of
from ..._kube import permissions
from ..._kube.applier import Outcome
from ..._kube.client import concurrently, poll
from ..._kube.permissions import Need
from ..._kube.pod_program import Program
from .. import fixes, user_workload
from ..control_planes import ControlPlane, is_network_operators
from ..dependents import Dependents
from ..estate import NAMESPACE, PREFIX, SELF_MANAGED, Context
from ..metrics_sets import MetricsSet
from ..opt_out import OptOuts
from ..part import Feature, Paths
from ..scrape_sources import Source
from ..telemetry import rules
from . import copies
from . import objects as render
from .checks import RecordedPlane, Survey, program_hops, recorded_planes


class Adoption(Feature):
    """Planes of one version share their entries of `layouts` and `network_rules`, which keeps the record small."""

    name = "adoption"
    readers: ClassVar[dict[str, inputs.Reader[Any]]] = {"silence_others": inputs.boolean}
    programs = ("_hypershift.mirror.program.main",)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._dependents = Dependents(context)
        self._scraped: set[str] = set()  # the planes that this run has seen arrive through the mirror

    def is_on(self) -> bool:
        return self.context.mode == SELF_MANAGED

    def state(self, old: Object) -> Object:
        planes, layouts, network_rules = {}, {}, {}
        for plane in self.context.planes:
            entry = {"cluster": plane.cluster, "id": plane.cluster_id, "uid": plane.uid}
            if why := self._why_not_adopted(plane):
                self.role.warnings.append(f"{plane.cluster} stays on HyperShift's own monitors: {'. '.join(why)}")
            else:
                layout = [vars(source) for source in self._sources(plane)]
                carried = self._network_rules(plane)
                entry.update(layout=_digest(layout), network_rules=_digest(carried), set=self.context.set_name(plane))
                layouts[entry["layout"]], network_rules[entry["network_rules"]] = layout, carried
                self._warn_about(plane)
            planes[plane.namespace] = entry
        telemetry = self.context.telemetry
        names = {entry["set"] for entry in planes.values() if "set" in entry}
        state = {
            "planes": planes,
            "layouts": layouts,
            "network_rules": network_rules,
            "sets": {name: asdict(self.context.metrics_set(name)) for name in names},
            "rules": telemetry.groups(),
            "rules_on_own_monitors": telemetry.on_hypershift_monitors().groups(),
        }
        self.role.notes.append(
            f"{sum('set' in one for one in planes.values())} of {len(planes)} control planes adopted"
        )
        return dict(json.loads(json.dumps(state)))

    @cached_property
    def _tls_objects(self) -> set[tuple[str, str, str]]:
        """Kind, name and namespace of those that exist. One list for each name, which reads no key."""

        def find(wanted: tuple[str, str]) -> list[tuple[str, str, str]]:
            items = self.reader.named(Kind("", wanted[0]), wanted[1], metadata_only=True)
            return [(*wanted, item["metadata"]["namespace"]) for item in items]

        names = {file[:2] for plane in self.context.planes for file in copies.tls_files(plane.sources)}
        return {found for some in concurrently(find, names) for found in some}

    def _sources(self, plane: ControlPlane) -> list[Source]:
        """Without those whose certificates are not there yet: one such would void the whole ServiceMonitor."""
        return [
            source
            for source in plane.sources
            if all((file.kind, file.name, plane.namespace) in self._tls_objects for file in source.tls_files.values())
        ]

    def _waiting(self, plane: ControlPlane) -> list[Source]:
        usable = {source.name for source in self._sources(plane)}
        return [source for source in plane.sources if source.name not in usable]

    def _network_rules(self, plane: ControlPlane) -> Object:
        """None while a monitor that they read lacks its certificates: they would report its pods as missing."""
        theirs = {monitor["metadata"]["name"] for monitor in plane.monitors if is_network_operators(monitor)}
        if theirs and any(one.monitor in theirs for one in self._waiting(plane)):
            return {}
        return render.portable_rules(plane.namespace, self.context.discovery.network_rules[plane.namespace])

    def _why_not_adopted(self, plane: ControlPlane) -> tuple[str, str] | None:
        """The cause and the fix."""
        if not self._sources(plane):
            return "it has no usable monitor yet", fixes.WHEN_UP
        if obstacle := self._dependents.obstacle(plane):
            return f"adopting it would {obstacle}", fixes.ACCEPT
        return None

    def _warn_about(self, plane: ControlPlane) -> None:
        if harm := self._dependents.harm(plane):
            self.role.warnings.append(f"As {PREFIX}silence_others allows, adopting {plane.cluster} will {harm}.")
        if waiting := [source.name for source in self._waiting(plane)]:
            self.role.warnings.append(
                f"{plane.cluster} has no certificates yet for {', '.join(waiting)}. {fixes.WHEN_UP}"
            )
        if plane.labels.get(user_workload.PLATFORM) == "true":
            self.role.warnings.append(
                "The platform's Prometheus scrapes control planes too, because HyperShift's operator runs with "
                "--platform-monitoring All. Change that to OperatorOnly to store their series once."
            )

    def objects(self, state: Object) -> Sequence[Object]:
        planes = recorded_planes(state)
        config = {
            "layouts": state["layouts"],
            "planes": {
                one.destination: {"namespace": one.namespace, "layout": one.layout} for one in planes if one.layout
            },
        }
        memory = f"{40 + len(config['planes'])}Mi"
        program = Program(
            render.PROGRAM,
            NAMESPACE,
            self.context.image,
            self.role.programs["_hypershift.mirror.program.main"],
            config,
            memory,
        )
        objects = render.workload(program) if config["planes"] else []
        sets = {name: MetricsSet(**fields) for name, fields in state["sets"].items()}
        for plane in planes:
            if not plane.exists_in(self.context.discovery):
                continue  # deleted since, and its objects with it
            if plane.layout:
                chosen = sets[plane.set_name]
                objects += [
                    render.namespace(plane.namespace, plane.uid, plane.cluster),
                    *render.copies(plane.namespace, plane.destination, plane.sources, program.account),
                    render.monitor(plane.namespace, plane.destination, plane.cluster_id, plane.sources, chosen),
                ]
                if self._carries_rules(plane):
                    objects += render.carried_rules(plane.destination, plane.network_rules)
            if plane.rules:
                objects.append(rules.prometheus_rule(plane.rules, plane.destination))
        return objects

    @property
    def _waits(self) -> bool:
        return self.role.run.wait and not self.applier.check_mode

    def _carries_rules(self, plane: RecordedPlane) -> bool:
        """The copies come with the opt-out. Until then the originals are evaluated, and have the series."""
        if plane.namespace in self.context.opted_out_by_us or plane.namespace in self._scraped:
            return True
        if labels_of(self.context.discovery.namespaces[plane.namespace]).get(user_workload.OPT_OUT) == "false":
            return True
        return self.role.run.operation != "verify" and not self._waits

    def needs(self, new: Object | None) -> list[Need]:
        if new is None:
            return OptOuts(self).needs() if OptOuts(self).earlier() else []
        return OptOuts(self).needs() + permissions.to(self.cluster, "list", Kind("", "Endpoints"))

    def edit_before(self, new: Object | None) -> Outcome:
        """A plane is back on its own monitors before its mirror goes."""
        return OptOuts(self).restore(keep=_adopted(new) if new else ())

    def edit_after(self, new: Object) -> Outcome:
        opt_outs = OptOuts(self)
        pending = opt_outs.missing(_adopted(new))
        late = self._await_scrapes(new, list(pending)) if self._waits else {}
        ready = [name for name in pending if name not in late]
        outcome = self._carry_rules(new, ready)
        outcome.add(opt_outs.add(ready))
        if late:
            pods = health.for_role(self.applier.role, asdict(next(program_hops(self))))
            causes = [f"{pods['detail']}. {pods['fix']}"] if pods["state"] == health.BROKEN else set(late.values())
            raise ClusterError(
                f"After {self.role.run.wait_timeout} s, {len(late)} control planes are not scraped through the mirror, "
                f"so they also stay on HyperShift's own monitors. {' '.join(sorted(causes)[:3])} "
                f"After that, {fixes.RUN_AGAIN}."
            )
        return outcome

    def _carry_rules(self, state: Object, namespaces: list[str]) -> Outcome:
        planes = [plane for plane in recorded_planes(state) if plane.namespace in namespaces]
        if not any(plane.network_rules and not self._carries_rules(plane) for plane in planes):
            return Outcome()
        self._scraped.update(namespaces)
        return self.applier.converge(lambda recorded: recorded, self.role.objects)

    def _await_scrapes(self, state: Object, namespaces: list[str]) -> dict[str, str]:
        """What is wrong with each plane that is still not scraped when the time is up."""
        planes = [plane for plane in recorded_planes(state) if plane.namespace in namespaces]
        late: dict[str, str] = {}

        def scraped() -> bool:
            survey = Survey(self, planes)
            late.clear()
            for plane in planes:
                try:
                    last = health.follow(plane.cluster, survey.to_prometheus(plane))[-1]
                except ClusterError as error:
                    late.update(dict.fromkeys(namespaces, str(error)))
                    break
                if last["state"] == health.BROKEN:
                    late[plane.namespace] = f"{plane.cluster}, hop {last['hop']}: {last['detail']}. {last['fix']}"
            return not late

        poll(scraped, self.role.run.wait_timeout, 2)
        return late

    def paths(self, state: Object) -> Paths:
        planes = recorded_planes(state)
        if state["layouts"]:
            yield "mirror", program_hops(self)
        survey = Survey(self, planes)
        live = {plane.namespace: plane for plane in self.context.planes}
        for plane in planes:
            now = live.get(plane.namespace)
            if now and now.uid == plane.uid:
                del live[plane.namespace]
                yield plane.cluster, survey.whole_way(plane, self._drift(now, plane))
            else:
                yield plane.cluster, [health.check("adoption", "it has been deleted", state=health.WARNING)]
        for new in live.values():
            problem = "it is newer than the last run, and on HyperShift's own monitors"
            yield new.cluster, [health.check("adoption", problem, state=health.WARNING)]

    def _drift(self, plane: ControlPlane, recorded: RecordedPlane) -> health.Hop:
        """How the plane differs from what the last run found. `install` has just said all that."""
        problem, fix, layout, set_name = "", health.RERUN, recorded.layout, recorded.set_name
        if self.role.run.operation == "verify":
            if why := self._why_not_adopted(plane):
                problem = f"it {'should go back to' if layout else 'is on'} HyperShift's own monitors: {why[0]}"
                fix = why[1]
            elif not layout:
                problem = "it is on HyperShift's own monitors, and could be adopted now"
            elif layout != _digest([vars(source) for source in self._sources(plane)]):
                problem = "HyperShift's monitors have changed since the last run"
            elif recorded.network_rules != self._network_rules(plane):
                problem = "the network operator's rules have changed since the last run"
            elif set_name != self.context.set_name(plane):
                problem = f"the cluster's set is now {self.context.set_name(plane)}, and {set_name} is collected"
        return health.check("adoption", problem, fix, set_name, health.WARNING)


def _adopted(state: Object) -> list[str]:
    return [namespace for namespace, entry in state["planes"].items() if "layout" in entry]


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]
