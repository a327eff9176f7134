"""All that the mirror reads, through watches whose number does not grow with the planes, and by polling."""

from __future__ import annotations

import base64
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Callable, NamedTuple, TypeVar

from ...._core.objects import Object
from ...._pod.informer import Informer
from ...._pod.kube import Api
from ...._pod.poller import Poller
from ...scrape_sources import Pod, Source, TlsFile
from .. import copies

T = TypeVar("T")
Files = tuple[TlsFile, ...]
_POD_PAGE_SIZE = 250


class Order(NamedTuple):
    """What to mirror for one plane."""

    namespace: str  # the plane's
    sources: Sequence[Source]
    files: Files


def _orders(item: Object) -> dict[str, Order]:
    layout = json.loads(item["data"][copies.LAYOUT_KEY])
    sources = [Source(monitor="", **fields) for fields in layout["sources"]]
    files = tuple(copies.tls_files(sources))
    return {destination: Order(namespace, sources, files) for destination, namespace in layout["planes"].items()}


def _small_pod(item: Object) -> Pod | None:
    """Tens of thousands of pods share a few label names and values."""
    pod = Pod.of(item)
    return pod and pod._replace(labels={sys.intern(key): sys.intern(text) for key, text in pod.labels.items()})


def _wanted_keys(files: Files, item: Object) -> dict[str, str]:
    """Those of one Secret or ConfigMap, as they stand in our Secret."""
    data = item.get("data") or {}
    texts = {file: data[file.key] for file in files if file.key in data}
    return {
        copies.key_of(file): text if file.kind == "Secret" else base64.b64encode(text.encode()).decode()
        for file, text in texts.items()
    }


def _named(name: str) -> dict[str, str]:
    return {"fieldSelector": f"metadata.name={name}"}  # RBAC allows a Secret only by its name


class Watches:
    def __init__(self, api: Api, own_namespace: str, on_change: Callable[[], None]) -> None:
        self._api, self._on_change = api, on_change
        layouts = f"namespaces/{own_namespace}/configmaps"
        self.layouts = self._watch(layouts, _orders, {"labelSelector": copies.LAYOUT_LABEL})
        self.endpoints = self._watch(
            "endpoints", copies.targets_in, {"labelSelector": copies.LABEL, **_named(copies.NAME)}
        )
        self.polled = Poller(api)
        # By no label: nothing promises that every pod which a plane's monitors select has HyperShift's.
        self.pods = Informer(api, ["/api/v1/pods"], _small_pod, on_change=on_change, page_size=_POD_PAGE_SIZE).start()
        self._originals: dict[Files, Informer[dict[str, str]]] = {}

    def _watch(self, resource: str, keep: Callable[[Object], T | None], query: dict[str, str]) -> Informer[T]:
        return Informer(self._api, [f"/api/v1/{resource}"], keep, query=query, on_change=self._on_change).start()

    def orders(self) -> dict[str, Order]:
        """By the mirror namespace."""
        layouts = self.layouts.items()
        return {destination: order for key in sorted(layouts) for destination, order in layouts[key].items()}

    def pods_by_namespace(self) -> dict[str, list[Pod]]:
        grouped = defaultdict(list)
        for (namespace, _name), pod in self.pods.items().items():
            grouped[namespace].append(pod)
        return grouped

    def follow(self, files: Iterable[TlsFile]) -> None:
        """Each Secret and ConfigMap of these that may be watched, once across all namespaces, and no others."""
        watched = sorted(file for file in set(files) if file.is_watched)
        wanted = {tuple(some) for _object, some in groupby(watched, lambda file: file[:2])}
        for some in self._originals.keys() - wanted:
            self._originals.pop(some).stop()
        for some in wanted - self._originals.keys():
            kind, name, _key = some[0]
            self._originals[some] = self._watch(f"{kind.lower()}s", partial(_wanted_keys, some), _named(name))

    def originals(self, order: Order) -> dict[str, str] | None:
        """The plane's keys as they are now, or None while one of its watches is down."""
        found: dict[str, str] = {}
        for some, watch in self._originals.items():
            if not set(some).isdisjoint(order.files):
                if not watch.healthy:
                    return None
                found.update(watch.get(order.namespace, some[0].name) or {})
        for file in (file for file in order.files if not file.is_watched):
            answer = self.polled.secret(order.namespace, file.name)
            if answer.status == 200 and answer.item:
                found.update(_wanted_keys((file,), answer.item))
        return found
