"""Reads the cluster's allow-list, and finds what it needs from a control plane."""

from __future__ import annotations

from ..._core.objects import CONFIG_MAP, PROMETHEUS_RULE, Ref, dig
from ..._kube.reader import Reader
from . import allow_list, rules
from .rules import Telemetry

ALLOW_LIST = Ref(CONFIG_MAP, "openshift-monitoring", allow_list.CONFIG_MAP)


def selectors(facts: Reader) -> list[str]:
    """None where the cluster has no list."""
    text = dig(facts.get(ALLOW_LIST), "data", allow_list.KEY)
    return allow_list.read(text, str(ALLOW_LIST)) if text else []


def telemetry(facts: Reader, labels: str = "") -> Telemetry:
    """`labels` may leave out the rules that cannot be the platform's."""
    return facts.once("telemetry", lambda: rules.derive(selectors(facts), facts.items(PROMETHEUS_RULE, "", labels)))
