"""Control planes' series on their way through a guest's API server, its Pushgateway and its Prometheus."""

import base64
import json
import os
import socket
import subprocess
import time

import pytest
import requests

from lab import pods, prometheus_tools
from lab.api import manifest
from lab.hypershift import PLANES, guest, pages
from lab.world import HOST, wait_for
from support import eventually, playbooks, programs
from support.hypershift_outlets import (
    ROLE,
    broken_hops,
    dump,
    play,
    running_pod,
    table,
)

pytestmark = pytest.mark.lab("hypershift")

ALPHA, BETA = PLANES
NAMESPACE, PUSHER = "openshift-control-plane-metrics", "blindspot-metrics-pusher"
SETTINGS = {"guest_push": True, "fleet": False, "mode": "managed"}  # the mode that starts sooner
INTERVAL = 5  # as the lab's inventory has it
JOBS = {"kube-apiserver": "apiserver", "etcd": "etcd", "cluster-version-operator": "cluster-version-operator"}


def in_guest(expression, labels):
    return table(expression, labels, "GUEST_PROMETHEUS_URL")


def pushed():
    return in_guest('up{_id!=""}', "job instance")


def replicas(api, apps=JOBS):
    return {f"{JOBS[app]}/{pod['metadata']['name']}": 1 for app in apps for pod in ALPHA.pods(api, app)}


def pusher(api):
    return running_pod(api, ALPHA.namespace, f"app.kubernetes.io/name={PUSHER}")


def stop_pusher(api):
    api.patch("Deployment", PUSHER, ALPHA.namespace, {"spec": {"replicas": 0}})
    wait_for(lambda: not api.list("Pod", ALPHA.namespace, f"app.kubernetes.io/name={PUSHER}"), "the pusher to stop")


def gateway():
    return running_pod(guest.api(), NAMESPACE, "app.kubernetes.io/name=pushgateway")


def gateway_url():
    return f"http://{gateway()['status']['podIP']}:9091"


def types_in_gateway():
    lines = requests.get(f"{gateway_url()}/metrics", timeout=30).text.splitlines()
    return dict(line.split()[2:] for line in lines if line.startswith("# TYPE"))


def dumps(monkeypatch):
    management = dump()
    with monkeypatch.context() as patch:
        patch.setenv("LAB_KUBECONFIG", os.environ["GUEST_KUBECONFIG"])
        return {**management, **{("guest", *key): item for key, item in dump().items()}}


@pytest.fixture(scope="module", autouse=True)
def installed():
    monkeypatch = pytest.MonkeyPatch()
    before = dumps(monkeypatch)
    preview = play("install", "--check", "--diff", **SETTINGS)
    assert f"Deployment {NAMESPACE}/pushgateway in the guest of {ALPHA.namespace}" in preview
    assert f"Deployment {ALPHA.namespace}/{PUSHER}" in preview
    assert dumps(monkeypatch) == before
    # The variable names the management cluster, and must not redirect what is meant for a guest.
    yield play("install", "-vvvv", "--diff", env={"K8S_AUTH_HOST": f"https://{HOST}:6443"}, **SETTINGS)
    play("uninstall")
    eventually(lambda: dumps(monkeypatch), before)


@pytest.fixture
def token(api):
    return base64.b64decode(api.get("Secret", PUSHER, ALPHA.namespace)["data"]["token"]).decode()


def test_each_replica_arrives_with_the_set_and_nothing_of_another_cluster(api):
    eventually(pushed, replicas(api))
    assert set(in_guest('{_id!=""}', "_id")) == {ALPHA.cluster_id}
    names = set(in_guest('{_id!=""}', "__name__"))
    assert {"apiserver_request_total", "etcd_disk_wal_fsync_duration_seconds_bucket", "cluster_version"} <= names
    assert not {"etcd_disk_wal_fsync_duration_seconds_count", "go_goroutines", "etcd_server_has_leader"} & names


