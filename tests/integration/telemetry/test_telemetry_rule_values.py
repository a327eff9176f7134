"""promtool evaluates the derived rules for two clusters at once. Cluster b has ten times the load of cluster a."""

import subprocess

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry.builtin_rules import BUILT_IN
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry.rules import derive
from support import reference

CLUSTERS = {"a": 1, "b": 10}
KAS = 'job="apiserver",apiserver="kube-apiserver"'
HISTOGRAMS = ("disk_wal_fsync_duration", "disk_backend_commit_duration", "network_peer_round_trip_time")


def scraped(n):
    """Name, labels, first value and growth per minute."""
    for instance, pods in (("k1", 5), ("k2", 7)):
        target = f'{KAS},instance="{instance}"'
        yield "up", target, 1, 0
        for resource, group, count in (("pods", "", pods * n), ("jobs", "batch", 2 * n)):
            yield "apiserver_resource_objects", f'{target},resource="{resource}",group="{group}"', count, 0
            yield "apiserver_storage_objects", f'{target},resource="{f"{resource}.{group}".rstrip(".")}"', count, 0
        yield "apiserver_request_total", f'{target},code="200",verb="LIST"', 0, 60 * n
        yield "apiserver_request_total", f'{target},code="500",verb="LIST"', 0, 30 * n
        yield "apiserver_current_inflight_requests", f'{target},request_kind="mutating"', 3 * n, 0
    yield "apiserver_request_total", 'job="api",instance="o1",code="200",verb="GET"', 0, 600
    etcd = 'job="etcd",instance="e1"'
    yield "up", etcd, int(n == 1), 0
    yield "etcd_mvcc_db_total_size_in_bytes", etcd, 900 * n, 0
    yield "etcd_mvcc_db_total_size_in_use_in_bytes", etcd, 400 * n, 0
    for histogram in HISTOGRAMS:
        for le in (100 * n, "+Inf"):
            yield f"etcd_{histogram}_seconds_bucket", f'{etcd},le="{le}"', 0, 6000
    for storage_class in "xy":
        yield "pv_collector_total_pv_count", f'plugin_name="csi",volume_mode="Block",class="{storage_class}"', 4 * n, 0
    yield "openshift_build_status_phase_total", 'strategy="docker",phase="complete"', 6 * n, 0
    for profile in ("openshift-node", "openshift", *(f"custom-{number}" for number in range(n))):
        yield "nto_profile_calculated_total", f'profile="{profile}"', 1, 0


def recorded(n):
    """What each rule should give, worked out from `scraped`."""
    return {
        "instance:etcd_object_counts:sum": {'instance="k1"': 7 * n, 'instance="k2"': 9 * n},
        "cluster:usage:resources:sum": {'resource="pods"': 7 * n, 'resource="jobs.batch"': 2 * n},
        "code:apiserver_request_total:rate:sum": {'code="200"': 2 * n, 'code="500"': n},
        "apiserver_list_watch_request_success_total:rate:sum": {'verb="LIST"': 2 * n},
        "cluster:apiserver_current_inflight_requests:sum:max_over_time:2m": {
            'apiserver="kube-apiserver",request_kind="mutating"': 6 * n
        },
        "cluster:kube_persistentvolume_plugin_type_counts:sum": {'plugin_name="csi",volume_mode="Block"': 8 * n},
        "instance:etcd_mvcc_db_total_size_in_bytes:sum": {'instance="e1"': 900 * n},
        "instance:etcd_mvcc_db_total_size_in_use_in_bytes:sum": {'instance="e1"': 400 * n},
        **{
            f"instance:etcd_{histogram}_seconds:histogram_quantile": {'instance="e1",quantile="0.99"': 99 * n}
            for histogram in HISTOGRAMS
        },
        "openshift:build_by_strategy:sum": {'strategy="docker"': 6 * n},
        "nto_custom_profiles:count": {"": n},
        "count:up1": {KAS: 2, **({'job="etcd"': 1} if n == 1 else {})},
        "count:up0": {} if n == 1 else {'job="etcd"': 1},
    }


def check(folder, telemetry, expected, minute=15, omit="", relabel=str):
    series = [
        {"series": f'{name}{{_id="{cluster}",{relabel(labels)}}}', "values": f"{first}+{growth}x15"}
        for cluster, n in CLUSTERS.items()
        for name, labels, first, growth in scraped(n)
        if name != omit
    ]
    series.append({"series": 'up{job="not-hosted"}', "values": "1+0x15"})
    queries = [
        {
            "expr": f"round({record} * 1000) / 1000",
            "eval_time": f"{minute}m",
            "exp_samples": [
                {"labels": f'{{_id="{cluster}",{labels}}}', "value": value}
                for cluster, n in CLUSTERS.items()
                for labels, value in expected(n)[record].items()
            ],
        }
        for record in expected(1)
    ]
    (folder / "rules.yml").write_text(telemetry.rule_file())
    test = {"interval": "1m", "input_series": series, "promql_expr_test": queries}
    (folder / "test.yml").write_text(yaml.safe_dump({"rule_files": ["rules.yml"], "tests": [test]}))
    done = subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("omit", ["", "apiserver_storage_objects", "apiserver_resource_objects"])
def test_the_built_in_rules(tmp_path, omit):
    assert {rule.record for rule in BUILT_IN} == set(recorded(1))
    check(tmp_path, derive(list(recorded(1))), recorded, omit=omit)


@pytest.mark.parametrize("omit", ["", "apiserver_storage_objects", "apiserver_resource_objects"])
@pytest.mark.parametrize("revision", ["de21d1e8", "main"])
def test_the_monitoring_operators_rules(tmp_path, revision, omit):
    cluster = yaml.safe_load(reference(f"hypershift/rules/cmo-prometheus-rule-{revision}.yaml").read_text())
    telemetry = derive(list(recorded(1)), [cluster])
    assert sum(rule.source != "built-in" for rule in telemetry.rules) >= 12
    check(tmp_path, telemetry, recorded, omit=omit)


def test_a_plane_on_hypershifts_own_monitors(tmp_path):
    def by_service(labels):
        return labels.replace(KAS, 'job="kube-apiserver"').replace('job="etcd"', 'job="etcd-client"')

    def expected(n):
        return {record: values for record, values in recorded(n).items() if not record.startswith("count:up")}

    check(tmp_path, derive(list(expected(1))).on_hypershift_monitors(), expected, relabel=by_service)


def test_rules_on_rules_are_right_at_their_first_evaluation(tmp_path):
    definitions = {
        "t:share": "t:by_instance / on () group_left t:total",
        "t:largest": "topk(1, t:by_instance)",
        "t:total": "sum(t:by_instance)",
        "t:by_instance": 'sum by (instance) (apiserver_storage_objects{resource=~"pods|jobs\\\\.batch"})',
        "t:down": "count(up == 0) or vector(0)",
    }
    rules = [{"record": record, "expr": expr} for record, expr in definitions.items()]
    telemetry = derive(["t:share", "t:largest", "t:down"], [{"spec": {"groups": [{"name": "g", "rules": rules}]}}])

    def expected(n):
        return {
            "t:share": {'instance="k1"': 0.438, 'instance="k2"': 0.563},  # 7/16 and 9/16
            "t:largest": {'instance="k2"': 9 * n},
            "t:down": {"": int(n != 1)},
        }

    check(tmp_path, telemetry, expected, minute=0)
