"""The mode managed: a real Prometheus agent, and a tenant that checks its path and credentials."""

import base64
import itertools
import json
import os
import time

import pytest
import requests

from lab import monitoring
from lab.api import manifest
from lab.hypershift import PLANES, observatorium, planes
from lab.world import wait_for
from support import alerting, eventually, hypershift, playbooks, programs
from support.hypershift_outlets import (
    AGENT_NAMESPACE,
    AGENT_PODS,
    ROLE,
    broken_hops,
    dump,
    fresh,
    in_tenant,
    play,
    replicas_of,
    running_pod,
    scraped_into_tenant,
    table,
)

pytestmark = pytest.mark.lab("hypershift")

ALPHA, BETA = PLANES
SETTINGS = {"mode": "managed", "fleet": False}
NO_OAUTH2 = {f"observatorium_{name}": "" for name in ("client_id", "client_secret", "token_url")}


def await_delivery(credential="oauth2"):
    """Wait for samples newer than now, and see that the gateway took them with this credential."""
    began = time.time()
    with open(observatorium.folder() / "requests.jsonl") as log:
        wait_for(lambda: in_tenant(f"timestamp(cluster_version) > {began}", "_id"), "new samples")
        log.seek(0, os.SEEK_END)

        def taken():
            new = map(json.loads, log.readlines())
            return [one for one in new if one["path"] == observatorium.RECEIVE and one["status"] == 200]

        assert wait_for(taken, "a further request")[-1]["credential"] == credential


@pytest.fixture(scope="module", autouse=True)
def installed():
    before = dump()
    assert f"Deployment {AGENT_NAMESPACE}/hypershift-agent-0" in play("install", "--check", "--diff", **SETTINGS)
    assert dump() == before
    yield play("install", "-vvvv", "--diff", **SETTINGS)
    play("uninstall")
    eventually(dump, before)


def test_every_replica_arrives_once_under_its_id(api, installed):
    eventually(scraped_into_tenant, replicas_of(api, *PLANES))
    await_delivery()
    assert set(in_tenant(fresh("up", 30), "hypershift_cluster_id")) == {
        api.get("ClusterVersion", "version")["spec"]["clusterID"]
    }
    assert observatorium.CLIENT_SECRET not in installed
    assert base64.b64encode(observatorium.CLIENT_SECRET.encode()).decode() not in installed


def test_the_set_is_kept_with_the_inputs_that_hypershift_drops():
    eventually(lambda: len(in_tenant(fresh("etcd_debugging_mvcc_keys_total"), "_id")), 2)

    def names():
        return set(in_tenant(fresh('{job=~"etcd|apiserver|cluster-version-operator"}', 30), "__name__"))

    eventually(lambda: {"apiserver_request_total", "cluster_version_capability"} - names(), set())
    assert not {"etcd_server_has_leader", "go_goroutines"} & names()


def test_the_rules_that_it_hands_over_make_the_telemetry_in_the_receiver(api):
    rules = observatorium.folder() / "telemetry.rules"
    rules.write_text(api.get("ConfigMap", "hypershift-agent-receiver-rules", AGENT_NAMESPACE)["data"]["rules.yaml"])
    try:
        requests.post(f"{observatorium.STORE}/-/reload", timeout=30).raise_for_status()
        for name in ("cluster:etcd_keys:max", "instance:etcd_mvcc_db_total_size_in_bytes:sum"):
            eventually(lambda name=name: set(in_tenant(name, "_id")) >= {plane.cluster_id for plane in PLANES}, True)
    finally:
        rules.unlink()
        requests.post(f"{observatorium.STORE}/-/reload", timeout=30)


def test_a_rerun_and_an_upgrade_without_the_secrets_write_nothing():
    with playbooks.api_writes() as writes:
        assert play("install", **SETTINGS).changed == 0
        assert play("upgrade", observatorium_client_secret="", observatorium_ca_cert="").changed == 0
    assert writes == []


def test_the_agent_answers_nobody_but_prometheus(api):
    address = running_pod(api, AGENT_NAMESPACE, AGENT_PODS)["status"]["podIP"]
    with pytest.warns(match="Unverified"):
        assert requests.get(f"https://{address}:8443/metrics", verify=False, timeout=30).status_code == 403
    with pytest.raises(requests.ConnectionError):
        requests.get(f"http://{address}:9090/metrics", timeout=30)