def test_series_keep_their_types_so_prometheus_3_spells_their_bounds_as_it_would_if_it_scraped_them():
    page = pages.override("etcd")
    name = "etcd_disk_wal_fsync_duration_seconds"
    parts = ('bucket{le="1"} 2', 'bucket{le="+Inf"} 3', "sum 4", "count 3")
    page.write_text(f"# TYPE {name} histogram\n" + "".join(f"{name}_{part}\n" for part in parts))
    one = "1.0" if prometheus_tools.is_version_3() else "1"
    try:
        expected = {f"{name}_bucket/{one}/": 2, f"{name}_bucket/+Inf/": 3}  # the set has neither sum nor count
        eventually(lambda: in_guest(f'{{__name__=~"{name}.*"}}', "__name__ le blindspot_made_up"), expected)
        assert types_in_gateway()[name] == "histogram"
    finally:
        page.unlink()
    assert types_in_gateway()["apiserver_request_total"] == "counter"


@pytest.mark.slow
def test_a_type_that_another_group_contradicts_costs_only_that_family():
    url, page = f"{gateway_url()}/metrics/job/other", pages.override("cluster-version-operator")
    try:
        page.write_text("# TYPE cluster_installer gauge\ncluster_installer 1\n")
        eventually(lambda: in_guest("cluster_version or cluster_operator_up", ""), {})
        requests.put(
            url, "cluster_version 5\n# TYPE cluster_operator_up counter\ncluster_operator_up 5\n"
        ).raise_for_status()
        names = ("cluster_installer", "cluster_version", "cluster_operator_up")
        page.write_text("".join(f"# TYPE {name} gauge\n{name} 2\n" for name in names))
        eventually(lambda: in_guest('{__name__=~"cluster_.*", _id!=""}', "__name__"), dict.fromkeys(names[:2], 2))
        assert types_in_gateway()["cluster_installer"] == "gauge"
    finally:
        page.unlink()
        requests.delete(url)


def test_the_credential_can_only_push_and_is_never_shown(installed, token):
    def status(method, path):
        headers = {"Authorization": f"Bearer {token}"}
        return requests.request(
            method, guest.SERVER + path, headers=headers, verify=guest.api().http.verify
        ).status_code

    home = f"/api/v1/namespaces/{NAMESPACE}"
    assert status("DELETE", f"{home}/services/pushgateway:http/proxy/metrics/job/none") == 202
    refused = [
        ("GET", f"{home}/services/pushgateway:http/proxy/metrics"),
        ("PUT", f"{home}/services/other:http/proxy/metrics/job/none"),
        ("GET", f"{home}/secrets"),
        ("DELETE", f"{home}/services/pushgateway"),
    ]
    assert [status(*request) for request in refused] == [403] * 4
    assert token not in installed
    assert base64.b64encode(token.encode()).decode() not in installed


def test_a_rerun_writes_to_neither_cluster():
    with playbooks.api_writes() as writes, playbooks.appended(os.environ["GUEST_AUDIT_LOG"]) as lines:
        assert play("install", **SETTINGS).changed == 0
    events = [json.loads(line) for line in lines if '"username":"guest-admin"' in line]
    assert writes == []
    assert {event["verb"] for event in events if "portforward" not in event["requestURI"]} == {"get", "list"}


def test_a_group_goes_with_its_pod(api):
    ALPHA.replace_pod(api, "etcd")
    eventually(pushed, replicas(api))


def test_timestamps_and_repeats_are_accepted_and_a_push_replaces_the_group():
    page = pages.override("cluster-version-operator")
    page.write_text('cluster_operator_up{name="x"} 1 1700000000000\ncluster_operator_up{name="x"} 0\n')
    try:
        eventually(lambda: in_guest("cluster_operator_up", "name"), {"x": 1})
        assert in_guest("cluster_version", "") == {}
    finally:
        page.unlink()


@pytest.mark.slow  # beside a second lab, the push itself may take longer than this allows
def test_series_return_within_an_interval_of_the_pushgateways_restart(api):
    pod = gateway()

    def figures(name):
        lines = requests.get(f"http://{pod['status']['podIP']}:9091/metrics", timeout=5).text.splitlines()
        return [float(line.split()[-1]) for line in lines if line.startswith(name)]

    programs.kill(pod, "pushgateway")
    wait_for(lambda: figures("push_time_seconds") == [] or None, "the empty Pushgateway", interval=0.05)
    wait_for(
        lambda: guest.api().get("Endpoints", "pushgateway", NAMESPACE)["subsets"][0].get("addresses"), "its address"
    )
    reachable = time.time()
    wait_for(lambda: len(figures("push_time_seconds")) == len(replicas(api)), "every group")
    assert max(figures("push_time_seconds")) < reachable + INTERVAL + 3  # and the push itself


