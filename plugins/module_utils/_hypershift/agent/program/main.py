"""The side-car of the Prometheus agent: follows hosted control planes as they come and go, and reports on the agent."""

from __future__ import annotations

import base64
import logging
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Callable, NamedTuple

from ...._core.objects import Object, dig
from ...._pod import serving
from ...._pod.informer import Informer
from ...._pod.kube import Api
from ...._pod.poller import Answer, Poller
from ...control_planes import namespace_of
from ...metrics_sets import MetricsSet
from .. import names as agent
from . import scrapes, status
from .files import Files
from .monitors import Monitors
from .scrapes import Plane

with suppress(ImportError):  # it is in the program's archive
    from prometheus_client import CollectorRegistry, generate_latest
    from prometheus_client.core import GaugeMetricFamily, Metric

_SETTLE = 2  # a new plane's objects come in a burst, and each reload costs
_ROUND, _RESYNC = 10, 300
log = logging.getLogger(__name__)

Polled = dict[str, dict[str, Answer]]  # by the plane's namespace and the Secret's name


class _Cluster(NamedTuple):
    namespace: str  # of its control plane
    cluster_id: str
    own_set: str


def _cluster(chosen: Sequence[str] | None, item: Object) -> _Cluster | None:
    name, cluster_id = "{namespace}/{name}".format_map(item["metadata"]), dig(item, "spec", "clusterID")
    if not cluster_id or (chosen is not None and name not in chosen):
        return None
    return _Cluster(namespace_of(item), cluster_id, dig(item, "spec", "monitoring", "metricsSet", default=""))


def _keys(kind: str, wanted: Sequence[str], item: Object) -> dict[str, str]:
    data = {key: text for key, text in (item.get("data") or {}).items() if key in wanted}
    return data if kind == "Secret" else {key: base64.b64encode(text.encode()).decode() for key, text in data.items()}


class Planes:
    """The control planes that one shard scrapes."""

    def __init__(self, api: Api, config: Object, shard: int, shards: int, on_change: Callable[[], None]) -> None:
        self._shard, self._shards = shard, shards
        self._sets = {name: MetricsSet.from_data(fields) for name, fields in config["sets"].items()}
        self._usual_set = self._sets[config["set"]]
        self.informers: list[Informer[Any]] = []
        self._poller = Poller(api)

        def watch(paths: list[str], keep: Callable[[Object], Any], **options: Any) -> Informer[Any]:
            self.informers.append(Informer(api, paths, keep, on_change=on_change, **options).start())
            return self.informers[-1]

        paths = [f"/apis/hypershift.openshift.io/{version}/hostedclusters" for version in ("v1beta1", "v1alpha1")]
        self._clusters = watch(paths, partial(_cluster, config["clusters"]))
        self._monitors = [
            (kind, watch([f"/apis/{group}/v1/{kind.lower()}s"], scrapes.source, optional=True))
            for group in agent.GROUPS
            for kind in scrapes.ENDPOINTS
        ]
        self._material = [
            (
                kind,
                watch(
                    [f"/api/v1/{kind.lower()}s"],
                    partial(_keys, kind, keys),
                    query={"fieldSelector": f"metadata.name={name}"},
                ),
            )
            for kind, names in config["material"].items()
            for name, keys in names.items()
        ]

    def _scraped(self) -> Iterator[tuple[_Cluster, dict[tuple[str, str], Any]]]:
        """Each with its monitors."""
        sources = _by_namespace(self._monitors)
        for namespace, one in {one.namespace: one for one in sorted(self._clusters.items().values())}.items():
            if namespace in sources and agent.shard_of(namespace, self._shards) == self._shard:
                yield one, sources[namespace]

    def poll(self) -> Polled:
        polled = {
            one.namespace: {name: self._poller.secret(one.namespace, name) for name in scrapes.secrets_to_poll(sources)}
            for one, sources in self._scraped()
        }
        self._poller.end_round()
        return polled

    def read(self, polled: Polled) -> list[Plane]:
        material = _by_namespace(self._material)
        for namespace, answers in polled.items():
            material[namespace].update(
                {("Secret", name): one.item["data"] for name, one in answers.items() if one.item}
            )
        return [
            scrapes.plane(
                one.namespace,
                one.cluster_id,
                sources,
                material[one.namespace],
                self._sets.get(one.own_set, self._usual_set),
            )
            for one, sources in self._scraped()
        ]


def _by_namespace(informers: Sequence[tuple[str, Informer[Any]]]) -> dict[str, dict[tuple[str, str], Any]]:
    found: dict[str, dict[tuple[str, str], Any]] = defaultdict(dict)
    for kind, informer in informers:
        for (namespace, name), value in informer.items().items():
            found[namespace][kind, name] = value
    return found


class Discovery:
    def __init__(self, api: Api, config: Object) -> None:
        self._changed = threading.Event()
        self._waiting, self._stored = 0, False
        self._polled: Polled = {}
        self._output: Files | Monitors
        if config["group"]:  # the operator shares out the targets
            self._planes = Planes(api, config, 0, 1, self._changed.set)
            self._output = Monitors(api, config["namespace"], config["group"], self._changed.set)
        else:
            self._planes = Planes(api, config, int(os.environ["SHARD"]), config["shards"], self._changed.set)
            self._output = Files(config["prometheus"], Path(agent.CONFIG_FILE))

    def run(self) -> None:
        for informer in self._planes.informers:  # half a picture would take targets away
            informer.synced.wait()
        resync_at = 0.0
        while True:
            has_news = self._changed.is_set() or not self._stored or time.monotonic() > resync_at
            self._changed.clear()
            try:
                earlier, self._polled = self._polled, self._planes.poll()
                if has_news or self._polled != earlier:
                    planes, resync_at = self._planes.read(self._polled), time.monotonic() + _RESYNC
                    self._waiting = sum(plane.waiting for plane in planes)
                    self._output.store(planes)
                self._stored = True
            except Exception as error:  # the agent goes on with what it has
                log.warning("Cannot update the agent's targets: %r", error)
                self._stored = False
            self._changed.wait(_ROUND)
            time.sleep(_SETTLE)

    def collect(self) -> Iterator[Metric]:
        current = self._stored and all(informer.healthy for informer in self._planes.informers)
        yield status.gauge("discovery_up", "Whether the agent's targets follow the API server.", current)
        yield status.gauge("endpoints_without_keys", "Endpoints left out for lack of TLS material.", self._waiting)
        refused = GaugeMetricFamily(
            "blindspot_agent_keys_refused", "Whether a plane has a key that no run has granted yet.", labels=["plane"]
        )
        for plane, answers in self._polled.items():
            refused.add_metric([plane], any(answer.status == 403 for answer in answers.values()))
        yield refused


def main(config: Object) -> None:
    api, registry = Api.in_cluster(), CollectorRegistry()
    registry.register(status.Status())
    # The operator's first shard has no suffix. It alone writes the monitors, which all shards read.
    if not config["group"] or not re.search(r"-shard-\d+-\d+$", os.environ["POD_NAME"]):
        discovery = Discovery(api, config)
        registry.register(discovery)
        threading.Thread(target=discovery.run, daemon=True).start()
    serving.Endpoint(lambda: generate_latest(registry), serving.gate(api), ready=status.is_ready).serve_forever()
