"""Says each cause once, with all the hosts that share it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from .itinerary import Failure

_ADDRESS = re.compile(r"\b\d{1,3}(\.\d{1,3}){3}\b")
_OBJECT = re.compile(r" at 0x[0-9a-f]+")  # in the errors of Python's HTTP libraries


def _unprefixed(failure: Failure) -> Failure:
    return Failure(failure.host, failure.message.removeprefix(f"{failure.host}: "), failure.is_unreachable)


def _general(failure: Failure) -> str:
    text = re.sub(rf"(?<![\w.-]){re.escape(failure.host)}(?![\w-])", "NODE", failure.message)
    return _ADDRESS.sub("ADDRESS", _OBJECT.sub("", text)) if failure.is_unreachable else text


def by_cause(failures: Iterable[Failure]) -> list[str]:
    alike = defaultdict(list)
    for failure in map(_unprefixed, failures):
        alike[failure.is_unreachable, _general(failure)].append(failure)
    lines = []
    for (is_unreachable, general), (first, *others) in alike.items():
        state = (" are" if others else " is") + " unreachable" if is_unreachable else ""
        message = general if any(other.message != first.message for other in others) else first.message
        lines.append(f"{', '.join(one.host for one in (first, *others))}{state}: {message}")
    return lines