def test_a_new_plane_is_picked_up_without_a_rerun(api):
    gamma = planes.Plane("clusters", "gamma")
    gamma.create(api)
    try:
        eventually(scraped_into_tenant, replicas_of(api, *PLANES, gamma))
    finally:
        gamma.delete(api)
        wait_for(lambda: not api.get("Namespace", gamma.namespace), "the plane to go")
    eventually(lambda: set(table("blindspot_agent_targets", "plane")), {plane.namespace for plane in PLANES})


def test_its_alerts_are_quiet_and_name_what_exists(api):
    eventually(lambda: alerting.restless(api), {})
    assert alerting.unmatched(rule["expr"] for rule in alerting.alerts(api)) == []
    assert not [one for one in alerting.unmatched(alerting.panel_queries(api)) if "blindspot_agent_" in one]
    assert alerting.telling_labels(api) == set()
    assert alerting.follow_runbooks(api)


def test_the_network_operators_key_is_granted_in_its_plane_alone_and_an_alert_asks_for_that(api):
    def pending():
        return list(table('ALERTS{alertname="ControlPlaneNotAdopted"}', "hostedcluster"))

    account, places = f"{AGENT_NAMESPACE}:hypershift-agent", (ALPHA.namespace, BETA.namespace, "openshift-multus")
    with hypershift.present(api, *ALPHA.network_monitor()):
        eventually(pending, [ALPHA.namespace])
        play("reconcile")
        assert [hypershift.may_read(account, one, planes.MULTUS_SECRET) for one in places] == [True, False, False]
        eventually(lambda: in_tenant(fresh('up{job="multus-admission-controller"}'), "_id"), {ALPHA.cluster_id: 1})
        eventually(pending, [])


@pytest.mark.slow
def test_no_sample_is_lost_in_an_outage_of_30_seconds():
    await_delivery()
    began = time.time()
    with observatorium.outage():
        time.sleep(30)
        assert not in_tenant(f"timestamp(up) > {began + 2}", "")
        assert table("blindspot_agent_delivering", "") == {"": 0}
    ended = time.time()
    wait_for(lambda: len(in_tenant(f"timestamp(up) > {ended + 5}", "instance")) == 32, "the queue to drain")
    query = {"query": "up[50s]", "time": ended + 5}
    result = requests.get(f"{observatorium.STORE}/api/v1/query", query, timeout=30).json()["data"]["result"]
    current = [series["values"] for series in result if series["values"][-1][0] > ended]
    gaps = [after[0] - before[0] for values in current for before, after in itertools.pairwise(values)]
    assert len(current) == 32
    assert all(values[0][0] < began for values in current)
    assert max(gaps) < 7.5  # scrapes are 5 s apart


@pytest.mark.slow
def test_it_recovers_from_kills_a_lost_api_server_and_new_credentials(api):
    pod = running_pod(api, AGENT_NAMESPACE, AGENT_PODS)
    with programs.cut_off(pod):
        programs.kill(pod, "hypershift-agent")  # one that knows nothing must not take targets away
        time.sleep(10)
        await_delivery()
    programs.rotate_token(api, pod)
    programs.rotate_certificate(api, pod)
    ALPHA.issue_certificates(api)
    ALPHA.replace_pod(api, "etcd")
    eventually(scraped_into_tenant, replicas_of(api, *PLANES), 150)
    # Last, and then a new pod: after replaying its log, the agent of Prometheus 2.34 confuses new series with old ones.
    programs.kill(pod, "prometheus")
    time.sleep(3)
    await_delivery()
    api.delete("Pod", pod["metadata"]["name"], AGENT_NAMESPACE)
    wait_for(lambda: not api.get("Pod", pod["metadata"]["name"], AGENT_NAMESPACE), "the pod to go")
    await_delivery()


