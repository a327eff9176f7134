"""Follows each plane's metrics from its pods, through the mirror, into user workload monitoring's Prometheus."""

from __future__ import annotations

import base64
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..._core import health
from ..._core.errors import ClusterError
from ..._core.objects import DEPLOYMENT, SECRET, Kind, Object, Ref, dig
from ..._kube import workloads
from ..._kube.prometheus import limit_fix
from ..._kube.reader import Reader
from ..._kube.stacks import OF_USER_WORKLOAD
from ..._lifecycle import user_workload
from ..._prometheus import re2
from ..._prometheus.selectors import CLUSTER_ID, NAME, quote
from .. import components, discover, fixes, opt_out
from ..discover import Discovery
from ..estate import Estate
from ..scrape_sources import Pod, Source, Target
from ..settings import ROLE
from ..telemetry import allow_list, checks
from ..telemetry.rules import Telemetry
from . import copies as mirror
from . import objects as render

_OPERATOR_LOG = f"See `oc -n {OF_USER_WORKLOAD.server_namespace} logs deployment/prometheus-operator`."
# Every running plane has this one, and as a rate it is among the last to appear.
_ALWAYS_RECORDED = "code:apiserver_request_total:rate:sum"


class RecordedPlane(NamedTuple):
    namespace: str
    uid: str
    cluster: str
    cluster_id: str
    layout: str  # empty where it stays on HyperShift's own monitors
    set_name: str
    sources: Sequence[Source]
    rules: list[Object]
    network_rules: Object

    @property
    def destination(self) -> str:
        """The namespace of its monitors, which is also its series' `namespace`."""
        return render.namespace_for(self.namespace, self.uid) if self.layout else self.namespace

    def exists_in(self, discovery: Discovery) -> bool:
        return bool(dig(discovery.namespaces.get(self.namespace), "metadata", "uid") == self.uid)


def recorded_planes(state: Object) -> list[RecordedPlane]:
    layouts = {digest: [Source.from_data(fields) for fields in layout] for digest, layout in state["layouts"].items()}
    return [
        RecordedPlane(
            namespace,
            entry["uid"],
            entry["cluster"],
            entry["id"],
            entry.get("layout", ""),
            entry.get("set", ""),
            layouts.get(entry.get("layout"), []),
            state["rules" if "layout" in entry else "rules_on_own_monitors"],
            state["network_rules"].get(entry.get("network_rules"), {}),
        )
        for namespace, entry in sorted(state["planes"].items())
    ]


def program_hops(estate: Estate) -> Iterator[health.Hop]:
    yield workloads.rollout(estate.facts.cluster, Ref(DEPLOYMENT, estate.namespace, render.PROGRAM))
    yield workloads.scraped(estate.prometheus, estate.namespace, render.PROGRAM)


