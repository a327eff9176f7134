"""One installation, from check mode on an empty cluster to its removal."""

import os
import subprocess
import time

import pytest
import requests

from lab import monitoring
from lab.hypershift import PLANES, cmo, planes, telemeter
from lab.monitoring import state_metrics
from lab.world import wait_for
from support import eventually, playbooks
from support import hypershift as role

pytestmark = pytest.mark.lab("hypershift")
ALPHA, BETA = PLANES
MIRROR = f"{role.PROGRAMS}:control-plane-mirror"
SENT = {
    "cluster_version",
    "cluster_version_capability",
    "cluster_operator_up",
    "cluster_infrastructure_provider",
    "csv_succeeded",
    "count:up1",
    "cluster:usage:resources:sum",
    "code:apiserver_request_total:rate:sum",
    "instance:etcd_mvcc_db_total_size_in_bytes:sum",
    "cluster:etcd_keys:max",
}


def received(since, cluster_id=None):
    """The labels of each series that reached Telemeter."""
    selector = f'{{_id="{cluster_id}"}}' if cluster_id else '{__name__=~".+"}'
    query = {"query": f"{selector}[{max(int(time.time() - since), 1)}s]"}
    answer = requests.get(f"{os.environ['TELEMETRY_URL']}/api/v1/query", query, timeout=30).json()
    return [series["metric"] for series in answer["data"]["result"]]


def await_all_telemetry(plane):
    since = time.time()
    wait_for(lambda: {one["__name__"] for one in received(since, plane.cluster_id)} >= SENT, "telemetry", 90, 1)


@pytest.fixture(scope="module", autouse=True)
def first_run(api):
    before = playbooks.dump()
    with playbooks.api_writes() as dry_writes:
        dry = role.install("--check", "--diff", "-vvvv")
    try:
        with playbooks.api_writes() as writes:
            role.install()
        yield dry, dry_writes, writes
    finally:
        role.uninstall()
    after = playbooks.dump()
    for key in [key for key in {**before, **after} if key[0] in ("Pod", "Secret", "ConfigMap")]:
        if key[1] == ALPHA.namespace:  # the tests replace its pods and certificates
            before.pop(key, None), after.pop(key, None)
    assert after == before


def test_check_mode_stores_nothing_and_says_what_to_expect(first_run):
    dry, writes, _ = first_run
    assert not [write for write in writes if "selfsubjectaccessreviews" not in write and "portforward" not in write]
    assert "enableUserWorkload: true" in dry
    assert f"{ALPHA.cluster}: about" in dry
    assert "in total: about" in dry
    assert telemeter.CREDENTIAL not in dry


def test_the_opt_out_comes_last(first_run):
    writes = [write.partition("?")[0] for write in first_run[2] if write.startswith("patch")]
    assert set(writes[-2:]) == {f"patch /api/v1/namespaces/{plane.namespace}" for plane in PLANES}


def test_every_replica_is_scraped_once_and_labelled_as_in_a_standalone_cluster(api):
    for plane in PLANES:
        role.await_scraped_once(api, plane)
        labels = [one["labels"] for one in role.targets(plane)]
        assert {one["namespace"] for one in labels} == {role.mirror_namespace(api, plane)}
        assert [one["apiserver"] for one in labels if one["job"] == "apiserver"] == ["kube-apiserver"] * 3
        assert sum(one["job"] == "etcd" for one in labels) == 3


def test_the_network_operators_alerts_follow_their_series(api):
    mirror = role.mirror_namespace(api, ALPHA)

    def alert_in(namespace):
        return api.get("PrometheusRule", "master-rules", namespace)["spec"]["groups"][0]["rules"][0]

    assert alert_in(mirror)["labels"] == {"namespace": mirror}
    assert monitoring.query(alert_in(mirror)["expr"], os.environ["UWM_URL"]) == []
    assert ALPHA.namespace in alert_in(ALPHA.namespace)["expr"], "the original is untouched"


