from dataclasses import replace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError, InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.feature import HyperShiftMetrics
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.opt_out import OptIn, OptOut
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from support.memory_cluster import VERSION, MemoryCluster, context, edited

FEATURE, NAMESPACE, MONITORING = HyperShiftMetrics(), "clusters-a", "monitoring.coreos.com/v1"
HOSTED = manifest("hypershift.openshift.io/v1beta1", "HostedCluster", "a", "clusters", spec={"clusterID": "a-id"})
HOME = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "uid": "1"}}
ENDPOINTS = {"selector": {"matchLabels": {"app": "etcd"}}, "podMetricsEndpoints": [{"port": "metrics"}]}
PLANE = [HOSTED, HOME, manifest(MONITORING, "PodMonitor", "etcd", NAMESPACE, spec=ENDPOINTS)]
THEIRS = manifest(MONITORING, "PrometheusRule", "theirs", NAMESPACE, spec={"groups": []})
OPERATOR = manifest(
    "apps/v1",
    "Deployment",
    "operator",
    "hypershift",
    spec={"template": {"spec": {"containers": [{"name": "operator"}]}}},
)
PROMETHEUS = manifest(MONITORING, "Prometheus", "k8s", "openshift-monitoring", spec={"image": "p", "version": "3.5.0"})
MANAGED = {"mode": "managed", "observatorium_url": "https://o.example.test/receive"}


def opted_out(*objects, **given):
    installing = context(*objects, **given)
    decision = FEATURE.decide(installing)
    (edit,) = [edit for edit in FEATURE.edits(installing, decision.state).after if isinstance(edit, OptOut)]
    return list(edit.namespaces), " ".join(decision.warnings)


def test_a_plane_is_adopted_unless_it_has_no_monitor_or_others_rely_on_its_namespace():
    assert opted_out(*PLANE) == ([NAMESPACE], "")
    assert "no usable monitor yet" in opted_out(HOSTED, HOME)[1]
    namespaces, warnings = opted_out(*PLANE, THEIRS)
    assert (namespaces, "would silence PrometheusRule clusters-a/theirs" in warnings) == ([], True)
    assert opted_out(*PLANE, THEIRS, silence_others=True)[0] == [NAMESPACE]


def test_the_agent_opts_no_plane_out_of_the_monitoring_that_the_same_run_turns_off():
    first = context(*PLANE)
    state = FEATURE.decide(first).state
    switched_on, undo = edited(FEATURE.edits(first, state).after)
    managed = replace(context(*PLANE, *switched_on, PROMETHEUS, **MANAGED), secrets={"observatorium_token": "t"})
    for recorded, expected in (({}, [NAMESPACE]), ({**state, "undo": undo}, [])):
        now = replace(managed, recorded=recorded)
        edits = FEATURE.edits(now, FEATURE.decide(now).state).after
        assert [edit.namespaces for edit in edits if isinstance(edit, OptOut)] == [expected]


def test_a_named_cluster_must_exist_unless_an_earlier_run_knew_it():
    with pytest.raises(InputError, match="no HostedCluster"):
        opted_out(*PLANE, clusters=["b"])
    assert opted_out(*PLANE, clusters=["b"], recorded={"given": {"clusters": ["b"]}})[0] == []


def test_a_cluster_without_hypershift_is_skipped():
    cluster = MemoryCluster(unserved=["HostedCluster"])
    assert FEATURE.decide(context(cluster=cluster, required=False)).skipped == "the cluster has no HyperShift"


def test_removal_takes_back_every_shared_edit():
    installing = context(*PLANE, OPERATOR, set="SRE")
    state = FEATURE.decide(installing).state
    changed, undo = edited(FEATURE.edits(installing, state).after, OPERATOR)
    assert {item["metadata"]["name"] for item in changed} == {"operator", "sre-metric-set", "cluster-monitoring-config"}
    assert changed[0] != OPERATOR

    removal = FEATURE.edits(context(*PLANE, *changed, operation="uninstall", recorded={**state, "undo": undo}), None)
    assert edited(removal.before, *changed, undo=undo) == ([OPERATOR], {})


def test_user_workload_monitoring_stays_on_for_those_who_came_to_use_it():
    installing = context(*PLANE)
    state = FEATURE.decide(installing).state
    changed, undo = edited(FEATURE.edits(installing, state).after)
    removal = FEATURE.edits(context(*PLANE, THEIRS, *changed, recorded={**state, "undo": undo}), None)
    assert edited(removal.before, *changed, undo=undo)[0] == changed
    assert "clusters-a/theirs" in removal.before[0].warning


def test_an_unmanaged_monitoring_operator_is_refused():
    override = {"kind": "Deployment", "name": "cluster-monitoring-operator", "unmanaged": True}
    with pytest.raises(ClusterError, match="Remove that override"):
        FEATURE.decide(context(*PLANE, {**VERSION, "spec": {"overrides": [override]}}))


def test_the_managed_mode_gives_the_planes_back_first_and_records_no_secret():
    recorded = {**FEATURE.decide(context(*PLANE)).state, "undo": {"opt_out_adoption": {NAMESPACE: None}}}
    switching = replace(
        context(*PLANE, PROMETHEUS, recorded=recorded, **MANAGED), secrets={"observatorium_token": "hush"}
    )
    state = FEATURE.decide(switching).state
    assert set(state["features"]) == {"set", "agent", "fleet"}
    assert "hush" not in str(state)
    assert FEATURE.edits(switching, state).before == [OptIn("opt_out_adoption")]