class Survey:
    """One look at the whole fleet, with each source of facts asked once, and only if a hop gets that far."""

    def __init__(self, estate: Estate, now: Reader, planes: Sequence[RecordedPlane]) -> None:
        self._estate, self._planes, self._reader = estate, planes, now
        self._prometheus = OF_USER_WORKLOAD.prometheus(now.cluster)
        self._restart_mirror = fixes.restart(estate.namespace, {"app.kubernetes.io/name": render.PROGRAM})

    @cached_property
    def _pods(self) -> dict[str, list[Pod]]:
        return discover.pods(self._reader, [plane.namespace for plane in self._planes])

    @cached_property
    def _mirrored(self) -> dict[str, frozenset[Target]]:
        items = self._reader.items(Kind("", "Endpoints"), selector=mirror.LABEL)
        return {item["metadata"]["namespace"]: mirror.targets_in(item) for item in items}

    @cached_property
    def _targets(self) -> dict[str, list[Object]]:
        """Not `up`, which outlives a removed monitor by five minutes."""
        found = defaultdict(list)
        for target in self._prometheus.api("targets", state="active")["activeTargets"]:
            if CLUSTER_ID in target["labels"]:
                found[target["labels"].get("namespace")].append(target)
        return found

    @cached_property
    def _not_opted_out(self) -> set[str]:
        return set(opt_out.missing(self._reader, [plane.namespace for plane in self._planes]))

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        """The allow-listed and recorded metrics that each namespace has."""
        telemetry = self._estate.telemetry
        patterns = [one.name_pattern or ".+" for one in allow_list.parse(telemetry.selectors).values()]
        patterns += {re2.escape(record) for plane in self._planes for record in _records(plane)}
        found = defaultdict(set)
        selector = f'{{{NAME}=~{quote(re2.any_of(["up", *patterns]))}, {CLUSTER_ID}!=""}}'
        for series in self._prometheus.query(f"group by (namespace, {NAME}) ({selector})"):
            found[series.labels.get("namespace", "")].add(series.labels[NAME])
        return found

    def not_scraped(self) -> dict[str, Object]:
        """What is wrong with each plane whose series do not arrive yet, by namespace."""
        try:
            last = {one.namespace: health.follow(one.cluster, self.to_prometheus(one))[-1] for one in self._planes}
        except ClusterError as error:
            (row,) = health.follow("user workload monitoring", [health.check("prometheus", str(error), _OPERATOR_LOG)])
            return {plane.namespace: row for plane in self._planes}
        return {name: health.for_role(ROLE, row) for name, row in last.items() if row["state"] == health.BROKEN}

    def whole_way(self, plane: RecordedPlane, adoption: health.Hop) -> Iterator[health.Hop]:
        yield adoption
        if plane.layout:
            yield from self.to_prometheus(plane)
            twice = f"the Namespace {plane.namespace} lacks {user_workload.OPT_OUT}=false, so it is scraped twice"
            # A GitOps tool gets the opt-out only from a later render.
            state = health.BROKEN if self._estate.context.method.is_immediate else health.WARNING
            yield health.check("opt-out", twice if plane.namespace in self._not_opted_out else None, state=state)
        else:
            up = sum(target["health"] == "up" for target in self._targets[plane.namespace])
            problem = None if up else "none of HyperShift's own targets is up"
            # A plane that is still starting has none, and that is not ours to fail on.
            yield health.check("scrape", problem, _OPERATOR_LOG, f"{up} up", health.WARNING)
        if any(target["health"] == "up" for target in self._targets[plane.destination]):
            yield from self._telemetry(plane)

    def to_prometheus(self, plane: RecordedPlane) -> Iterator[health.Hop]:
        wanted = {target for source in plane.sources for target in source.targets(self._pods[plane.namespace])}
        wrong = sorted({target.pod for target in wanted ^ self._mirrored.get(plane.destination, frozenset())})
        problem = f"the Endpoints in {plane.destination} are out of date for {user_workload.listed(wrong, 3)}"
        yield health.check("addresses", problem if wrong else None, self._restart_mirror, f"{len(wanted)} mirrored")

        found = {(one["labels"]["endpoint"], one["labels"].get("pod")): one for one in self._targets[plane.destination]}
        lacking = sorted({target.pod for target in wanted if (target.source, target.pod) not in found})
        down = {key: one for key, one in found.items() if one["health"] != "up"}
        if lacking or down:
            yield self._certificates(plane)
        problem = f"Prometheus has no target for {user_workload.listed(lacking, 3)}"
        # prometheus-operator never returns to a monitor that it has rejected, even over a passing error.
        fix = (
            f"Have the monitor read again with `oc -n {plane.destination} label --overwrite servicemonitor "
            f"{mirror.NAME} {mirror.TLS_VERSION}={time.time():.0f}`. If no target appears, the operator says why. "
            f"{_OPERATOR_LOG}"
        )
        yield health.check("discovery", problem if lacking else None, fix, f"{len(found)} targets")

        # A replica that is down is the plane's own news. A component of which we get nothing is ours.
        known = {one.name for one in plane.sources if components.for_monitor(one.monitor, one.scrape.get("path")).key}
        silent = known.intersection(source for source, _pod in down) - {source for source, _pod in found.keys() - down}
        is_broken = silent or any(one["health"] == "unknown" for one in down.values())
        worst = sorted(down, key=lambda key: (key[0] not in silent, key))[:3]
        pods = " ".join(dict.fromkeys(str(pod) for _source, pod in worst))
        yield health.check(
            "scrape",
            "; ".join(f"{key[1]}: {down[key]['lastError'] or 'not scraped yet'}" for key in worst),
            max((limit_fix(one) for one in down.values()), default="")
            or f"See `oc -n {plane.namespace} describe pod {pods}`, and check that nothing in "
            f"`oc -n {plane.namespace} get networkpolicy` keeps Prometheus out.",
            f"{len(found)} up",
            health.BROKEN if is_broken else health.WARNING,
        )

    def _certificates(self, plane: RecordedPlane) -> health.Hop:
        copies = dig(self._reader.get(Ref(SECRET, plane.destination, mirror.NAME)), "data", default={})
        for file in mirror.tls_files(plane.sources):
            ref = Ref(Kind("", file.kind), plane.namespace, file.name)
            text = dig(self._reader.get(ref), "data", file.key)
            if text is None:
                fix = (
                    f"See `oc -n {plane.namespace} logs deployment/control-plane-operator`, which issues it. "
                    "The mirror copies it as soon as it is back."
                )
                return health.check("certificates", f"{ref} has no {file.key}", fix)
            if copies.get(mirror.key_of(file)) != (
                text if ref.kind == SECRET else base64.b64encode(text.encode()).decode()
            ):
                return health.check("certificates", f"the copy of {ref} is out of date", self._restart_mirror)
        return health.check("certificates", None, detail="the copies are fresh")

    def _telemetry(self, plane: RecordedPlane) -> Iterator[health.Hop]:
        names, records = self._names[plane.destination], _records(plane)
        if records:
            proof = records & {_ALWAYS_RECORDED} or records
            problem = None if proof & names else f"the rule for {min(proof)} in {plane.destination} has no result"
            yield health.check("rules", problem, _OPERATOR_LOG, f"{len(records & names)} recorded")
        if self._estate.context.run.operation != "verify":
            return  # nothing can have drifted yet
        telemetry = self._estate.telemetry
        wanted = telemetry if plane.layout else self._on_own_monitors
        drift = checks.rule_drift(wanted, {"spec": {"groups": plane.rules}})
        yield health.check("rule drift", " ".join(drift), detail="none", state=health.WARNING)
        missing = checks.unproduced(telemetry, names)
        usual = sorted(missing.keys() & checks.OFTEN_EMPTY - telemetry.unusable.keys())
        yield health.check(
            "series",
            " ".join(f"Nothing produces {name}. {missing[name]}" for name in sorted(missing) if name not in usual),
            "If this lasts for some minutes, check that the plane's version serves the metrics behind it.",
            f"empty, as is usual: {', '.join(usual)}" if usual else "all produced",
            health.WARNING,
        )

    @cached_property
    def _on_own_monitors(self) -> Telemetry:
        return self._estate.telemetry.on_hypershift_monitors()


def _records(plane: RecordedPlane) -> set[str]:
    return {rule["record"] for group in plane.rules for rule in group["rules"]}
