"""Relabeling steps, in prometheus-operator's spelling. No field is ever empty: the operator would omit it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import re2

Step = dict[str, Any]

TEMPORARY = "__tmp_blindspot_"


def keep(labels: Iterable[str], pattern: str) -> Step:
    return {"action": "keep", "sourceLabels": list(labels), "regex": re2.for_operator(pattern)}


def drop(labels: Iterable[str], pattern: str) -> Step:
    return {**keep(labels, pattern), "action": "drop"}


def mark(labels: Iterable[str], pattern: str, target: str, value: str = "yes") -> Step:
    """Set the label `target` on the series that match."""
    return {**keep(labels, pattern), "action": "replace", "targetLabel": target, "replacement": value}


def remove_marks() -> Step:
    return {"action": "labeldrop", "regex": f"{TEMPORARY}.+"}