@pytest.mark.slow
def test_a_group_whose_pod_went_while_the_pusher_was_down_is_deleted(api):
    stop_pusher(api)
    ALPHA.replace_pod(api, "kube-apiserver")
    eventually(lambda: len(in_guest('ALERTS{alertname="ControlPlaneMetricsStale"}', "instance")), 7)
    play("install", **SETTINGS)
    eventually(pushed, replicas(api))
    eventually(lambda: in_guest("ALERTS", "alertname"), {})


@pytest.mark.slow
def test_untyped_groups_make_way_for_typed_ones_even_if_the_pushgateway_does_not_restart(api):
    name, groups = "etcd_mvcc_db_total_size_in_bytes", [pod["metadata"]["name"] for pod in ALPHA.pods(api, "etcd")]
    stop_pusher(api)
    urls = [f"{gateway_url()}/metrics/job/etcd/instance/{instance}/_id/{ALPHA.cluster_id}" for instance in groups]
    for url in urls:
        requests.delete(url, timeout=30).raise_for_status()
    for url in urls:
        requests.put(url, f"{name} 1\n", timeout=30).raise_for_status()  # as 0.1.0 does
    assert types_in_gateway()[name] == "untyped"
    play("install", **SETTINGS)
    eventually(lambda: types_in_gateway().get(name), "gauge")
    eventually(lambda: set(in_guest(f"{name} > 1", "instance")), set(groups))


@pytest.mark.slow
def test_pushes_go_on_without_the_management_api_server_and_after_a_kill(api):
    pod = pusher(api)

    def await_push():
        began = time.time()
        wait_for(lambda: in_guest("min(push_time_seconds)", "")[""] > began, "a push of every group")

    with programs.cut_off(pod):
        await_push()
    programs.kill(pod, PUSHER)
    await_push()


@pytest.mark.slow
def test_rotated_certificates_and_a_revoked_token(api, token):
    programs.rotate_token(api, pusher(api))
    ALPHA.issue_certificates(api)
    guest.api().delete("Secret", PUSHER, NAMESPACE)
    assert (f"{ALPHA.cluster} guest", "guest objects") in broken_hops()
    guest.api().delete("ServiceAccount", PUSHER, NAMESPACE)
    play("install", **SETTINGS)
    began = time.time()
    wait_for(lambda: in_guest("min(push_time_seconds)", "")[""] > began, "a push with the new token")
    eventually(pushed, replicas(api))
    assert base64.b64decode(api.get("Secret", PUSHER, ALPHA.namespace)["data"]["token"]).decode() != token


@pytest.mark.slow
def test_verify_names_a_pusher_that_cannot_push_and_a_source_that_is_down(api):
    subject, pod = f"{ALPHA.cluster} guest", pusher(api)
    for hop, traffic, is_visible in (
        ("source", "ipproto tcp dport 2381", lambda: len(in_guest("up == 0", "instance")) == 3),
        ("push", f"to {guest.ADDRESS}", lambda: in_guest("time() - max(push_time_seconds) > 35", "")),
    ):
        with programs.cut_off(pod, traffic):
            wait_for(is_visible, hop, interval=1)
            assert in_guest('{job="etcd", __name__=~"etcd.*"}', "") == {} or hop == "push"
            assert (subject, hop) in broken_hops()
    play("install", **SETTINGS)


@pytest.mark.slow
def test_verify_names_a_component_of_which_nothing_has_arrived(api):
    with programs.frozen(programs.pid(pusher(api))):
        url = gateway_url()
        for group in requests.get(f"{url}/api/v1/metrics", timeout=30).json()["data"]:
            if group["labels"].pop("job") == "etcd":
                path = "".join(f"/{label}/{value}" for label, value in group["labels"].items())
                requests.delete(f"{url}/metrics/job/etcd{path}", timeout=30).raise_for_status()
        eventually(lambda: in_guest('up{job="etcd"}', ""), {})
        hops = playbooks.verify(fails=True, blindspot_roles=ROLE)
    assert [hop["detail"] for hop in hops if hop["state"] == "broken"] == ["nothing has been pushed of etcd"]
    eventually(pushed, replicas(api))


