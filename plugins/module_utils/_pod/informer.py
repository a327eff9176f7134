"""A copy of one kind's objects that a watch keeps fresh."""

from __future__ import annotations

import json
import logging
import random
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Callable, Generic, TypeVar

from .._core.objects import Object
from .kube import Api, ApiError, with_query

T = TypeVar("T")
Key = tuple[str, str]  # namespace and name

_WATCH_SECONDS = 60  # also bounds how long a silently cut connection goes unnoticed
_LONGEST_PAUSE = 10
_MISSING_KIND_PAUSE = 30
log = logging.getLogger(__name__)


class Informer(Generic[T]):
    """Keeps only what `keep` extracts from each object; None drops it.

    `paths` are the same list in different API versions, of which the first that is served is used.
    While the API server is away the last copy stays, and `healthy` is false.
    """

    def __init__(
        self,
        api: Api,
        paths: Sequence[str],
        keep: Callable[[Object], T | None],
        *,
        query: Mapping[str, str] | None = None,
        optional: bool = False,
        on_change: Callable[[], None] = lambda: None,
        page_size: int = 100,
    ) -> None:
        self._api, self._paths, self._keep, self._query = api, paths, keep, dict(query or {})
        self._optional, self._on_change, self._page_size = optional, on_change, page_size
        self._items: dict[Key, T] = {}
        self.synced = threading.Event()  # set once the copy has been complete
        self.healthy = False
        self._stopped = False

    def start(self) -> Informer[T]:
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def stop(self) -> None:
        """The thread ends in place of its next request."""
        self._stopped = True

    def items(self) -> dict[Key, T]:
        return self._items.copy()

    def get(self, namespace: str, name: str) -> T | None:
        return self._items.get((namespace, name))

    def _run(self) -> None:
        failures = 0
        while not self._stopped:
            try:
                path, version = self._list()
                while version and not self._stopped:
                    version = self._watch(path, version)
                    failures = 0
                time.sleep(1 if path else _MISSING_KIND_PAUSE)
            except Exception as error:  # the thread must outlive anything that the server sends
                log.warning("Lost %s: %s", self._paths[0], error)
                self.healthy = False
                failures += 1
                # The random part keeps all watches from coming back at once.
                backoff = min(0.25 * 2 ** min(failures, 10), _LONGEST_PAUSE) * random.uniform(0.5, 1.2)
                time.sleep(max(backoff, getattr(error, "retry_after", 0)))

    def _list(self) -> tuple[str, str]:
        for path in self._paths:
            try:
                items, version = self._pages(path)
                break
            except ApiError as error:
                # A restarting server answers 404 for a moment, which must not read as "all are gone".
                vanished = (self._items or not self.synced.is_set()) and not self._server_is_ready()
                if error.status != 404 or vanished or (path == self._paths[-1] and not self._optional):
                    raise
        else:
            path, items, version = "", {}, ""
        self._items, self.healthy = items, True
        self.synced.set()
        self._on_change()
        return path, version

    def _server_is_ready(self) -> bool:
        try:
            with self._api.open("GET", "/readyz"):
                return True
        except ApiError:
            return False

    def _pages(self, path: str) -> tuple[dict[Key, T], str]:
        items: dict[Key, T] = {}
        token = None
        while True:
            page = self._api.call("GET", path, query={**self._query, "limit": self._page_size, "continue": token})
            for item in page["items"] or []:
                self._store(items, item)
            token = page["metadata"].get("continue")
            if not token:
                return items, page["metadata"]["resourceVersion"]

    def _watch(self, path: str, version: str) -> str:
        """Follow one watch to its end. Returns the version to go on from, or none if it has expired."""
        query = {
            "watch": 1,
            "resourceVersion": version,
            "allowWatchBookmarks": "true",
            "timeoutSeconds": _WATCH_SECONDS,
        }
        began = time.monotonic()
        with self._api.open("GET", with_query(path, {**self._query, **query}), timeout=_WATCH_SECONDS + 15) as events:
            for line in events:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    return ""
                version = event["object"]["metadata"]["resourceVersion"]
                if event["type"] != "BOOKMARK" and self._store(
                    self._items, event["object"], event["type"] == "DELETED"
                ):
                    self._on_change()
        time.sleep(max(0, began + 1 - time.monotonic()))  # a server that is shutting down ends each watch at once
        return version

    def _store(self, items: dict[Key, T], item: Object, deleted: bool = False) -> bool:
        key = (item["metadata"].get("namespace", ""), item["metadata"]["name"])
        try:
            value = None if deleted else self._keep(item)
        except Exception:  # one odd object must not hide the others
            log.exception("Cannot read %s in %s", "/".join(key), self._paths[0])
            return False
        changed = self._items.get(key) != value
        if value is None:
            items.pop(key, None)
        else:
            items[key] = value if changed else self._items[key]  # so that a new list does not double the memory
        return changed
