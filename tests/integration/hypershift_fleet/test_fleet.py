"""The fleet exporter, through the platform's Prometheus and the queries of the manual."""

import json
import os
import time
from pathlib import Path

import pytest
import requests

from lab import crds, monitoring
from lab.api import manifest
from lab.hypershift import PLANES
from lab.pki import Authority
from lab.world import wait_for
from support import eventually, playbooks, programs
from support.hypershift_outlets import (
    broken_hops,
    documented_queries,
    play,
    running_pod,
    table,
)

pytestmark = pytest.mark.lab("hypershift")

NAMESPACE, NAME = "openshift-hypershift-metrics", "hypershift-fleet-exporter"
ACCOUNT = f"system:serviceaccount:{NAMESPACE}:{NAME}"
QUERIES = documented_queries()


def conditions(**statuses):
    return [{"type": name, "status": status} for name, status in statuses.items()]


def hosted_cluster(namespace, name, platform, **status):
    return manifest(
        "HostedCluster",
        name,
        namespace,
        spec={"platform": {"type": platform}},
        **({"status": status} if status else {}),
    )


def node_pool(namespace, name, owner, spec=None, **status):
    spec = {"clusterName": owner, "platform": {"type": "AWS"}, "management": {}, **(spec or {})}
    return manifest("NodePool", name, namespace, spec=spec, status=status)


UPGRADING = {
    "desired": {"version": "4.21.0"},
    "history": [{"state": "Partial", "version": "4.21.0"}, {"state": "Completed", "version": "4.20.3"}],
}
FLEET = [
    hosted_cluster("east", "new", "AWS"),
    hosted_cluster("east", "shop", "AWS", version=UPGRADING, conditions=conditions(Degraded="False", Available="True")),
    hosted_cluster("west", "shop", "KubeVirt", version=UPGRADING, conditions=conditions(Available="Unknown")),
    node_pool(
        "east",
        "fixed",
        "shop",
        {"replicas": 3},
        version="4.20.3",
        replicas=2,
        conditions=conditions(AutoscalingEnabled="False"),
    ),
    node_pool(
        "east",
        "elastic",
        "shop",
        {"autoScaling": {"min": 1, "max": 9}, "management": {"autoRepair": True}},
        version="4.20.3",
        replicas=5,
        conditions=conditions(AutoscalingEnabled="False", Ready="True"),
    ),
    node_pool("west", "fixed", "gone", version="4.19.0"),
]


def exporter(api):
    return running_pod(api, NAMESPACE, f"app.kubernetes.io/name={NAME}")


def scrape(pod, user="system:serviceaccount:openshift-monitoring:prometheus-k8s"):
    client = Authority("lab-ca", Path(os.environ["LAB_DIR"], "pki")).issue(user, file="fleet-test") if user else None
    return requests.get(f"https://{pod['status']['podIP']}:8443/metrics", cert=client, verify=False, timeout=60)


def remove(api, *namespaces):
    for namespace in namespaces:
        for kind in ("NodePool", "HostedCluster"):
            api.http.delete(api.url(kind, None, namespace), timeout=300)
        api.delete("Namespace", namespace)
    wait_for(lambda: not any(api.get("Namespace", name) for name in namespaces), "the namespaces to go", 300)


@pytest.fixture(scope="module", autouse=True)
def fleet(api):
    api.apply(manifest("Namespace", "east"), manifest("Namespace", "west"), *FLEET)
    play("install", mode="managed")  # which leaves user workload monitoring off, and so starts sooner
    yield
    play("uninstall")
    remove(api, "east", "west")


@pytest.mark.parametrize(
    ("number", "labels", "answer"),
    [
        ("1", "", {"": len(PLANES) + 3}),
        ("2", "platform version", {"None/4.21.0": 2, "AWS/": 1, "AWS/4.20.3": 1, "KubeVirt/4.20.3": 1}),
        (
            "3",
            "version autorepair autoscaling",
            {"4.20.3/false/false": 1, "4.20.3/true/true": 1, "4.19.0/false/false": 1},
        ),
        (
            "4",
            "kind namespace name condition",
            {"HostedCluster/west/shop/Available": 1, "NodePool/east/elastic/AutoscalingEnabled": 1},
        ),
        (
            "5",
            "namespace name",
            {"clusters/alpha": 0, "clusters/beta": 0, "east/new": 0, "east/shop": 2, "west/shop": 0},
        ),
        ("6", "namespace name", {"east/fixed": 2, "east/elastic": 5, "west/fixed": 0}),
    ],
)
def test_documented_query(number, labels, answer):
    eventually(lambda: table(QUERIES[number], labels), answer)


def test_running_and_desired_version_are_told_apart():
    info = 'hypershift_fleet_hostedcluster_info{namespace="east"}'
    eventually(lambda: table(info, "name version desired_version"), {"new//": 1, "shop/4.20.3/4.21.0": 1})


