"""The mode `managed`: a Prometheus agent scrapes every control plane, and sends to an Observatorium tenant."""

from __future__ import annotations

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, ClassVar

from ..._core import certificates, health, inputs
from ..._core.errors import ClusterError, InputError
from ..._core.objects import CLUSTER_VERSION, DEPLOYMENT, POD, SECRET, Kind, Object, Ref, dig
from ..._kube import workloads
from ..._kube.applier import Outcome
from ..._kube.client import poll
from ..._kube.permissions import Need
from ..._kube.prometheus import Series, is_ready
from .. import control_planes, fixes, metrics_sets, user_workload
from ..control_planes import COREOS, ControlPlane
from ..dependents import Dependents
from ..estate import MANAGED, NAMESPACE, PREFIX
from ..opt_out import OptOuts
from ..part import Feature, Paths
from . import names as agent
from . import objects as render
from . import observatorium

_RECEIVER = "observatorium_"
_PLATFORM = Ref(Kind(COREOS, "Prometheus"), "openshift-monitoring", "k8s")
_SECRET = Ref(SECRET, agent.NAMESPACE, render.RECEIVER_SECRET)
_LOGS = f"`oc -n {agent.NAMESPACE} logs --all-containers --tail=100 -l {'='.join(*render.POD_LABELS.items())}`"
# What HyperShift's monitors read, so that the first plane needs no rerun either.
USUAL_MATERIAL = (
    ("ConfigMap", "root-ca", "ca.crt"),
    ("ConfigMap", "etcd-ca", "ca.crt"),
    ("Secret", "metrics-client", "tls.crt"),
    ("Secret", "metrics-client", "tls.key"),
    ("Secret", "etcd-metrics-client-tls", "etcd-client.crt"),
    ("Secret", "etcd-metrics-client-tls", "etcd-client.key"),
)


