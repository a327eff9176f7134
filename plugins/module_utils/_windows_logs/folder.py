"""Makes a folder on the controller hold a rendered configuration."""

from __future__ import annotations

import os
import stat
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .._core.errors import InputError
from . import config


@dataclass(frozen=True)
class Change:
    path: str
    before: bytes | None = field(repr=False)  # None: no such file
    after: bytes | None = field(repr=False)

    def diff(self) -> dict[str, str]:
        def shown(content: bytes | None, age: str) -> str:
            if content is None:
                return ""
            return f"(the {age} secret)\n" if config.is_secret(self.path) else content.decode(errors="replace")

        return {
            "before_header": self.path,
            "after_header": self.path,
            "before": shown(self.before, "old"),
            "after": shown(self.after, "new"),
        }


def synchronize(folder: Path, files: Mapping[str, str], check_mode: bool) -> list[Change]:
    try:
        changes = _plan(folder, files)
        if not check_mode:
            for change in changes:
                _apply(folder / change.path, change)
    except OSError as error:
        raise InputError(
            f"Cannot use {error.filename or folder}: {error.strerror}. Set dest to a folder that this user may write."
        ) from None
    return changes


def _plan(folder: Path, files: Mapping[str, str]) -> list[Change]:
    found = (path.relative_to(folder).as_posix() for path in folder.glob("*/*"))
    stale = sorted(path for path in found if config.is_ours(path) and path not in files)
    changes = []
    for path in (*files, *stale):
        file = folder / path
        before = file.read_bytes() if file.exists() else None
        after = files[path].encode() if path in files else None
        if before != after or (after and config.is_secret(path) and stat.S_IMODE(file.stat().st_mode) != 0o600):
            changes.append(Change(path, before, after))
    return changes


def _apply(file: Path, change: Change) -> None:
    if change.after is None:
        file.unlink()
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    # Private from its first byte. If this run is killed, the next removes a stray credential by its name.
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f"{file.name}.")
    try:
        with open(descriptor, "wb") as stream:
            stream.write(change.after)
        os.chmod(draft, 0o600 if config.is_secret(change.path) else 0o644)
        os.replace(draft, file)
    finally:
        Path(draft).unlink(missing_ok=True)
