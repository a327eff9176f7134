"""Compares versions, and keeps each playbook to its own direction."""

from __future__ import annotations

import re

from .errors import InputError


def key(version: str) -> tuple[int, ...]:
    """Orders versions by number. A pre-release comes before its release."""
    numbers, dash, _suffix = version.partition("+")[0].partition("-")
    parts = [int(part) for part in re.findall(r"[0-9]+", numbers)]
    return (*[*parts, 0, 0, 0][:3], 0 if dash else 1)


def within(version: str, wanted: str) -> bool:
    """Whether `version` is `wanted`, or belongs to it where that is a line such as 0.31."""
    return f"{version}.".startswith(f"{wanted}.")


def check_direction(operation: str, what: str, installed: str, wanted: str) -> None:
    if operation in ("install", "upgrade", "reconcile") and key(wanted) < key(installed):
        age, playbook = "older", "downgrade"
    elif operation in ("downgrade", "reconcile") and key(wanted) > key(installed):
        age, playbook = "newer", "upgrade"
    else:
        return
    raise InputError(
        f"{what} is at {installed}, and this run would install the {age} {wanted}. "
        f"To do that, run the playbook blindspot.openshift.{playbook}."
    )
