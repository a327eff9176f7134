"""The key `config` of HyperShift's ConfigMap `sre-metric-set`: relabeling steps by component key."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .._core.errors import InputError
from .._kube import yaml_document
from .._prometheus import re2
from .._prometheus.relabeling import Step
from .components import COMPONENTS
from .metrics_sets import SRE, MetricsSet

CONFIG_MAP = "sre-metric-set"
KEY = "config"

_NAME = f"{KEY} in the ConfigMap {CONFIG_MAP}"
_FIELDS = ("action", "modulus", "regex", "replacement", "separator", "sourceLabels", "targetLabel")


def render(chosen: MetricsSet) -> str:
    """Our SRE set, with the additions of `chosen`. It spells out Telemetry, which HyperShift does not add."""
    ours = replace(chosen, name=SRE, followed=None)
    return yaml_document.dump({component.key: ours.relabelings(component) for component in COMPONENTS})


def read(text: str | None) -> dict[str, list[Step]]:
    """For `MetricsSet.followed`. As in HyperShift, case and unknown keys are ignored, and no key means no filter."""
    data = yaml_document.read(_NAME, text or "").data or {}
    if not isinstance(data, dict):
        raise InputError(f"{_NAME} must map components to lists of relabeling steps. Correct it.")
    given = {str(key).lower(): steps for key, steps in data.items()}
    return {
        component.key: _steps(component.key, given[component.key.lower()])
        for component in COMPONENTS
        if given.get(component.key.lower()) is not None
    }


def _steps(key: str, steps: Any) -> list[Step]:
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise InputError(f"{_NAME} must have a list of relabeling steps under {key}. Correct it.")
    return [_step(f"Step {number} under {key} of {_NAME}", step) for number, step in enumerate(steps, 1)]


def _step(name: str, given: dict[Any, Any]) -> Step:
    spellings = {field.lower(): field for field in _FIELDS}
    step = {}
    for key, value in given.items():
        field = spellings.get(str(key).lower())
        if field and value is not None:
            step[field] = value if field in ("modulus", "sourceLabels") else str(value)
    if not isinstance(step.get("sourceLabels", []), list):
        raise InputError(f"{name} must have a list as its sourceLabels. Correct it.")
    problem = re2.problem(step.get("regex", ""))
    if problem:
        raise InputError(f"{name} has a wrong regex: {problem}. Correct it.")
    return step
