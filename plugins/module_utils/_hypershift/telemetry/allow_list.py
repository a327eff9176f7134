"""Reads the telemetry allow-list: the PromQL selectors of the series that may leave a cluster."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._core import inputs
from ..._core.errors import InputError
from ..._kube import yaml_document
from ..._prometheus import promql
from ..._prometheus.selectors import Selector

CONFIG_MAP = "telemetry-config"
KEY = "metrics.yaml"
MAX_SELECTORS = 5000


def read(text: Any, name: str = "The telemetry allow-list") -> list[str]:
    """The selectors in the text of `metrics.yaml`, or of the whole ConfigMap around it."""
    data = yaml_document.read(name, inputs.literal(name, text)).data
    if isinstance(data, dict) and isinstance(data.get("data"), dict) and KEY in data["data"]:
        data = yaml_document.read(f"{name}'s {KEY}", inputs.literal(name, data["data"][KEY])).data
    if not isinstance(data, dict) or "matches" not in data:
        raise InputError(f"{name} has no key `matches`. Give the text of {KEY} in openshift-monitoring/{CONFIG_MAP}.")
    return list(parse([] if data["matches"] is None else data["matches"]))


def parse(selectors: Any) -> dict[str, Selector]:
    """Each selector by its text, in order, without blanks and repeats."""
    if isinstance(selectors, str):
        selectors = [selectors]  # commas belong to the selector
    if not isinstance(selectors, Sequence):
        raise InputError("The telemetry selectors must be a list, such as ['{__name__=\"cluster_version\"}'].")
    if len(selectors) > MAX_SELECTORS:
        raise InputError(f"There are more than {MAX_SELECTORS} telemetry selectors. Shorten the list.")
    inputs.require_small("The list of telemetry selectors", selectors)
    parsed = {}
    for number, given in enumerate(selectors, 1):
        if inputs.is_blank(given):
            continue
        if not isinstance(given, str):
            raise InputError(f"Telemetry selector {number} is not text: {given!r:.200}. Put it in quotes.")
        text = inputs.text(f"Telemetry selector {number}", given)
        try:
            parsed[text] = promql.parse_selector(text)
        except promql.PromQLError as error:
            raise InputError(f"Telemetry selector {number}, {text:.200}, is wrong: {error}. Correct it.") from None
    return parsed