def test_the_receiver_has_each_clusters_telemetry_and_nothing_else():
    since = time.time()
    for plane in PLANES:
        await_all_telemetry(plane)
    series = received(since)
    assert {(one["_id"], one["__name__"]) for one in series} == {(p.cluster_id, name) for p in PLANES for name in SENT}
    assert {one["name"] for one in series if one["__name__"] == "cluster_operator_up"} == {"dns"}
    replicas = monitoring.query('last_over_time(count:up1{job="etcd"}[30s])', os.environ["TELEMETRY_URL"])
    # A pod that an earlier installation scraped may still count, for five minutes.
    lately = monitoring.query('count by (_id) (max_over_time(up{job="etcd"}[6m]))', os.environ["UWM_URL"])
    most = {labels["_id"]: value for labels, value in lately}
    assert [3 <= value <= most[labels["_id"]] for labels, value in replicas] == [True] * len(PLANES)


def test_a_rerun_writes_nothing():
    with playbooks.api_writes() as writes:
        assert role.install().changed == 0
    assert not [write for write in writes if "portforward" not in write]


def test_a_replaced_pod_and_new_certificates_need_no_rerun(api):
    subprocess.run(["lab", "replace-pod", "kube-apiserver"], check=True)
    ALPHA.issue_certificates(api)
    ALPHA.replace_pod(api, "etcd")  # only the new certificates can bring this one up
    role.await_scraped_once(api, ALPHA, timeout=60)


def test_the_mirror_serves_only_prometheus_and_reads_only_what_it_copies(api):
    url = f"https://{role.mirror_pod(api)['status']['podIP']}:8443/metrics"
    assert requests.get(url, verify=False, timeout=30).status_code == 403
    assert requests.get(url, verify=False, cert=api.http.cert, timeout=30).status_code == 403
    # By pod, because the series of an earlier installation linger.
    in_sync = f'sum(hypershift_mirror_in_sync{{pod="{role.mirror_pod(api)["metadata"]["name"]}"}}) == 2'
    wait_for(lambda: monitoring.query(in_sync), "the mirror's own metrics")

    assert role.may(MIRROR, ALPHA.namespace, "watch", "secrets/metrics-client")
    for request in (("list", "secrets"), ("watch", "secrets/other"), ("patch", "pods")):
        assert not role.may(MIRROR, ALPHA.namespace, *request)
    assert not role.may_read(MIRROR, "default", "control-plane")


def test_the_network_operators_key_is_copied_and_kept_fresh_but_its_namesakes_stay_closed(api):
    def copy():
        data = api.get("Secret", "control-plane", role.mirror_namespace(api, ALPHA))["data"]
        return data.get(f"secret_{planes.MULTUS_SECRET}_tls.key")

    with role.present(api, *ALPHA.network_monitor()):
        playbooks.play("reconcile", **role.ROLE)
        assert [one["health"] for one in role.targets(ALPHA) if one["labels"]["endpoint"] == planes.MULTUS_MONITOR] == [
            "up"
        ]
        places = (ALPHA.namespace, BETA.namespace, "openshift-multus")
        assert [role.may_read(MIRROR, one, planes.MULTUS_SECRET) for one in places] == [True, False, False]
        ALPHA.issue_certificates(api)
        secret = api.apply(ALPHA.network_monitor()[0])
        eventually(copy, secret["data"]["tls.key"])
    playbooks.play("reconcile", **role.ROLE)
    assert not role.may_read(MIRROR, ALPHA.namespace, planes.MULTUS_SECRET)


def test_without_the_fleet_exporter_a_new_plane_is_noticed_under_the_profile_minimal(api):
    def pending():
        return [one["hostedcluster"] for one, _ in monitoring.query('ALERTS{alertname="ControlPlaneNotAdopted"}')]

    operators = [planes.control_plane_operator(namespace) for namespace in (ALPHA.namespace, "default")]
    with state_metrics.running(api), role.present(api, *operators):
        eventually(pending, ["default"])


@pytest.mark.slow
def test_a_new_plane_restarts_nothing_and_leaves_no_gap(api):
    plane, pod, began = planes.Plane("clusters", "late"), role.mirror_pod(api), time.time()
    scraped = {(one["scrapeUrl"], one["labels"]["pod"]) for one in role.targets(ALPHA)}
    plane.create(api)
    try:
        playbooks.play("reconcile", **role.ROLE)
        role.await_scraped_once(api, plane)
        now = role.mirror_pod(api)
        assert (now["metadata"]["uid"], now["status"]["containerStatuses"]) == (
            pod["metadata"]["uid"],
            pod["status"]["containerStatuses"],
        )
        seconds = int(time.time() - began)
        fewest = f'min_over_time(count(up{{_id="{ALPHA.cluster_id}"}} == 1)[{seconds}s:1s]) >= {len(scraped)}'
        assert monitoring.query(fewest, os.environ["UWM_URL"])
    finally:
        plane.delete(api)
        wait_for(lambda: not api.get("Namespace", plane.namespace), "the plane to go", 120)
        playbooks.play("reconcile", **role.ROLE)


