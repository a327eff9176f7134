"""The networks that a node's firewall admits to our ports."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .._core.errors import InputError
from .._core.objects import CONFIG_MAP, NODE, Kind, Ref, dig
from .._kube.reader import Reader
from .nodes import cluster_networks, merge_networks
from .planning import Ask

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_NETWORK = Ref(Kind("config.openshift.io", "Network"), "", "cluster")
_INSTALL_CONFIG = Ref(CONFIG_MAP, "kube-system", "cluster-config-v1")


def allowed(role: str, given: Mapping[str, Any], ask: Ask) -> list[str]:
    sources = merge_networks(given.get("allowed_sources") or ask("networks", _of_cluster))
    if not sources:
        raise InputError(f"The cluster does not tell its networks. Set {role}_allowed_sources.")
    return sources


def _of_cluster(facts: Reader) -> list[str]:
    network, config = facts.get(_NETWORK), facts.get(_INSTALL_CONFIG)
    try:
        install_config = yaml.safe_load(dig(config, "data", "install-config", default=""))
    except yaml.YAMLError:
        install_config = None
    machine = dig(install_config, "networking", "machineNetwork", default=[])
    pods = dig(network, "status", "clusterNetwork") or dig(network, "spec", "clusterNetwork", default=[])
    return cluster_networks(facts.items(NODE), [entry["cidr"] for entry in machine], [entry["cidr"] for entry in pods])
