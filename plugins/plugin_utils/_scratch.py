"""The run's private folder on the controller. Each host's task is a process of its own, so they meet there."""

from __future__ import annotations

import fcntl
import hashlib
import json
import pickle
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, TypeVar

from ansible import constants

from ..module_utils._core.errors import BlindspotError, InputError

T = TypeVar("T")
_PER_FILE = 16  # the entries of a shelf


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


@contextmanager
def alone(*key: Any) -> Iterator[None]:
    with path("lock", *key).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def keep(value: object) -> str:
    """For what must not pass through a registered variable. Returns the ticket for `kept`."""
    ticket = uuid.uuid4().hex
    path("kept", ticket).write_bytes(pickle.dumps(value))
    return ticket


def kept(ticket: str) -> Any:
    try:
        return pickle.loads(path("kept", ticket).read_bytes())
    except FileNotFoundError:
        raise InputError("This job is not of this run. Make it again, with the role's plan.") from None


def cached(key: Any, host: str, compute: Callable[[], T]) -> T:
    """The answer, or the error, is computed once for all hosts. One that asks again, as in a loop, gets a new one."""
    file = path("answer", key)
    with alone(key):
        ticket = file.read_text() if file.exists() else ""
        if not ticket or not is_first("asked", ticket, host):
            try:
                ticket = keep((compute(), ""))
            except BlindspotError as error:
                ticket = keep((None, str(error)))
            file.write_text(ticket)
            is_first("asked", ticket, host)
    answer: T
    answer, problem = kept(ticket)
    if problem:
        raise BlindspotError(problem)
    return answer


class Shelf(Mapping[str, T]):
    """A mapping in many small files, so that a host reads only its own part of a large one."""

    def __init__(self, entries: Mapping[str, T]) -> None:
        parts: list[dict[str, T]] = [{} for _number in range(len(entries) // _PER_FILE + 1)]
        for name, value in entries.items():
            parts[zlib.crc32(name.encode()) % len(parts)][name] = value
        self._tickets, self._length = list(map(keep, parts)), len(entries)

    def __getitem__(self, name: str) -> T:
        value: T = kept(self._tickets[zlib.crc32(name.encode()) % len(self._tickets)])[name]
        return value

    def __iter__(self) -> Iterator[str]:
        return (name for ticket in self._tickets for name in kept(ticket))

    def __len__(self) -> int:
        return self._length
