"""The mode `managed`: a Prometheus agent scrapes every control plane, and sends to an Observatorium tenant."""

from __future__ import annotations

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..._core import certificates, health
from ..._core.errors import ClusterError, InputError
from ..._core.objects import CLUSTER_VERSION, DEPLOYMENT, POD, SECRET, Kind, Object, Ref, dig, has_condition
from ..._core.run import PLATFORM
from ..._kube import workloads
from ..._kube.prometheus import Series, is_ready
from ..._kube.reader import Reader
from ..._kube.stacks import BY_NAME
from ..._lifecycle.feature import Decision, Edits, Paths
from .. import fixes, metrics_sets, opt_out, user_workload
from ..control_planes import COREOS, RHOBS, ControlPlane
from ..dependents import Dependents
from ..opt_out import OptIn, OptOut
from ..part import Part
from ..scrape_sources import TlsFile, polled_secrets
from ..settings import MANAGED, PREFIX, ROLE
from . import names as agent
from . import objects as render
from . import observatorium

_RECEIVER = "observatorium_"
_PLATFORM = Ref(Kind(COREOS, "Prometheus"), "openshift-monitoring", "k8s")
# What HyperShift's monitors read, so that the first plane needs no rerun either.
USUAL_MATERIAL = (
    ("ConfigMap", "root-ca", "ca.crt"),
    ("ConfigMap", "etcd-ca", "ca.crt"),
    ("Secret", "metrics-client", "tls.crt"),
    ("Secret", "metrics-client", "tls.key"),
    ("Secret", "etcd-metrics-client-tls", "etcd-client.crt"),
    ("Secret", "etcd-metrics-client-tls", "etcd-client.key"),
)


