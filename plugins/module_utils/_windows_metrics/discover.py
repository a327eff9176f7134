"""What the cluster says about its networks, and about the Windows Machine Config Operator's rules."""

from __future__ import annotations

from contextlib import suppress

from .._core.objects import CONFIG_MAP, NAMESPACE, NODE, PROMETHEUS_RULE, Kind, Ref, dig, labels_of
from .._kube.manifests import PLATFORM_MONITORED
from .._kube.reader import Reader
from .._windows.nodes import cluster_networks

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_NETWORK = Ref(Kind("config.openshift.io", "Network"), "", "cluster")
_INSTALL_CONFIG = Ref(CONFIG_MAP, "kube-system", "cluster-config-v1")
_WMCO_RULES = Ref(PROMETHEUS_RULE, "openshift-windows-machine-config-operator", "windows-prometheus-k8s-rules")


def networks(facts: Reader) -> list[str]:
    network, config = facts.get(_NETWORK), facts.get(_INSTALL_CONFIG)
    try:
        install_config = yaml.safe_load(dig(config, "data", "install-config", default=""))
    except yaml.YAMLError:
        install_config = None
    machine = dig(install_config, "networking", "machineNetwork", default=[])
    pods = dig(network, "status", "clusterNetwork") or dig(network, "spec", "clusterNetwork", default=[])
    return cluster_networks(facts.items(NODE), [entry["cidr"] for entry in machine], [entry["cidr"] for entry in pods])


def recorded_by_wmco(facts: Reader) -> dict[str, str]:
    """That operator's rules cover every Windows node, ours included, and two rules must not make one series."""
    groups = dig(facts.get(_WMCO_RULES), "spec", "groups", default=[])
    labels = labels_of(facts.get(Ref(NAMESPACE, "", _WMCO_RULES.namespace))) if groups else {}
    if not PLATFORM_MONITORED.items() <= labels.items():
        return {}  # they are never evaluated
    return {rule.get("record"): str(rule["expr"]) for group in groups for rule in group.get("rules", [])}
