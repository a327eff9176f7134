"""What `no_log` options do for a module in a process of its own. Ansible's functions for it are being withdrawn."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

_HIDDEN = "********"


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    elif isinstance(value, str) and value:
        yield value


def secrets_in(options: Mapping[str, Any], argument_spec: Mapping[str, Any]) -> Iterator[str]:
    for name, spec in argument_spec.items():
        if spec.get("no_log"):
            yield from _texts(options.get(name))
        elif isinstance(options.get(name), dict):
            yield from secrets_in(options[name], spec.get("options", {}))


def without(secrets: Collection[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without(secrets, part) for key, part in value.items()}
    if isinstance(value, list):
        return [without(secrets, part) for part in value]
    for secret in sorted(secrets, key=len, reverse=True) if isinstance(value, str) else ():
        value = value.replace(secret, _HIDDEN)
    return value