class Managed(Feature):
    name = "agent"
    readers: ClassVar[dict[str, inputs.Reader[Any]]] = {
        "agent": inputs.choice("auto", "operator", "builtin"),
        "agent_shards": inputs.integer(1, 100),
        "agent_interval": inputs.integer(1, 240),  # beyond that, series go stale between scrapes
        **{_RECEIVER + name: reader for name, reader in observatorium.READERS.items()},
    }
    programs = ("_hypershift.agent.program.main",)

    def is_on(self) -> bool:
        return self.context.mode == MANAGED

    def state(self, old: Object) -> Object:
        context, settings = self.context, self.context.settings
        usual = context.set_name()
        names = [usual] if "set" in settings else [metrics_sets.TELEMETRY, metrics_sets.SRE, metrics_sets.ALL]
        return {
            "receiver": self._receiver(),
            "group": self._group(),
            "prometheus": self._prometheus(),
            "shards": settings.get("agent_shards", 1),
            "interval": settings.get("agent_interval", 30),
            "management_id": dig(self.reader.get(CLUSTER_VERSION), "spec", "clusterID", default=""),
            "clusters": self._chosen(),
            "material": self._material(),
            "set": usual,
            "sets": {name: asdict(context.metrics_set(name)) for name in names},
            "rules": context.telemetry.rule_file(),
        }

    @cached_property
    def _secrets(self) -> dict[str, str]:
        """By variable. `install` takes the given ones, `verify` the stored ones, and the others both."""
        operation = self.role.run.operation
        given = {} if operation == "verify" else self.role.secret
        stored = {} if operation == "install" else dig(self.reader.get(_SECRET), "data", default={})
        values = {
            variable: given.get(_RECEIVER + variable) or base64.b64decode(stored.get(key, "")).decode()
            for variable, key in observatorium.SECRET_KEYS.items()
        }
        return {variable: value for variable, value in values.items() if value}

    def _receiver(self) -> Object:
        public = {
            key.removeprefix(_RECEIVER): value
            for key, value in self.context.settings.items()
            if key.startswith(_RECEIVER)
        }
        secrets, prefix = self._secrets, observatorium.PREFIX
        self.applier.require()
        receiver = observatorium.receiver({**public, **secrets})
        if "ca_cert" in secrets:
            certificates.expiry(f"{prefix}ca_cert", secrets["ca_cert"])
        if "client_cert" in secrets:
            certificates.check_key_matches(
                f"{prefix}client_cert", secrets["client_cert"], f"{prefix}client_key", secrets["client_key"]
            )
            is_login = "token" not in secrets and not receiver["oauth2"]
            if is_login and not certificates.has_alternative_name(f"{prefix}client_cert", secrets["client_cert"]):
                self.role.warnings.append(
                    f"{prefix}client_cert has no subject alternative name, which Observatorium takes the user from. "
                    "Unless a proxy checks it in Observatorium's place, have it issued with one."
                )
        for name in ("url", "token_url"):
            if public.get(name, "").startswith("http:"):
                self.role.warnings.append(
                    f"{prefix}{name} is plain HTTP, so credentials travel unencrypted. Use https."
                )
        self.role.notes.append(
            "the receiver must evaluate the telemetry rules: "
            f"oc -n {agent.NAMESPACE} extract configmap/{render.RULES} --to=-"
        )
        return receiver

    def _group(self) -> str:
        """The API group of the operator's agent resource, or none to run Prometheus ourselves."""
        wish = self.context.settings.get("agent", "auto")
        served = [group for group in agent.GROUPS if self.cluster.resource(Kind(group, "PrometheusAgent"))]
        if wish == "operator" and not served:
            raise InputError(
                f"{PREFIX}agent is operator, but the cluster has no PrometheusAgent resource. "
                "Install the Cluster Observability Operator, or choose builtin."
            )
        return served[0] if served and wish != "builtin" else ""

    def _prometheus(self) -> Object:
        spec = dig(self.reader.get(_PLATFORM), "spec", default={})
        pods = [] if spec.get("image") else self.reader.items(POD, _PLATFORM.namespace, "prometheus=k8s")
        running = (one["image"] for pod in pods for one in pod["spec"]["containers"] if one["name"] == "prometheus")
        image = spec.get("image") or next(running, "")
        self.applier.require()
        if not image or not spec.get("version"):
            raise ClusterError(
                f"{_PLATFORM} is missing or names no image and version, and the agent runs on that image. "
                "Check `oc get clusteroperator monitoring`."
            )
        return {"image": image, "version": spec["version"]}

    def _chosen(self) -> list[str] | None:
        wanted, context = self.context.settings.get("clusters"), self.context
        if not wanted:
            return None
        known = list(context.discovery.clusters)
        return sorted(control_planes.choose(known, wanted, f"{PREFIX}clusters", context.recorded_clusters))

    def _material(self) -> Object:
        """The keys that the agent may read, by kind and name."""
        live = (file for plane in self.context.planes for source in plane.sources for file in source.tls_files.values())
        material: Object = {}
        for kind, name, key in sorted({*USUAL_MATERIAL, *live}):
            material.setdefault(kind, {}).setdefault(name, []).append(key)
        return material

    def objects(self, state: Object) -> Sequence[Object]:
        values = {observatorium.SECRET_KEYS[variable]: value for variable, value in self._secrets.items()}
        if oauth2 := state["receiver"]["oauth2"]:
            values["client-id"] = oauth2["client_id"]
        secret = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
        return render.objects(
            state, self.context.image, self.role.programs["_hypershift.agent.program.main"], secret, NAMESPACE
        )

    def needs(self, new: Object | None) -> list[Need]:
        opt_outs = OptOuts(self)
        return opt_outs.needs() if opt_outs.earlier() or (new and user_workload.is_enabled(self.reader)) else []

    @cached_property
    def _dependents(self) -> Dependents:
        return Dependents(self.context)

    @cached_property
    def _shared_with_user_workload(self) -> dict[str, ControlPlane]:
        """The planes that it would scrape too, by namespace."""
        if not user_workload.is_enabled(self.reader):
            return {}
        planes = (one for one in self.context.planes if one.group == COREOS)
        return {plane.namespace: plane for plane in planes if self._dependents.is_watched(plane)}

    def _to_opt_out(self) -> list[str]:
        return [name for name, plane in self._shared_with_user_workload.items() if not self._dependents.obstacle(plane)]

    def _overlap(self, plane: ControlPlane) -> health.Hop:
        problem, fix = "user workload monitoring scrapes it too", health.RERUN
        if obstacle := self._dependents.obstacle(plane):
            problem, fix = f"{problem}, because opting it out would {obstacle}", fixes.ACCEPT
        return health.check("overlap", problem, fix, state=health.WARNING)

    def _warn_about_dependents(self) -> None:
        """Where the run waits, its hops report the overlaps."""
        waits = self.role.run.wait and not self.applier.check_mode
        for plane in self._shared_with_user_workload.values():
            if self._dependents.obstacle(plane):
                if not waits:
                    self.role.warnings.append(f"{plane.cluster}: {self._overlap(plane).detail}. {fixes.ACCEPT}")
            elif harm := self._dependents.harm(plane):
                self.role.warnings.append(f"As {PREFIX}silence_others allows, opting {plane.cluster} out will {harm}.")

    def edit_before(self, new: Object | None) -> Outcome:
        return OptOuts(self).restore(keep=self._to_opt_out() if new else ())

    def edit_after(self, new: Object) -> Outcome:
        """User workload monitoring lets go of a plane only once the agent has it."""
        self._warn_about_dependents()
        opt_outs = OptOuts(self)
        pending = list(opt_outs.missing(self._to_opt_out())) if self._to_opt_out() else []
        rows: list[Object] = []

        def flowing() -> bool:
            rows[:] = [row for subject, hops in self._data_paths(new) for row in health.follow(subject, hops)]
            return not health.is_broken(rows)

        if (
            pending
            and self.role.run.wait
            and not self.applier.check_mode
            and not poll(flowing, self.role.run.wait_timeout)
        ):
            row = health.for_role(self.applier.role, next(row for row in rows if row["state"] == health.BROKEN))
            raise ClusterError(
                f"After {self.role.run.wait_timeout} s the agent does not deliver, so user workload monitoring keeps "
                f"its planes. {row['subject']}, hop {row['hop']}: {row['detail']}. {row['fix']}"
            )
        outcome = opt_outs.add(pending)
        if any(self.context.discovery.network_rules[namespace] for namespace in pending):
            outcome.warnings.append(
                "User workload monitoring no longer evaluates the network operator's rules in the planes' namespaces. "
                "Their series go to the receiver, so put the alerts that you need there."
            )
        return outcome

    def moves(self, old: Object, new: Object) -> list[str]:
        before, after = old["prometheus"]["version"], new["prometheus"]["version"]
        return [f"the agent's Prometheus: {before} -> {after}"] if before != after else []

    def paths(self, state: Object) -> Paths:
        yield from self._data_paths(state)
        shared = self._shared_with_user_workload
        for namespace in OptOuts(self).missing(shared) if shared else ():
            yield namespace, [self._overlap(shared[namespace])]

    def _data_paths(self, state: Object) -> Paths:
        targets: dict[str, list[Series]] = {}
        yield "agent", self._agent_hops(state, targets)
        for plane in self.context.planes if targets else ():
            yield plane.cluster, [_targets_hop(plane, targets[plane.namespace])]

    def _pods(self, state: Object) -> Iterator[health.Hop]:
        if not state["group"]:
            for number in range(state["shards"]):
                yield workloads.rollout(self.cluster, Ref(DEPLOYMENT, agent.NAMESPACE, f"{agent.NAME}-{number}"))
            return
        ready = sum(map(is_ready, self.cluster.items(POD, agent.NAMESPACE, "=".join(*render.POD_LABELS.items()))))
        yield health.check(
            "pods",
            f"the PrometheusAgent has {ready} of {state['shards']} pods ready" if ready != state["shards"] else None,
            f"See `oc -n {agent.NAMESPACE} describe prometheusagent.{state['group']}`. "
            f"If no operator watches that namespace, {fixes.run_with('agent', 'builtin')}.",
            f"{ready} ready",
        )

    def _agent_hops(self, state: Object, targets: dict[str, list[Series]]) -> Iterator[health.Hop]:
        """Fills `targets`, by plane, once the agent is known to report them."""
        prometheus = self.role.prometheus
        yield from self._pods(state)
        yield workloads.scraped(prometheus, NAMESPACE, agent.NAME)
        figures: dict[str, list[Series]] = defaultdict(list)
        # The series of an earlier installation's pods linger for five minutes.
        pods = {target["labels"]["pod"] for target in prometheus.targets(f"serviceMonitor/{NAMESPACE}/{agent.NAME}/0")}
        for series in prometheus.query('{__name__=~"blindspot_agent_.+"}'):
            if series.labels.get("pod") in pods:
                figures[series.labels["__name__"].removeprefix("blindspot_agent_")].append(series)

        def holds(name: str) -> bool:
            return bool(figures[name]) and all(series.value for series in figures[name])

        problem = "the side-car cannot follow the control planes" if not holds("discovery_up") else None
        problem = problem or (None if holds("config_loaded") else "Prometheus refuses its configuration")
        yield health.check("planes", problem, fixes.restart(agent.NAMESPACE, render.POD_LABELS))
        targets.update({plane.namespace: [] for plane in self.context.planes})
        for series in figures["targets"]:
            targets.setdefault(series.labels.get("plane", ""), []).append(series)
        busy = {series.labels["instance"] for series in figures["targets"]}  # an idle shard has nothing to send
        stuck = [one.labels["pod"] for one in figures["delivering"] if one.labels["instance"] in busy and not one.value]
        yield health.check(
            "remote write",
            f"{state['receiver']['url']} takes no samples from {', '.join(stuck)}" if stuck else None,
            f"Read the receiver's answer in {_LOGS}. If the receiver is up, correct the URL, the CA or the "
            f"credentials in the variables {observatorium.PREFIX}*, and then {fixes.RUN_AGAIN}.",
            state["receiver"]["url"],
        )


def _targets_hop(plane: ControlPlane, targets: Sequence[Series]) -> health.Hop:
    def count(health: str) -> int:
        return int(sum(series.value for series in targets if series.labels["health"] == health))

    failing = sorted({series.labels["component"] for series in targets if series.labels["health"] != "up"})
    problem = (
        f"the agent has not scraped {', '.join(failing)}" if failing else None if targets else "the agent has no target"
    )
    conditions = dig(plane.hosted_cluster, "status", "conditions", default=[])
    is_available = any((one["type"], one["status"]) == ("Available", "True") for one in conditions)
    # One pod that is down, or a plane that is still coming up, is no fault of the agent.
    is_broken = is_available and (count("unknown") or not count("up"))
    fix = f"Check the pods, monitors and NetworkPolicies in {plane.namespace}."
    return health.check(
        "agent targets", problem, fix, f"{count('up')} up", health.BROKEN if is_broken else health.WARNING
    )
