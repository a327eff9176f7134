import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry import (
    allow_list,
    checks,
    remote_write,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry.rules import derive
from support import reference

BUILDS = "openshift:build_by_strategy:sum"


def rules(*pairs, namespace="openshift-monitoring", **fields):
    group = {"name": "g", "rules": [{"record": record, "expr": expr, **fields} for record, expr in pairs]}
    return {"metadata": {"name": "r", "namespace": namespace}, "spec": {"groups": [group]}}


def test_only_what_a_control_plane_produces_is_kept():
    wanted = ["cluster_version", '{__name__=~"cluster:usage:.*"}', "cluster_feature_set", 'up{job="etcd"}']
    others = ["ceph_health_status", "ALERTS", 'up{job="kubelet"}', "cluster:cpu_usage_cores:sum", "apiserver_x:sum"]
    assert list(derive(others + wanted).selectors) == wanted


def test_rules_come_after_their_inputs_and_name_what_must_be_scraped():
    cluster = rules(("a:top", "a:middle + a:base"), ("a:middle", "a:base * 2"), ("a:base", "sum(etcd_server_id)"))
    telemetry = derive(["a:top"], [cluster, cluster])
    assert [rule.record for rule in telemetry.rules] == ["a:base", "a:middle", "a:top"]
    assert (telemetry.selectors, telemetry.required) == (("a:top",), {"etcd": ["etcd_server_id"]})


def test_the_clusters_rule_replaces_the_built_in_one():
    (rule,) = derive([BUILDS], [rules((BUILDS, "max(openshift_build_status_phase_total)"), labels={"a": "b"})]).rules
    assert (rule.expr[:3], rule.labels, rule.source) == ("max", (("a", "b"),), "openshift-monitoring/r")


@pytest.mark.parametrize(
    "cluster",
    [
        rules((BUILDS, "max(csv_count)"), namespace="tenant"),
        rules((BUILDS, "max(csv_count)"), labels={"_id": "one"}),
        rules((BUILDS, "csv_count / node_load1")),
        rules((BUILDS, "not promql")),
    ],
)
def test_a_foreign_or_unusable_rule_leaves_the_built_in_one(cluster):
    assert [rule.source for rule in derive([BUILDS], [cluster]).rules] == ["built-in"]


def test_a_rule_that_also_needs_workers_is_reported_not_installed():
    telemetry = derive(["a:b", "c:d"], [rules(("a:b", "csv_count / node_load1"), ("c:d", "node_load1"))])
    assert (telemetry.selectors, telemetry.groups(), list(telemetry.unusable)) == ((), [], ["a:b"])
    assert "node_load1" in telemetry.unusable["a:b"]


def test_a_running_total_works_and_a_cycle_does_not():
    cluster = rules(("a:total", "a:total + csv_count"), ("b:x", "b:y + csv_count"), ("b:y", "b:x"))
    assert derive(["a:total", "b:x"], [cluster]).selectors == ("a:total",)


def test_an_endless_chain_and_wrong_objects_are_refused():
    with pytest.raises(InputError, match="chain"):
        derive(["a:0"], [rules(*((f"a:{number}", f"a:{number + 1}") for number in range(60)))])
    with pytest.raises(InputError, match="PrometheusRule objects"):
        derive(["a"], ["text"])


def test_a_planes_rules_run_in_prometheus_itself():
    labels = derive([BUILDS]).prometheus_rule("plane")["metadata"]["labels"]
    assert labels == {"openshift.io/prometheus-rule-evaluation-scope": "leaf-prometheus"}


def test_todays_list_and_rules():
    selectors = allow_list.read(reference("hypershift/telemetry/telemetry-config-main.yaml").read_text())
    cluster = [yaml.safe_load(reference("hypershift/rules/cmo-prometheus-rule-main.yaml").read_text())]
    telemetry = derive(selectors, cluster)
    assert (len(telemetry.selectors), len(telemetry.rules), telemetry.unusable) == (28, 15, {})
    assert {rule.record for rule in telemetry.rules if rule.source == "built-in"} == {
        "cluster:apiserver_current_inflight_requests:sum:max_over_time:2m",
        "nto_custom_profiles:count",
    }
    assert "apiserver_resource_objects" in telemetry.required["kubeAPIServer"]


def test_drift_names_what_changed():
    before = derive(["cluster_version", BUILDS, "count:up0"])
    now = derive(["cluster_installer", BUILDS, "count:up1"], [rules((BUILDS, "csv_count"))])
    entry, installed = remote_write.entry(before.selectors, "secret"), before.prometheus_rule("plane")
    assert checks.allow_list_drift(before, entry) == checks.rule_drift(before, installed) == []
    (message,) = checks.allow_list_drift(now, entry)
    assert "not sent: cluster_installer, count:up1; no longer allowed: cluster_version, count:up0" in message
    (message,) = checks.rule_drift(now, installed)
    assert f"missing: count:up1; no longer needed: count:up0; changed: {BUILDS}" in message
    assert "missing" in checks.allow_list_drift(now, None)[0]


def test_series_that_nothing_produces():
    selectors = ["cluster_version", "cluster_installer", "count:up1", '{__name__=~"cluster:usage:.*"}', "a:b"]
    telemetry = derive(selectors, [rules(("a:b", "absent(csv_count)"))])
    missing = checks.unproduced(telemetry, ["cluster_version", "count:up1"])
    assert set(missing) == {"cluster_installer", "cluster:usage:resources:sum", "a:b"}


def test_a_needed_rule_that_cannot_be_read_is_reported():
    cluster = rules(("a:b", "sum(csv_count"), (BUILDS, "sum(("), ("not:needed", "(("))
    own, built_in = derive(["a:b", BUILDS], [cluster]).unreadable
    assert own.startswith("The rule for a:b in openshift-")
    assert own.endswith("they are not sent.")
    assert built_in.endswith("A built-in rule stands in.")
