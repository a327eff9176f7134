"""A run makes its plan, another one changes the node, and then the first goes on."""

from itertools import product

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import jobs, roster
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.feature import FINISHED, PREPARED
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.nodes import Node
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from support.memory_cluster import context
from support.planning import plan, recorded

PEER = plan(Monitoring, name="peer", node=Node("peer", "192.0.2.20"), port=1, tls=True)
BEFORE = recorded(Monitoring, plan(Monitoring, port=1, tls=True), PEER, live=())
NODES = [manifest("v1", "Node", name) for name in ("n", "peer")]
OPERATIONS = ("install", "upgrade", "downgrade", "reconcile", "uninstall")
ENTRY = Monitoring.planner.entry


def after_node_step(state, job):
    return roster.with_jobs(state, [job], ENTRY)


def decided(job, state, stage=FINISHED):
    return Monitoring([job], stage).decide(context(*NODES, operation=job.run.operation, recorded=state))


@pytest.mark.parametrize(("slow", "quick"), list(product(OPERATIONS, OPERATIONS)))
def test_the_change_that_came_first_stands(slow, quick):
    waiting = plan(Monitoring, slow, BEFORE, port=2, tls=True)
    meanwhile = after_node_step(BEFORE, plan(Monitoring, quick, BEFORE, port=3, tls=True))
    agree = quick == "reconcile" or slow == quick == "uninstall"
    assert roster.is_current(meanwhile, waiting, ENTRY) == agree
    for stage in () if agree else (PREPARED, FINISHED):
        if slow == "reconcile":
            assert decided(waiting, meanwhile, stage).skipped
        else:
            with pytest.raises(ClusterError, match="that change stands"):
                decided(waiting, meanwhile, stage)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_run_is_not_outrun_by_its_own_step_on_the_node(operation):
    job = plan(Monitoring, operation, BEFORE, port=2, tls=True)
    assert decided(job, after_node_step(BEFORE, job)).state == decided(job, BEFORE).state


def test_a_new_node_gets_nothing_once_its_peers_have_changed_or_gone():
    peers = recorded(Monitoring, PEER, live=())
    waiting = plan(Monitoring, "reconcile", peers)
    assert waiting.action == jobs.INSTALL
    changed = recorded(Monitoring, plan(Monitoring, state=peers, name="peer", port=3), live=())
    left_out = after_node_step(peers, plan(Monitoring, "uninstall", peers))
    assert [roster.is_current(now, waiting, ENTRY) for now in (peers, {}, changed, left_out)] == [True] + [False] * 3


def test_reconcile_keeps_what_an_admins_run_has_prepared():
    plain = recorded(Monitoring, plan(Monitoring, tls=False))
    prepared = decided(plan(Monitoring, state=plain, tls=True), plain, PREPARED).state
    assert decided(plan(Monitoring, "reconcile", prepared), prepared).state["awaited"] == prepared["awaited"] != {}
