"""Writes a file on the controller."""

from __future__ import annotations

from pathlib import Path


def replace(path: Path, content: bytes, mode: int | None = None) -> None:
    """Whole or not at all, and never through a link: the name gets a new file. Without `mode`, the umask decides."""
    draft = path.with_name(f".{path.name.lstrip('.')}.new")
    draft.unlink(missing_ok=True)
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    draft.write_bytes(content)
    if mode is not None:
        draft.chmod(mode)
    draft.replace(path)
