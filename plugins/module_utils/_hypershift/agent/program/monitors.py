"""Where an operator runs the agent: keeps monitors and keys for it in the agent's own namespace."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Callable

from ...._core.objects import KEY_PREFIX, Object, annotations_of
from ...._pod.informer import Informer
from ...._pod.kube import Api, ApiError
from .. import names
from .scrapes import Plane

_DIGEST = KEY_PREFIX + "content"


class Monitors:
    def __init__(self, api: Api, namespace: str, group: str, on_change: Callable[[], None]) -> None:
        self._api, self._namespace, self._group = api, namespace, group
        self._versions = {"Secret": "v1", "ServiceMonitor": f"{group}/v1", "PodMonitor": f"{group}/v1"}
        query = {"labelSelector": ",".join(f"{key}={value}" for key, value in names.SELECTED.items())}
        self._live: dict[str, Informer[str]] = {
            kind: Informer(
                api,
                [self._path(kind)],
                lambda item: annotations_of(item).get(_DIGEST, ""),
                query=query,
                on_change=on_change,
            ).start()
            for kind in self._versions
        }

    def _path(self, kind: str) -> str:
        root = "/api" if kind == "Secret" else "/apis"
        return f"{root}/{self._versions[kind]}/namespaces/{self._namespace}/{kind.lower()}s"

    def _owner(self) -> Object:
        """Everything belongs to the PrometheusAgent, and so goes with it."""
        version = f"{self._group}/v1alpha1"
        item = self._api.call("GET", f"/apis/{version}/namespaces/{self._namespace}/prometheusagents/{names.NAME}")
        return {"apiVersion": version, "kind": "PrometheusAgent", "name": names.NAME, "uid": item["metadata"]["uid"]}

    def store(self, planes: Sequence[Plane]) -> None:
        if not all(informer.synced.is_set() for informer in self._live.values()):
            raise OSError("our own monitors are not listed yet")
        wanted: dict[tuple[str, str], Object] = {}
        for plane in planes:
            wanted["Secret", plane.name] = {"data": plane.keys}
            wanted.update({(one["kind"], one["name"]): {"spec": one["spec"]} for one in plane.monitors})
        live = {(kind, key[1]): text for kind, copy in self._live.items() for key, text in copy.items().items()}
        owner, refusals = self._owner(), []
        for (kind, name), fields in wanted.items():
            digest = hashlib.sha256(json.dumps([owner, fields], sort_keys=True).encode()).hexdigest()[:32]
            if live.get((kind, name)) == digest:
                continue
            marks = {"labels": names.SELECTED, "annotations": {_DIGEST: digest}, "ownerReferences": [owner]}
            item = {"apiVersion": self._versions[kind], "kind": kind, "metadata": {"name": name, **marks}, **fields}
            query = {"fieldManager": names.NAME, "force": "true"}
            try:
                self._api.call("PATCH", f"{self._path(kind)}/{name}", item, query, "application/apply-patch+yaml")
            except ApiError as error:
                if error.status not in (400, 422):
                    raise
                refusals.append(f"{kind} {name}")  # one plane's odd monitor must not hold up the others
        for kind, name in sorted(set(live) - set(wanted), reverse=True):
            try:
                self._api.call("DELETE", f"{self._path(kind)}/{name}")
            except ApiError as error:
                if error.status != 404:
                    raise
        if refusals:
            raise OSError(f"the API server refuses {', '.join(refusals[:5])}")
