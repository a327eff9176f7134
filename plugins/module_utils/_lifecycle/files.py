"""Writes a file on the controller."""

from __future__ import annotations

import os
from pathlib import Path

from .._core.errors import InputError


def replace(path: Path, content: bytes, mode: int | None = None) -> None:
    """Whole or not at all, and never through a link: the name gets a new file. Without `mode`, the umask decides."""
    draft = path.with_name(f".{path.name.lstrip('.')}.new")
    draft.unlink(missing_ok=True)
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    draft.write_bytes(content)
    if mode is not None:
        draft.chmod(mode)
    draft.replace(path)


def require_writable(variable: str, name: str) -> None:
    """For a report that is written only after the changes."""
    path = Path(name).expanduser()
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}, so nothing was changed. Make its folder, or change {variable}.")


def write_report(variable: str, name: str, text: str) -> None:
    path = Path(name).expanduser()
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}). Change {variable}.") from None
