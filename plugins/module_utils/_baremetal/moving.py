"""Carries the baseline, with its open changes, to the other monitoring stack's namespace."""

from __future__ import annotations

from .._core.errors import ClusterError
from .._core.objects import CONFIG_MAP, DEPLOYMENT, MANAGED_BY, MANAGER, NAMESPACE, POD, Object, Ref
from .._kube import compare, placement, record
from .._kube.applier import Applier, Change, Outcome
from .._kube.client import concurrently, poll
from .._kube.manifests import manifest
from .._kube.rollouts import Rollouts
from . import names
from .hardware import baseline


def carry_baseline(applier: Applier, source: str, target: str) -> Outcome:
    """For before the record moves. Until then the source counts, so a rerun may copy it again."""
    cluster, collector = applier.cluster, Ref(DEPLOYMENT, source, names.COLLECTOR)
    first = Ref(CONFIG_MAP, target, baseline.SHARDS[0])
    outcome = Outcome([Change.of("copy", first, f"copy the hardware baseline from {source} to {target}")])
    if applier.check_mode:
        return outcome
    outcome.add(Rollouts(applier).remove(collector))
    cluster.delete(collector)

    def has_ended() -> bool:
        pods = cluster.items(POD, source, f"app.kubernetes.io/name={names.COLLECTOR}")
        return not pods or {*map(placement.node_of, pods)} <= placement.dead_nodes(cluster)

    if not poll(f"waiting for the pod of {collector} to end", has_ended, applier.run.wait_timeout):
        raise ClusterError(f"The pod of {collector} does not end, and may still write the baseline. Run this again.")

    def ours(item: Object) -> Object:
        marks = {record.PART_OF: record.applyset_id(applier.role), MANAGED_BY: MANAGER}
        return compare.stamp(compare.with_metadata(item, "labels", marks))

    def copy(name: str) -> None:
        if old := cluster.get(Ref(CONFIG_MAP, source, name)):
            new = cluster.apply(ours(manifest("v1", "ConfigMap", name, target, labels={baseline.LABEL: "true"})))
            cluster.patch(Ref.of(new), baseline.copy_of(old))

    if not cluster.get(Ref(NAMESPACE, "", target)):
        cluster.apply(ours(manifest("v1", "Namespace", target)))
    concurrently(copy, baseline.SHARDS)
    return outcome