def test_verify_names_drift_and_what_nothing_produces(api):
    hops = role.verify()
    assert playbooks.broken(hops, "warning") == []
    longer = cmo.allow_list(
        [*cmo.ALLOW_LIST, '{__name__="instance:etcd_object_counts:sum"}', '{__name__="nto_build_info"}']
    )
    with role.replaced(api, longer, cmo.allow_list(cmo.ALLOW_LIST)):
        details = {hop["hop"]: hop["detail"] for hop in role.verify() if hop["state"] == "warning"}
    assert "not sent: instance:etcd_object_counts:sum, nto_build_info" in details["allow-list drift"]
    assert "missing: instance:etcd_object_counts:sum" in details["rule drift"]
    assert "Nothing produces nto_build_info" in details["series"]


def test_verify_names_a_lost_opt_out_a_lost_remote_write_and_a_missing_certificate(api):
    settings, secret = role.text_of(api, role.SETTINGS), api.get("Secret", "metrics-client", ALPHA.namespace)
    api.patch("Namespace", BETA.namespace, None, {"metadata": {"labels": {role.OPT_OUT: None}}})
    api.patch("ConfigMap", *role.SETTINGS, {"data": {"config.yaml": ""}})
    ALPHA.issue_certificates(api)
    api.delete("Secret", "metrics-client", ALPHA.namespace)
    server = planes.pki_folder(ALPHA.namespace, "root-ca") / "server.crt"
    server.write_bytes((planes.pki_folder(BETA.namespace, "root-ca") / "server.crt").read_bytes())
    try:
        wait_for(lambda: any(one["health"] == "down" for one in role.targets(ALPHA)), "a failed scrape")
        expected = [("telemetry", "remote write"), (ALPHA.cluster, "certificates"), (BETA.cluster, "opt-out")]
        assert playbooks.broken(role.verify(fails=True)) == expected
    finally:
        api.patch("ConfigMap", *role.SETTINGS, {"data": {"config.yaml": settings}})
        api.patch("Namespace", BETA.namespace, None, {"metadata": {"labels": {role.OPT_OUT: "false"}}})
        ALPHA.issue_certificates(api)
    assert api.get("Secret", "metrics-client", ALPHA.namespace)["data"] != secret["data"]


def test_verify_names_monitoring_that_was_turned_off(api):
    on = role.text_of(api, role.SWITCH)
    api.patch("ConfigMap", *role.SWITCH, {"data": {"config.yaml": "enableUserWorkload: false\n"}})
    try:
        assert playbooks.broken(role.verify(fails=True))[0] == ("user workload monitoring", "enabled")
    finally:
        api.patch("ConfigMap", *role.SWITCH, {"data": {"config.yaml": on}})


@pytest.mark.slow
def test_a_later_plane_keeps_its_own_monitors_until_nothing_would_be_silenced_and_takes_its_keys_along(api):
    late = planes.Plane("t" * 57, "alpha")  # a namesake, whose namespace has 63 characters
    late.create(api)
    try:
        with role.present(api, role.others_rule(late.namespace)):
            wait_for(lambda: any(one["health"] == "up" for one in role.targets(late)), "HyperShift's own monitors")
            assert f"would silence PrometheusRule {late.namespace}/theirs" in role.apply()
            assert not role.opted_out(api, late)
            assert role.mirror_namespace(api, late) is None
            since = time.time()
            wanted = {"cluster_version", "code:apiserver_request_total:rate:sum"}
            wait_for(
                lambda: {one["__name__"] for one in received(since, late.cluster_id)} >= wanted, "telemetry", 90, 1
            )
            role.install(hypershift_metrics_silence_others="yes")
        assert role.opted_out(api, late)
        role.await_scraped_once(api, late)
        mirror = role.mirror_namespace(api, late)
    finally:
        late.delete(api)
        wait_for(lambda: api.get("Namespace", late.namespace) is None, "the plane to go")
        api.delete("Namespace", late.cluster_namespace)
    wait_for(lambda: api.get("Namespace", mirror) is None, "its mirror to go")
    assert (late.cluster, "adoption") in playbooks.broken(role.verify(), "warning")
