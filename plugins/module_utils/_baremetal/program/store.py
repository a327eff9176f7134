"""The collector's working copy of the baseline. A ConfigMap that cannot be read is never written."""

from __future__ import annotations

import logging
from dataclasses import dataclass, field
from typing import Callable

from ..._core.objects import Object
from ..._pod.informer import Informer
from ..._pod.kube import Api, ApiError
from ..hardware import baseline

MERGE_PATCH = "application/merge-patch+json"
log = logging.getLogger(__name__)


@dataclass
class Shard:
    hosts: dict[str, str] = field(default_factory=dict)
    unreadable: str = ""  # the reason
    is_dirty: bool = False
    is_refused: bool = False  # the last write failed
    version: str | None = None  # None: to be read
    announced: str = ""  # the version that the watch last told of, which may be behind our own write


class BaselineStore:
    def __init__(self, api: Api, namespace: str, on_change: Callable[[], None]) -> None:
        self._api, self._namespace, self._path = api, namespace, f"/api/v1/namespaces/{namespace}/configmaps"
        self.shards = {name: Shard() for name in baseline.SHARDS}
        self._versions: Informer[str] = Informer(
            api,
            [self._path],
            lambda item: item["metadata"]["resourceVersion"],
            query={"labelSelector": baseline.LABEL},
            on_change=on_change,
        ).start()

    def shard_of(self, key: str) -> Shard:
        return self.shards[baseline.shard_of(key)]

    def refresh(self) -> None:
        """Read what others have written, such as an accepted change."""
        versions = self._versions.items()
        for name, shard in self.shards.items():
            announced = versions.get((self._namespace, name), "")
            if shard.version is None or announced not in (shard.announced, shard.version):
                self._load(name, shard)
            shard.announced = announced

    def _load(self, name: str, shard: Shard) -> None:
        item: Object | None = None
        try:
            item = self._api.call("GET", f"{self._path}/{name}")
        except ApiError as error:
            if error.status != 404:
                raise
        version = item["metadata"]["resourceVersion"] if item else ""
        if version == shard.version:
            return
        shard.version, shard.is_dirty, shard.is_refused = version, False, False
        try:
            shard.hosts, shard.unreadable = baseline.decode(item), ""
        except baseline.UnreadableError as error:
            log.error("The ConfigMap %s %s. Its hosts are not compared until it is restored or reset.", name, error)
            shard.hosts, shard.unreadable = {}, error.reason

    def save(self) -> None:
        for name, shard in self.shards.items():
            if not shard.is_dirty or not shard.version:
                continue
            try:
                patch = baseline.patch(shard.hosts, shard.version)
                stored = self._api.call("PATCH", f"{self._path}/{name}", patch, content_type=MERGE_PATCH)
                shard.version, shard.is_dirty, shard.is_refused = stored["metadata"]["resourceVersion"], False, False
            except ApiError as error:
                if error.status in (404, 409):
                    shard.version = None  # what is unsaved is found again by comparing with the stored copy
                    continue
                log.warning("Cannot save %s: %s", name, error)
                shard.is_refused = True
                if error.status in (0, 429):
                    return
