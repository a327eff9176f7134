"""What the plays of our playbooks tell each other. A play's `hosts` cannot come from a host's variables."""

from __future__ import annotations

import os
import pickle
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..module_utils._core.errors import InputError
from ..module_utils._lifecycle.itinerary import Failure, Itinerary, Note
from . import _scratch

_REPORTED = ("changed", "summary", "moves", "installed", "hops", "review", "contacted", "roles")


def _file(*parts: str) -> Path:
    return _scratch.path("journal").joinpath(*parts)


def _write(file: Path, value: object) -> None:
    draft = _file(f"draft-{os.getpid()}-{id(value)}")
    draft.write_bytes(pickle.dumps(value))
    draft.replace(file)


def _all(kind: str) -> list[Any]:
    return [pickle.loads(file.read_bytes()) for file in sorted(_file(kind).glob("*"))]


def begin(itinerary: Itinerary, keeps_diffs: bool) -> None:
    shutil.rmtree(_file(), ignore_errors=True)  # of an earlier playbook in the same run
    for kind in ("notes", "failures", "held"):
        _file(kind).mkdir(parents=True)
    _write(_file("itinerary"), itinerary)
    if keeps_diffs:
        _file("diffs").touch()


def keeps_diffs() -> bool:
    """Whether the run ends with a list of what changes, whatever --diff says."""
    return _file("diffs").exists()


def has_begun() -> bool:
    return _file().exists()


def itinerary() -> Itinerary:
    if not has_begun():
        raise InputError(
            "This playbook cannot start in the middle, because its first tasks choose the cluster and check all input. "
            "Leave out --start-at-task: a rerun changes only what is still missing, and --tags ROLE runs one role."
        )
    found: Itinerary = pickle.loads(_file("itinerary").read_bytes())
    return found


def note(cluster: str, role: str, result: Mapping[str, Any], holds_diff: bool, node: str = "") -> dict[str, Any]:
    """Keeps a result for the summary, and returns it. In check mode all diffs wait for the end."""
    kept = {key: result[key] for key in (*_REPORTED, *(["diff"] if keeps_diffs() else [])) if key in result}
    if kept.keys() - {"changed"}:
        _write(_file("notes", f"{time.monotonic_ns():020}-{os.getpid()}"), Note(cluster, role, node, kept))
    return {**result, "diff": [], "review": []} if holds_diff and "diff" in result else dict(result)


def notes() -> list[Note]:
    return _all("notes")


def note_failure(failure: Failure) -> None:
    """Ansible learns of it only after the summary, because it ends a playbook once all hosts of a play have failed."""
    _write(_file("failures", _scratch.digest(failure.host)), failure)


def failures() -> dict[str, Failure]:
    return {failure.host: failure for failure in sorted(_all("failures"))}


def failure_of(host: str) -> Failure:
    found: Failure = pickle.loads(_file("failures", _scratch.digest(host)).read_bytes())
    return found


def hold_back(hosts: Iterable[str]) -> None:
    for host in hosts:
        _write(_file("held", _scratch.digest(host)), host)


def held_back() -> list[str]:
    """The nodes that were left as they were, because an earlier batch had failed."""
    return sorted(_all("held"))


def is_out(host: str) -> bool:
    return any(_file(kind, _scratch.digest(host)).exists() for kind in ("failures", "held"))
