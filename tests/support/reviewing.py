"""Runs a cluster role in check mode, against a cluster in memory."""

from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.record import Record
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.lifecycle import Lifecycle
from ansible_collections.blindspot.openshift.plugins.plugin_utils._features import CLUSTER_FEATURES
from support.memory_cluster import MemoryCluster, context, no_code


def checked(role, earlier=None, operation="install", is_external=False, reset=(), **given):
    """The list of what changes, and the warnings that come before the first write."""
    feature, stored, warnings = CLUSTER_FEATURES[role], [], []
    if earlier is not None:
        stored = [Record(role, "1.0.0", feature.decide(context(**earlier)).state, is_external=is_external).manifest()]
        stored[0]["metadata"]["resourceVersion"] = "1"
    run = Run(operation, "1.0.0", wait=False, reset=reset)
    lifecycle = Lifecycle(feature, MemoryCluster(*stored), run, given, {}, no_code, True, True, warnings.append)
    return lifecycle.change()["review"], warnings
