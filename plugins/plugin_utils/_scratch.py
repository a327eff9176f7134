"""Lets the hosts of one task share work. Each runs in a process of its own, so they meet in the run's own folder."""

from __future__ import annotations

import fcntl
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable

from ansible import constants

from ..module_utils._core.errors import BlindspotError


def folder() -> Path:
    """Only this user can read it, and Ansible removes it when the run ends."""
    return Path(vars(constants)["DEFAULT_LOCAL_TMP"])


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def path(*key: Any) -> Path:
    return folder() / f"blindspot-{digest(*key)}"


def is_first(*key: Any) -> bool:
    try:
        path(*key).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def claims(key: Any, claimant: str) -> bool:
    """True for whoever asks first, however often."""
    with alone(key):
        if is_first("claim", key):
            path("claim", key).write_text(claimant)
        return path("claim", key).read_text() == claimant


@contextmanager
def alone(*key: Any) -> Iterator[None]:
    with path("lock", *key).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def append(name: str, entry: Any) -> None:
    with alone(name), path(name).open("a") as file:
        file.write(json.dumps(entry) + "\n")


def entries(name: str) -> list[Any]:
    """All that any host has appended under this name."""
    if not path(name).exists():
        return []
    with alone(name):
        return [json.loads(line) for line in path(name).read_text().splitlines()]


def shared(key: Any, host: str, compute: Callable[[], Any]) -> Any:
    """The first host to ask computes the answer, or the error, and the others get the same.

    A host that asks again, in a loop or a retry, gets a new answer.
    """
    file = path("answer", key)
    with alone(key):
        stored = json.loads(file.read_text()) if file.exists() else None
        is_news = stored and is_first("asked", key, stored["round"], host)
        if not stored or not is_news:
            stored = {"round": stored["round"] + 1 if stored else 0}
            try:
                stored["answer"] = compute()
            except BlindspotError as error:
                stored["error"] = str(error)
            file.write_text(json.dumps(stored))
            is_first("asked", key, stored["round"], host)
    if "error" in stored:
        raise BlindspotError(stored["error"])
    return stored["answer"]
