"""The settings of the cluster monitoring operator, which has two places for them.

For each top-level key, its ConfigMap wins. The resource ClusterMonitoring, from OpenShift 4.22, fills in the rest.
"""

from __future__ import annotations

from .._core.errors import InputError
from .._core.objects import CONFIG_MAP, Kind, Ref, dig
from . import yaml_document
from .reader import Reader

CONFIG = Ref(CONFIG_MAP, "openshift-monitoring", "cluster-monitoring-config")
RESOURCE = Ref(Kind("config.openshift.io", "ClusterMonitoring"), "", "cluster")
USER_WORKLOAD_ON, USER_WORKLOAD_OFF = "NamespaceIsolated", "Disabled"


def user_workload_mode(reader: Reader) -> str:
    """What the resource says, if anything."""
    return str(dig(reader.get(RESOURCE), "spec", "userDefined", "mode", default=""))


def collection_profile(reader: Reader) -> str:
    try:
        config = yaml_document.read(str(CONFIG), dig(reader.get(CONFIG), "data", "config.yaml", default="")).data
    except InputError:  # the operator ignores it too
        config = None
    prometheus = dig(config, "prometheusK8s")
    if prometheus is None:
        prometheus = dig(reader.get(RESOURCE), "spec", "prometheusConfig")
    return str(dig(prometheus, "collectionProfile") or "full").lower()