def test_a_change_shows_in_the_next_scrape(api):
    api.apply(node_pool("east", "extra", "new", replicas=7))
    changed = time.time() + 0.5  # for the watch's event to arrive
    scraped = f"and on () timestamp(hypershift_fleet_nodepools) > {changed}"

    def first_answer(number):
        return wait_for(lambda: table(f"({QUERIES[number]}) {scraped}", "namespace name"), "a scrape")

    try:
        assert first_answer("5")["east/new"] == 1
        assert first_answer("6")["east/extra"] == 7
    finally:
        api.delete("NodePool", "extra", "east")
    eventually(lambda: "east/extra" in table(QUERIES["6"], "namespace name"), False)


def test_every_panel_of_the_dashboard_has_data(api):
    item = api.get("ConfigMap", "blindspot-hypershift-fleet", "openshift-config-managed")
    (content,) = item["data"].values()
    panels = [panel for row in json.loads(content)["rows"] for panel in row["panels"]]
    assert item["metadata"]["labels"]["console.openshift.io/dashboard"] == "true"
    assert len(panels) > 6
    eventually(lambda: [panel["title"] for panel in panels if not monitoring.query(panel["targets"][0]["expr"])], [])


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_only_prometheus_may_scrape(api):
    pod = exporter(api)
    assert [scrape(pod, user).status_code for user in (None, "someone")] == [403, 403]
    assert scrape(pod).ok


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_a_lost_api_server_is_reported_and_the_fleet_stays(api):
    with programs.cut_off(exporter(api)):
        eventually(lambda: table("hypershift_fleet_api_up", "kind"), {"HostedCluster": 0, "NodePool": 0}, 150)
        assert table(QUERIES["1"], "") == {"": 5}
        assert ("fleet", "watch") in broken_hops()
        api.apply(hosted_cluster("west", "meanwhile", "AWS"))
    eventually(lambda: table(QUERIES["1"], ""), {"": 6})
    api.delete("HostedCluster", "meanwhile", "west")
    eventually(lambda: table(QUERIES["1"], ""), {"": 5})


@pytest.mark.slow
def test_a_rotated_token_and_certificate_need_no_restart(api):
    programs.rotate_token(api, exporter(api))
    programs.rotate_certificate(api, exporter(api))
    api.apply(hosted_cluster("west", "afterwards", "AWS"))
    eventually(lambda: table(QUERIES["1"], ""), {"": 6})
    api.delete("HostedCluster", "afterwards", "west")
    eventually(lambda: table(QUERIES["1"], ""), {"": 5})


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_a_restart_without_access_reports_no_fleet_rather_than_an_empty_one(api):
    api.delete("ClusterRoleBinding", f"blindspot-{NAME}")
    programs.kill(exporter(api))
    eventually(lambda: table("hypershift_fleet_api_up", "kind"), {"HostedCluster": 0, "NodePool": 0})
    assert table(QUERIES["1"], "") == {}
    play("install", mode="managed")
    assert table(QUERIES["1"], "") == {"": 5}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_500_clusters_and_2500_pools(api):
    chatter = [
        {"type": f"Other{number}", "status": "True", "reason": "AsExpected", "message": "m" * 200}
        for number in range(30)
    ]
    status = {"conditions": [*chatter, *conditions(Ready="False", Available="False")]}
    api.apply(manifest("Namespace", "many"))
    try:
        for number in range(500):
            api.apply(hosted_cluster("many", f"cluster-{number}", "AWS", version=UPGRADING, **status))
            api.apply(
                *(node_pool("many", f"pool-{number}-{n}", f"cluster-{number}", replicas=n, **status) for n in range(5))
            )
        pod = exporter(api)
        eventually(lambda: "hypershift_fleet_nodepools 2503.0" in scrape(pod).text, True)
        programs.kill(pod)  # so that the peak includes listing them all
        time.sleep(3)
        eventually(lambda: "hypershift_fleet_nodepools 2503.0" in scrape(pod).text, True)
        with playbooks.api_requests(ACCOUNT) as made:
            pages = [scrape(pod).text for _ in range(10)]
        peak = programs.peak_memory(pod)
        print(f"peak {peak:.0f} MiB, {sum(not line.startswith('#') for line in pages[-1].splitlines())} series")
        assert pages[-1].count("hypershift_fleet_hostedcluster_info{") == 505
        assert [request for request in made if not request.startswith("watch ")] == []
        assert peak < 100
    finally:
        remove(api, "many")


@pytest.mark.slow
def test_v1alpha1_is_read_where_it_is_all_that_is_served(api):
    name = "nodepools.hypershift.openshift.io"
    (current,) = crds.open_schema("NodePool")["spec"]["versions"]
    versions = [{**current, "served": False}, {**current, "name": "v1alpha1", "storage": False}]
    api.patch("CustomResourceDefinition", name, None, {"spec": {"versions": versions}})
    try:
        old = {**node_pool("west", "old", "shop", {"nodeCount": 4}), "apiVersion": "hypershift.openshift.io/v1alpha1"}
        wait_for(lambda: api.apply(old), "v1alpha1")
        eventually(lambda: table('hypershift_fleet_nodepool_min_replicas{name="old"}', "name"), {"old": 4})
    finally:
        api.patch("CustomResourceDefinition", name, None, {"spec": {"versions": [current]}})
        wait_for(lambda: api.delete("NodePool", "old", "west"), "v1beta1")