class Managed(Part):
    name = "agent"

    def is_on(self) -> bool:
        return self.estate.mode == MANAGED

    @property
    def _namespace(self) -> str:
        return self.estate.context.stack.namespace(agent.NAME)

    @property
    def _stored_secrets(self) -> dict[str, str]:
        """A move finds them in the earlier stack."""
        stacks = sorted(BY_NAME.values(), key=lambda stack: stack is not self.estate.context.recorded_stack)
        found = (self.facts.get(Ref(SECRET, one.namespace(agent.NAME), render.RECEIVER_SECRET)) for one in stacks)
        return dict(dig(next(filter(None, found), None), "data", default={}))

    def decide(self, earlier: Object) -> Decision:
        estate, usual = self.estate, self.estate.set_name()
        names = [usual] if "set" in estate.settings else [metrics_sets.TELEMETRY, metrics_sets.SRE, metrics_sets.ALL]
        receiver = observatorium.receiver({**self._public, **self._secrets})
        warnings = [*self._receiver_warnings(receiver), *self._dependent_warnings()]
        state: Object = {
            "receiver": receiver,
            "group": self._group(),
            "prometheus": earlier["prometheus"] if estate.context.run.reconciles else self._prometheus(),
            "shards": estate.setting("agent_shards"),
            "interval": estate.setting("agent_interval"),
            "management_id": dig(self.facts.get(CLUSTER_VERSION), "spec", "clusterID", default=""),
            "clusters": None if estate.clusters is None else sorted(estate.clusters),
            "material": self._material(),
            "polled_secrets": {
                plane.namespace: found for plane in estate.planes if (found := polled_secrets(_keys(plane)))
            },
            "set": usual,
            "sets": {name: estate.metrics_set(name).to_data() for name in names},
            "rules": estate.telemetry.rule_file(),
        }
        note = (
            "the receiver must evaluate the telemetry rules: "
            f"oc -n {self._namespace} extract configmap/{render.RULES} --to=-"
        )
        before, after = dig(earlier, "prometheus", "version"), state["prometheus"]["version"]
        moves = [f"the agent's Prometheus: {before} -> {after}"] if before not in (None, after) else []
        return Decision(state, [note], warnings, moves)

    @cached_property
    def _secrets(self) -> dict[str, str]:
        """By variable. `install` takes the given ones, `verify` the stored ones, and the others both.

        Where the user provides the Secret, `install` and `render` can also do with that alone.
        """
        context = self.estate.context
        given = {} if self.verifies else context.secrets
        is_given_anew = context.run.operation == "install" and (given or context.method.is_immediate)
        stored = {} if is_given_anew else self._stored_secrets
        values = {
            variable: given.get(_RECEIVER + variable) or base64.b64decode(stored.get(key, "")).decode()
            for variable, key in observatorium.SECRET_KEYS.items()
        }
        return {variable: value for variable, value in values.items() if value}

    @property
    def _public(self) -> dict[str, Any]:
        settings = self.estate.settings
        return {key.removeprefix(_RECEIVER): value for key, value in settings.items() if key.startswith(_RECEIVER)}

    def _receiver_warnings(self, receiver: Object) -> Iterator[str]:
        """Also refuses certificates that cannot be used."""
        public, secrets, prefix = self._public, self._secrets, observatorium.PREFIX
        if "ca_cert" in secrets:
            certificates.expiry(f"{prefix}ca_cert", secrets["ca_cert"])
        if "client_cert" in secrets:
            certificates.check_key_matches(
                f"{prefix}client_cert", secrets["client_cert"], f"{prefix}client_key", secrets["client_key"]
            )
            is_login = "token" not in secrets and not receiver["oauth2"]
            if is_login and not certificates.has_alternative_name(f"{prefix}client_cert", secrets["client_cert"]):
                yield (
                    f"{prefix}client_cert has no subject alternative name, which Observatorium takes the user from. "
                    "Unless a proxy checks it in Observatorium's place, have it issued with one."
                )
        for name in ("url", "token_url"):
            if public.get(name, "").startswith("http:"):
                yield (f"{prefix}{name} is plain HTTP, so credentials travel unencrypted. Use https.")

    def _group(self) -> str:
        """The API group of the operator's agent resource, or none to run Prometheus ourselves."""
        wish = self.estate.setting("agent")
        served = [group for group in agent.GROUPS if self.facts.serves(Kind(group, "PrometheusAgent"))]
        if self.estate.context.stack.name != PLATFORM:
            served = [group for group in served if group == RHOBS]
            if wish == "operator" and not served:
                raise InputError(
                    f"{PREFIX}agent is operator, and Red Hat supports a PrometheusAgent only with the Cluster "
                    "Observability Operator. Install that, or choose builtin."
                )
        if wish == "operator" and not served:
            raise InputError(
                f"{PREFIX}agent is operator, but the cluster has no PrometheusAgent resource. "
                "Install the Cluster Observability Operator, or choose builtin."
            )
        return served[0] if served and wish != "builtin" else ""

    def _prometheus(self) -> Object:
        spec = dig(self.facts.get(_PLATFORM), "spec", default={})
        pods = [] if spec.get("image") else self.facts.items(POD, _PLATFORM.namespace, "prometheus=k8s")
        running = (one["image"] for pod in pods for one in pod["spec"]["containers"] if one["name"] == "prometheus")
        image = spec.get("image") or next(running, "")
        if not image or not spec.get("version"):
            raise ClusterError(
                f"{_PLATFORM} is missing or names no image and version, and the agent runs on that image. "
                "Check `oc get clusteroperator monitoring`."
            )
        return {"image": image, "version": spec["version"]}

    def _material(self) -> Object:
        """The keys that the agent may read in every namespace, by kind and name."""
        live = (file for plane in self.estate.planes for file in _keys(plane) if file.is_watched)
        material: Object = {}
        for kind, name, key in sorted({*USUAL_MATERIAL, *live}):
            material.setdefault(kind, {}).setdefault(name, []).append(key)
        return material

    def objects(self, state: Object) -> Sequence[Object]:
        values = {observatorium.SECRET_KEYS[variable]: value for variable, value in self._secrets.items()}
        if oauth2 := state["receiver"]["oauth2"]:
            values["client-id"] = oauth2["client_id"]
        secret = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
        stack, code = self.estate.context.stack, self.estate.context.program("_hypershift.agent.program.main")
        objects = render.objects(stack, state, self.estate.image, code, secret, self.estate.namespace)
        for namespace, names in state.get("polled_secrets", {}).items():
            if namespace in self.estate.discovery.namespaces:  # or else it has been deleted since
                objects += render.key_grant(self._namespace, namespace, names)
        return objects

    @cached_property
    def _dependents(self) -> Dependents:
        return Dependents(self.estate)

    @cached_property
    def _shared_with_user_workload(self) -> dict[str, ControlPlane]:
        """The planes that it would scrape too, by namespace."""
        if (
            self.estate.context.stack.name == PLATFORM
            and not user_workload.shared_settings(self.estate).outlasts_role()
        ):
            return {}
        planes = (one for one in self.estate.planes if one.group == COREOS)
        return {plane.namespace: plane for plane in planes if self._dependents.is_watched(plane)}

    def _to_opt_out(self) -> list[str]:
        return [name for name, plane in self._shared_with_user_workload.items() if not self._dependents.obstacle(plane)]

    def _overlap(self, plane: ControlPlane) -> health.Hop:
        problem, fix = "user workload monitoring scrapes it too", health.RERUN
        if obstacle := self._dependents.obstacle(plane):
            problem, fix = f"{problem}, because opting it out would {obstacle}", fixes.ACCEPT
        return health.check("overlap", problem, fix, state=health.WARNING)

    def _dependent_warnings(self) -> Iterator[str]:
        for plane in self._shared_with_user_workload.values():
            if self._dependents.obstacle(plane):
                yield f"{plane.cluster}: {self._overlap(plane).detail}. {fixes.ACCEPT}"
            elif harm := self._dependents.harm(plane):
                yield f"As {PREFIX}silence_others allows, opting {plane.cluster} out will {harm}."

    def edits(self, state: Object | None) -> Edits:
        """User workload monitoring lets go of a plane only once the agent has it."""
        key, wanted = opt_out.undo_key(self), self._to_opt_out() if state else []
        needs = opt_out.needs(self.facts) if opt_out.has_any(self) or wanted else []
        opt_in = [OptIn(key, wanted)] if opt_out.has_any(self) else []
        if not state:
            return Edits(opt_in, needs=needs)

        def late(now: Reader, namespaces: Sequence[str]) -> dict[str, Object]:
            rows = (row for subject, hops in self._data_paths(state) for row in health.follow(subject, hops))
            broken = next((row for row in rows if row["state"] == health.BROKEN), None)
            return dict.fromkeys(namespaces, health.for_role(ROLE, broken)) if broken else {}

        failure = "stay with user workload monitoring, because the agent does not deliver"
        return Edits(opt_in, [OptOut(key, wanted, late, failure)], needs)

    def dropped_secrets(self) -> Sequence[str]:
        stored = self._stored_secrets
        return [
            observatorium.PREFIX + variable
            for variable, key in observatorium.SECRET_KEYS.items()
            if key in stored and variable not in self._secrets
        ]

    def destination(self, state: Object) -> str:
        return f"the control planes' metrics go to {state['receiver']['url']}"

    def paths(self, state: Object, now: Reader) -> Paths:
        yield from self._data_paths(state)
        if self.verifies:  # a run that changes things has warned of these already
            for namespace in opt_out.missing(now, self._shared_with_user_workload):
                yield namespace, [self._overlap(self._shared_with_user_workload[namespace])]

    def _data_paths(self, state: Object) -> Paths:
        targets: dict[str, list[Series]] = {}
        yield "agent", self._agent_hops(state, targets)
        for plane in self.estate.planes if targets else ():
            yield plane.cluster, [_targets_hop(plane, targets[plane.namespace])]

    def _pods(self, state: Object) -> Iterator[health.Hop]:
        if not state["group"]:
            for number in range(state["shards"]):
                yield workloads.rollout(self.facts.cluster, Ref(DEPLOYMENT, self._namespace, f"{agent.NAME}-{number}"))
            return
        ready = sum(map(is_ready, self.facts.cluster.items(POD, self._namespace, "=".join(*render.POD_LABELS.items()))))
        yield health.check(
            "pods",
            f"the PrometheusAgent has {ready} of {state['shards']} pods ready" if ready != state["shards"] else None,
            f"See `oc -n {self._namespace} describe prometheusagent.{state['group']}`. "
            f"If no operator watches that namespace, {fixes.run_with('agent', 'builtin')}.",
            f"{ready} ready",
        )

    def _agent_hops(self, state: Object, targets: dict[str, list[Series]]) -> Iterator[health.Hop]:
        """Fills `targets`, by plane, once the agent is known to report them."""
        prometheus, is_platform = self.estate.prometheus, self.estate.context.stack.name == PLATFORM
        monitored = self.estate.namespace if is_platform else self._namespace
        logs = f"`oc -n {self._namespace} logs --all-containers --tail=100 -l {'='.join(*render.POD_LABELS.items())}`"
        yield from self._pods(state)
        yield workloads.scraped(prometheus, monitored, agent.NAME)
        figures: dict[str, list[Series]] = defaultdict(list)
        # The series of an earlier installation's pods linger for five minutes.
        pods = {target["labels"]["pod"] for target in prometheus.targets(f"serviceMonitor/{monitored}/{agent.NAME}/0")}
        for series in prometheus.query('{__name__=~"blindspot_agent_.+"}'):
            if series.labels.get("pod") in pods:
                figures[series.labels["__name__"].removeprefix("blindspot_agent_")].append(series)

        def holds(name: str) -> bool:
            return bool(figures[name]) and all(series.value for series in figures[name])

        problem = "the side-car cannot follow the control planes" if not holds("discovery_up") else None
        problem = problem or (None if holds("config_loaded") else "Prometheus refuses its configuration")
        yield health.check("planes", problem, fixes.restart(self._namespace, render.POD_LABELS))
        targets.update({plane.namespace: [] for plane in self.estate.planes})
        for series in figures["targets"]:
            targets.setdefault(series.labels.get("plane", ""), []).append(series)
        busy = {series.labels["instance"] for series in figures["targets"]}  # an idle shard has nothing to send
        stuck = [one.labels["pod"] for one in figures["delivering"] if one.labels["instance"] in busy and not one.value]
        yield health.check(
            "remote write",
            f"{state['receiver']['url']} takes no samples from {', '.join(stuck)}" if stuck else None,
            f"Read the receiver's answer in {logs}. If the receiver is up, correct the URL, the CA or the "
            f"credentials in the variables {observatorium.PREFIX}*, and then {fixes.RUN_AGAIN}.",
            state["receiver"]["url"],
        )


def _keys(plane: ControlPlane) -> list[TlsFile]:
    return [file for source in plane.sources for file in source.tls_files.values()]


def _targets_hop(plane: ControlPlane, targets: Sequence[Series]) -> health.Hop:
    def count(health: str) -> int:
        return int(sum(series.value for series in targets if series.labels["health"] == health))

    failing = sorted({series.labels["component"] for series in targets if series.labels["health"] != "up"})
    problem = (
        f"the agent has not scraped {', '.join(failing)}" if failing else None if targets else "the agent has no target"
    )
    is_available = has_condition(plane.hosted_cluster, "Available")
    # One pod that is down, or a plane that is still coming up, is no fault of the agent.
    is_broken = is_available and (count("unknown") or not count("up"))
    fix = f"Check the pods, monitors and NetworkPolicies in {plane.namespace}."
    return health.check(
        "agent targets", problem, fix, f"{count('up')} up", health.BROKEN if is_broken else health.WARNING
    )
