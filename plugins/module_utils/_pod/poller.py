"""Copies of single objects that no watch may cover, because the right to read each holds in one namespace only."""

from __future__ import annotations

import logging
import random
import time
from typing import Callable, NamedTuple

from .._core.objects import Object
from .kube import Api, ApiError

_PERIOD, _RETRY = 30, 5  # seconds
_REQUESTS_PER_SECOND = 10  # beyond 300 objects, the period grows instead
log = logging.getLogger(__name__)


class Answer(NamedTuple):
    status: int  # of the last request, or 0 if the server did not answer
    item: Object | None  # the last one seen, until the server says that it is gone or forbidden


class Poller:
    """For one thread, which asks for all that it needs in each round, and then calls `end_round`."""

    def __init__(self, api: Api, clock: Callable[[], float] = time.monotonic) -> None:
        self._api, self._clock = api, clock
        self._answers: dict[str, tuple[float, Answer]] = {}  # each with the time of the next request
        self._asked: set[str] = set()
        self._silent_until = 0.0

    def secret(self, namespace: str, name: str) -> Answer:
        path, now = _path(namespace, name), self._clock()
        self._asked.add(path)
        due, answer = self._answers.get(path, (now, Answer(0, None)))
        if now >= max(due, self._silent_until):
            answer = self._read(path, answer)
            self._keep(path, answer)
        return answer

    def wrote(self, secret: Object) -> None:
        """Takes the server's answer to a write."""
        self._keep(_path(secret["metadata"]["namespace"], secret["metadata"]["name"]), Answer(200, _small(secret)))

    def end_round(self) -> None:
        self._answers, self._asked = {path: self._answers[path] for path in self._asked & self._answers.keys()}, set()

    def _read(self, path: str, earlier: Answer) -> Answer:
        try:
            return Answer(200, _small(self._api.call("GET", path)))
        except ApiError as error:
            if error.status != earlier.status:
                log.warning("Cannot read %s: status %s", path, error.status)
            if error.status in (403, 404):
                return Answer(error.status, None)
            # Or each of the other objects would wait for its own time-out.
            self._silent_until = self._clock() + max(_RETRY, error.retry_after)
            return Answer(error.status, earlier.item)

    def _keep(self, path: str, answer: Answer) -> None:
        period = max(_PERIOD if answer.status == 200 else _RETRY, len(self._answers) / _REQUESTS_PER_SECOND)
        # The random part spreads the requests of objects that were first read together.
        self._answers[path] = self._clock() + period * random.uniform(0.8, 1.2), answer


def _path(namespace: str, name: str) -> str:
    return f"/api/v1/namespaces/{namespace}/secrets/{name}"


def _small(secret: Object) -> Object:
    return {"version": secret["metadata"]["resourceVersion"], "data": secret.get("data") or {}}