@pytest.mark.slow
def test_a_guest_that_never_answers_is_a_warning_and_holds_up_no_other(api):
    with socket.create_server((guest.ADDRESS, 0)) as silent:
        guest.publish(BETA.namespace, f"https://{guest.ADDRESS}:{silent.getsockname()[1]}")
        try:
            guest.api().delete("ServiceMonitor", "pushgateway", NAMESPACE)
            assert "Cannot reach the guest's API server" in play("install", **SETTINGS)
            assert guest.api().get("ServiceMonitor", "pushgateway", NAMESPACE)
            assert broken_hops() == [(f"{BETA.cluster} guest", "guest")]
        finally:
            for name in ("admin-kubeconfig", "service-network-admin-kubeconfig"):
                api.delete("Secret", name, BETA.namespace)


@pytest.mark.slow
def test_the_side_car_pushes_a_workloads_metrics_and_removes_them(api):
    serve = (
        "import http.server as h\n"
        "class Page(h.BaseHTTPRequestHandler):\n"
        " def do_GET(s): s.send_response(200); s.end_headers(); s.wfile.write(b'orders_total 7\\n')\n"
        "h.HTTPServer(('127.0.0.1', 8080), Page).serve_forever()"
    )
    labels, container = (
        {"shop": "yes"},
        {"name": "shop", "image": pods.TOOLS_IMAGE, "command": ["python3", "-c", serve]},
    )
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": template}
    api.apply(manifest("Deployment", "shop", ALPHA.namespace, spec=spec))
    patch = api.get("ConfigMap", f"{PUSHER}-sidecar", ALPHA.namespace)["data"]["patch.json"]
    kubectl = ["kubectl", "-n", ALPHA.namespace]
    try:
        subprocess.run([*kubectl, "patch", "deployment/shop", "--patch", patch], check=True)
        subprocess.run([*kubectl, "set", "env", "deployment/shop", "-c", PUSHER, "PUSHER_JOB=shop/v1"], check=True)
        subprocess.run([*kubectl, "scale", "deployment/shop", "--replicas=2"], check=True)
        eventually(lambda: in_guest("sum by (job) (orders_total)", "job"), {"shop/v1": 14})
    finally:
        api.delete("Deployment", "shop", ALPHA.namespace)
    eventually(pushed, replicas(api))


@pytest.mark.slow
def test_the_set_all_arrives_beside_the_pushgateways_own_metrics():
    play("install", set="All", **SETTINGS)
    eventually(lambda: in_guest('count by (job) (go_goroutines{_id!=""})', "job").get("apiserver"), 3)
    assert in_guest('apiserver_request_duration_seconds_bucket{le="0.1"}', "")
    assert not in_guest('apiserver_request_duration_seconds_bucket{le="0.15"}', "")


def test_what_the_guest_scrapes_itself_is_not_pushed(api):
    spec = {
        "namespaceSelector": {"matchNames": ["default"]},
        "selector": {"matchLabels": {"component": "apiserver"}},
        "endpoints": [{"port": "https"}],
    }
    guest.api().apply(manifest("ServiceMonitor", "kube-apiserver", "openshift-config", spec=spec))
    try:
        hops = playbooks.verify(blindspot_roles=ROLE)
        assert (f"{ALPHA.cluster} guest", "overlap") in playbooks.broken(hops, "warning")
        play("install", **SETTINGS)
        eventually(pushed, replicas(api, ["etcd", "cluster-version-operator"]))
    finally:
        guest.api().delete("ServiceMonitor", "kube-apiserver", "openshift-config")


@pytest.mark.slow
def test_native_forwarding_replaces_the_pusher(api):
    def annotate(value):
        annotations = {"hypershift.openshift.io/enable-metrics-forwarding": value}
        api.patch("HostedCluster", ALPHA.name, ALPHA.cluster_namespace, {"metadata": {"annotations": annotations}})

    spec = {"nodeName": "elsewhere", "containers": [{"name": "proxy", "image": "proxy"}]}
    status = {"phase": "Running", "podIP": "192.0.2.109"}
    annotate("true")
    api.apply(
        manifest("Pod", "metrics-proxy", ALPHA.namespace, labels={"app": "metrics-proxy"}, spec=spec, status=status)
    )
    try:
        eventually(pushed, {})  # even before a rerun
        assert "HyperShift forwards its metrics itself" in play("install", **SETTINGS)
        assert not api.get("Deployment", PUSHER, ALPHA.namespace)
        assert not guest.api().get("Namespace", NAMESPACE)
    finally:
        annotate(None)
        api.delete("Pod", "metrics-proxy", ALPHA.namespace, gracePeriodSeconds=0)
