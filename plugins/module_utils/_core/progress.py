"""Keeps a long task from being silent: code says what it is doing, and a thread reports that now and then."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable, Union

Text = Union[str, Callable[[], str]]
_INTERVAL = 10
_doing: list[tuple[Text, float, float]] = []  # each with its start and its time limit; the innermost is last


@contextmanager
def doing(text: Text, limit: float = 0) -> Iterator[None]:
    """`text` starts with a verb, as in "waiting for the pods". A function can say how far it has come."""
    _doing.append(entry := (text, time.monotonic(), limit))
    try:
        yield
    finally:
        _doing.remove(entry)


def _present() -> str | None:
    """A wait says more than the short steps within it."""
    entries = list(_doing)
    if not entries:
        return None
    text, began, limit = next((entry for entry in reversed(entries) if entry[2]), entries[-1])
    seconds = f"{time.monotonic() - began:.0f}" + (f" of at most {limit:.0f}" if limit else "")
    return f"{(text if isinstance(text, str) else text()).rstrip('.')} ({seconds} s)"


@contextmanager
def reported(say: Callable[[str], None], interval: float = _INTERVAL) -> Iterator[None]:
    done = threading.Event()

    def report() -> None:
        while not done.wait(interval):
            if text := _present():
                say(text)

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
