"""What `no_log` options do for a module in a process of its own."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

_HIDDEN = "********"
# Only what people read. Later tasks work with the rest, where a password such as "elastic" would spoil a user's name.
_TEXTS = ("msg", "diff", "review", "changes", "summary", "detail", "problem", "status")


def texts_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [text for part in value.values() for text in texts_in(part)]
    return [value] if isinstance(value, str) else []


def without(secrets: Collection[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without(secrets, part) for key, part in value.items()}
    if isinstance(value, list):
        return [without(secrets, part) for part in value]
    for secret in sorted(filter(None, secrets), key=len, reverse=True) if isinstance(value, str) else ():
        value = value.replace(secret, _HIDDEN)
    return value


def in_texts(secrets: Collection[str], result: dict[str, Any]) -> dict[str, Any]:
    shown = {key: without(secrets, value) if key in _TEXTS else value for key, value in result.items()}
    if "hops" in result:
        shown["hops"] = [in_texts(secrets, hop) for hop in result["hops"]]
    return shown
