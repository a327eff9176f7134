import base64
from dataclasses import replace

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError, InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.feature import HyperShiftMetrics
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.opt_out import OptIn, OptOut
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus import re2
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


def switch(text):
    return manifest("v1", "ConfigMap", "cluster-monitoring-config", "openshift-monitoring", data={"config.yaml": text})


def monitoring_resource(mode):
    spec = {"userDefined": {"mode": mode}}
    return manifest("config.openshift.io/v1alpha1", "ClusterMonitoring", "cluster", spec=spec)


def shared_edits(now, *objects):
    return edited(FEATURE.edits(now, FEATURE.decide(now).state).after, *objects)


def test_a_cluster_monitoring_resource_that_turns_user_workload_monitoring_off_is_not_overruled():
    off, (ours, undo) = monitoring_resource("Disabled"), shared_edits(context(*PLANE))
    for now in (context(*PLANE, off), context(*PLANE, off, *ours, recorded={"undo": undo})):
        with pytest.raises(ClusterError, match=r"spec\.userDefined\.mode to NamespaceIsolated"):
            FEATURE.decide(now)
    assert FEATURE.decide(context(*PLANE, off, switch("enableUserWorkload: true"))).state, "the admin's own key wins"
    assert shared_edits(context(*PLANE, monitoring_resource("NamespaceIsolated"))) == ([], {})


def test_reconcile_does_not_turn_on_what_an_admin_has_turned_off():
    recorded, off = FEATURE.decide(context(*PLANE)).state, switch("enableUserWorkload: false")
    with pytest.raises(ClusterError, match="turns user workload monitoring off"):
        FEATURE.decide(context(*PLANE, off, operation="reconcile", recorded=recorded))
    assert shared_edits(context(*PLANE, off, recorded=recorded), off)[0] == [switch("enableUserWorkload: true")]


def test_reconcile_leaves_the_set_that_an_admin_has_since_given_to_the_operator():
    on = switch("enableUserWorkload: true")
    recorded = FEATURE.decide(context(*PLANE, on, OPERATOR, set="All")).state
    now = context(*PLANE, on, OPERATOR, operation="reconcile", recorded=recorded)
    assert shared_edits(now, OPERATOR)[0] == [OPERATOR]


NETWORK = {"network.operator.openshift.io/cluster-name": "management"}
MULTUS_KEY = manifest("v1", "Secret", "multus-admission-controller-secret", NAMESPACE)
OVN_RULES = manifest(MONITORING, "PrometheusRule", "master-rules", NAMESPACE, annotations=NETWORK, spec={"groups": []})


def monitor_with_key(name, secret, **metadata):
    endpoint = {"port": "metrics", "tlsConfig": {"keySecret": {"name": secret, "key": "tls.key"}}}
    spec = {**ENDPOINTS, "podMetricsEndpoints": [endpoint]}
    return manifest(MONITORING, "PodMonitor", name, NAMESPACE, spec=spec, **metadata)


MULTUS = monitor_with_key("multus", MULTUS_KEY["metadata"]["name"], annotations=NETWORK)


@pytest.mark.parametrize("settings", [{}, MANAGED], ids=["mirror", "agent"])
def test_only_hypershifts_own_secrets_are_granted_in_every_namespace(settings):
    own = [monitor_with_key("kube-apiserver", "metrics-client"), manifest("v1", "Secret", "metrics-client", NAMESPACE)]
    now = context(*PLANE, *own, MULTUS, MULTUS_KEY, PROMETHEUS, **settings)
    now = replace(now, secrets={"observatorium_token": "t"})
    readable = {
        (item["metadata"].get("namespace"), name)
        for item in FEATURE.objects(now, FEATURE.decide(now).state)
        for rule in item.get("rules", ())
        if "secrets" in rule["resources"]
        for name in rule["resourceNames"]
    }
    everywhere = {name for namespace, name in readable if not namespace}
    assert everywhere - {"etcd-metrics-client-tls"} == {"metrics-client"}
    assert (NAMESPACE, MULTUS_KEY["metadata"]["name"]) in readable


def test_a_key_that_is_briefly_missing_takes_neither_its_monitor_nor_the_network_operators_rules_away():
    recorded = FEATURE.decide(context(*PLANE, MULTUS, MULTUS_KEY, OVN_RULES)).state
    assert FEATURE.decide(context(*PLANE, MULTUS, OVN_RULES)).state != recorded
    now = context(*PLANE, MULTUS, OVN_RULES, operation="reconcile", recorded=recorded)
    assert FEATURE.decide(now).state == recorded


def test_the_agent_does_not_silence_the_network_operators_alerts_unasked():
    def opts_out(**given):
        now = context(*PLANE, OVN_RULES, switch("enableUserWorkload: true"), PROMETHEUS, **MANAGED, **given)
        now = replace(now, secrets={"observatorium_token": "t"})
        edits = FEATURE.edits(now, FEATURE.decide(now).state).after
        return [name for edit in edits if isinstance(edit, OptOut) for name in edit.namespaces]

    assert (opts_out(), opts_out(silence_others=True)) == ([], [NAMESPACE])


def test_no_telemetry_is_sent_of_a_cluster_that_was_left_out():
    auths = base64.b64encode(b'{"auths": {"cloud.openshift.com": {"auth": "x"}}}').decode()
    selectors = {"metrics.yaml": "matches: [cluster_version]"}
    cluster = [
        *PLANE,
        manifest(HOSTED["apiVersion"], "HostedCluster", "b", "clusters", spec={"clusterID": "b-id"}),
        manifest("v1", "Secret", "pull-secret", "openshift-config", data={".dockerconfigjson": auths}),
        manifest("v1", "ConfigMap", "telemetry-config", "openshift-monitoring", data=selectors),
    ]

    def sent(**given):
        settings = shared_edits(context(*cluster, **given))[0][-1]["data"]["config.yaml"]
        steps = yaml.safe_load(settings)["prometheus"]["remoteWrite"][0]["writeRelabelConfigs"]
        by_id = [step["regex"] for step in steps if step["sourceLabels"] == ["_id"]]
        return [one for one in ("a-id", "b-id", "") if all(re2.matches(pattern, one) for pattern in by_id)]

    assert (sent(), sent(clusters=["a"])) == (["a-id", "b-id"], ["a-id"])
    assert sent(clusters=["gone"], recorded={"given": {"clusters": ["gone"]}}) == []
