"""What the cluster says about the Windows Machine Config Operator's rules."""

from __future__ import annotations

from .._core.objects import NAMESPACE, PROMETHEUS_RULE, Ref, dig, labels_of
from .._kube.manifests import PLATFORM_MONITORED
from .._kube.reader import Reader

WMCO_NAMESPACE = "openshift-windows-machine-config-operator"
_WMCO_RULES = Ref(PROMETHEUS_RULE, WMCO_NAMESPACE, "windows-prometheus-k8s-rules")


def recorded_by_wmco(facts: Reader) -> dict[str, str]:
    """That operator's rules cover every Windows node, ours included, and two rules must not make one series."""
    groups = dig(facts.get(_WMCO_RULES), "spec", "groups", default=[])
    labels = labels_of(facts.get(Ref(NAMESPACE, "", _WMCO_RULES.namespace))) if groups else {}
    if not PLATFORM_MONITORED.items() <= labels.items():
        return {}  # they are never evaluated
    return {rule.get("record"): str(rule["expr"]) for group in groups for rule in group.get("rules", [])}