@pytest.mark.slow
def test_a_bearer_token_and_a_client_certificate(tmp_path):
    play("install", observatorium_token=observatorium.BEARER_TOKEN, blindspot_reset="all", **NO_OAUTH2, **SETTINGS)
    await_delivery("bearer")
    cert, key = (path.read_text() for path in observatorium.authority().issue("agent", observatorium.TENANT))
    place = {"observatorium_url": observatorium.SERVER, "observatorium_tenant": observatorium.TENANT}
    file = tmp_path / "secrets.json"  # at this verbosity, Ansible itself prints the command line
    file.write_text(json.dumps({f"{ROLE}_observatorium_client_cert": cert, f"{ROLE}_observatorium_client_key": key}))
    result = play(
        "install", "-vvvv", "--diff", "-e", f"@{file}", blindspot_reset="all", **place, **NO_OAUTH2, **SETTINGS
    )
    await_delivery("certificate")
    assert "alternative name" not in result
    assert key.splitlines()[3] not in result
    assert base64.b64encode(key.encode()).decode()[200:260] not in result
    cert, key = (path.read_text() for path in observatorium.authority().issue(observatorium.TENANT))
    nameless = {"observatorium_client_cert": cert, "observatorium_client_key": key}
    assert "has no subject alternative name" in play(
        "install", "--check", blindspot_reset="all", **nameless, **NO_OAUTH2, **SETTINGS
    )


@pytest.mark.slow
def test_a_wrong_tenant_fails_the_install_and_verify_names_the_hop():
    url = observatorium.SERVER + observatorium.RECEIVE.replace(observatorium.TENANT, "other")
    assert "hop remote write" in play(
        "install", fails=True, blindspot_reset="all", observatorium_url=url, blindspot_wait_timeout=45, **SETTINGS
    )
    assert broken_hops() == [("agent", "remote write")]


@pytest.mark.slow
def test_shards_share_the_planes_and_the_set_is_honoured(api):
    play("install", agent_shards=2, set="SRE", **SETTINGS)
    eventually(scraped_into_tenant, replicas_of(api, *PLANES))
    holders = table(f"count by (plane, pod) ({fresh('blindspot_agent_targets')})", "plane pod")
    assert len(holders) == len({holder.split("/")[1] for holder in holders}) == 2
    names = set(in_tenant(fresh('{job="etcd"}'), "__name__"))
    assert "etcd_server_has_leader" in names
    assert "go_threads" not in names


@pytest.mark.slow
def test_switching_modes_leaves_nothing_behind(api):
    def in_user_workload():
        return monitoring.query(fresh('up{_id!=""}'), os.environ["UWM_URL"])

    play("install", **SETTINGS)
    managed = dump()
    play("install", fleet=False, blindspot_reset="all")
    assert not api.get("Namespace", AGENT_NAMESPACE)
    eventually(scraped_into_tenant, {})
    eventually(lambda: len(in_user_workload()), 32)
    play("install", **SETTINGS)
    eventually(dump, managed)
    eventually(in_user_workload, [])


@pytest.mark.slow
def test_user_workload_monitoring_that_is_on_anyway_lets_go_of_the_planes(api):
    def in_user_workload():
        return set(table(fresh('up{_id!=""}'), "_id", "UWM_URL"))

    group = {"name": "theirs", "rules": [{"record": "theirs", "expr": "vector(1)"}]}
    api.apply(
        manifest(
            "ConfigMap",
            "cluster-monitoring-config",
            monitoring.NAMESPACE,
            data={"config.yaml": "enableUserWorkload: true"},
        ),
        manifest("PrometheusRule", "theirs", BETA.namespace, spec={"groups": [group]}),
    )
    api.delete("PrometheusRule", "master-rules", ALPHA.namespace)  # which would keep it there too
    try:
        eventually(in_user_workload, {ALPHA.cluster_id, BETA.cluster_id})
        assert f"would silence PrometheusRule {BETA.namespace}/theirs" in play("install", **SETTINGS)
        eventually(in_user_workload, {BETA.cluster_id})
        assert playbooks.broken(playbooks.verify(blindspot_roles=ROLE), "warning") == [(BETA.namespace, "overlap")]
        assert play("install", **SETTINGS).changed == 0
    finally:
        api.apply(ALPHA.network_rules())
        api.delete("PrometheusRule", "theirs", BETA.namespace)
        api.delete("ConfigMap", "cluster-monitoring-config", monitoring.NAMESPACE)
