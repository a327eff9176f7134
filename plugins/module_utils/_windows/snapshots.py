"""The files on a node that say how it was, so that any later run can put it back."""

from __future__ import annotations

import json

from .._core.errors import NodeError
from .state import Observation, Snapshot

FORMAT = 1
ORIGINAL = "original.json"  # before we first changed it
PREVIOUS = "previous.json"  # before a change that has not yet proved itself


def text_of(snapshot: Snapshot) -> bytes:
    return json.dumps({"format": FORMAT, **snapshot.to_data()}, indent=1).encode()


def read(seen: Observation, path: str, host: str) -> Snapshot | None:
    if path not in seen.texts:
        return None
    try:
        data = json.loads(seen.texts[path])
        if data["format"] > FORMAT:
            raise NodeError(f"{path} on {host} has the newer format {data['format']}. Use a newer release.")
        return Snapshot.from_data(data)
    except (KeyError, TypeError, ValueError):
        raise NodeError(f"{path} on {host} is damaged. Delete it, and run install again.") from None
