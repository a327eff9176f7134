"""Every role that the lab can run is installed once, with its optional alerts. Nothing here names an alert.

This folder sorts first, so the lab is still healthy: later tests crash units, and leave objects behind.
"""

import os
import re
from contextlib import ExitStack, contextmanager

import pytest
import requests

from ansible_collections.blindspot.openshift.plugins.module_utils._kube.record import PART_OF
from lab import loki, monitoring, prometheus_tools
from lab.api import manifest
from lab.baremetal import hosts
from lab.hypershift import cmo
from lab.monitoring import state_metrics
from lab.world import wait_for
from support import alerting, eventually, hardware, least_rights
from support.everything import roles, running_roles
from support.hypershift import present
from support.playbooks import play

pytestmark = pytest.mark.skipif(not running_roles(), reason="needs a lab in which a role can run")
OPTIONAL_ALERTS = ("windows_monitoring_alerts", "systemd_exporter_alerts", "hypershift_metrics_fleet_alerts")
# The one dashboard about all roles also has panels for those that this lab cannot run.
SERIES_OF = {
    "windows_monitoring": "windows-exporter|windows_container",
    "windows_logging": "windows-logging|blindspot_logs_",
    "hypershift_metrics": "hypershift_",
    "systemd_exporter": "systemd_",
    "baremetal_hw": "baremetal_hw_",
}
KINDS = """ClusterRole ClusterRoleBinding ConfigMap DaemonSet Deployment Endpoints Namespace NetworkPolicy
PrometheusRule Role RoleBinding Secret Service ServiceAccount ServiceMonitor""".split()  # noqa: SIM905


@pytest.fixture(scope="module", autouse=True)
def installed(api):
    with ExitStack() as stack:
        if "windows_logging" in running_roles() and "loki" in os.environ["LAB_PARTS"]:
            loki.move_in(api)
            stack.callback(loki.move_out, api)
        stack.enter_context(state_metrics.running(api))
        stack.callback(play, "uninstall", blindspot_roles=roles())
        play("install", blindspot_roles=roles(), **dict.fromkeys(OPTIONAL_ALERTS, True))
        yield


@pytest.fixture(scope="module")
def least(api, tmp_path_factory):
    with least_rights.account(api, tmp_path_factory.mktemp("least")) as environment:
        yield environment


def test_no_alert_is_pending(api):
    assert len(alerting.alerts(api)) >= 2 * len(running_roles())
    eventually(lambda: alerting.restless(api), {}, 90)


def failing_hosted_cluster(api):
    """A new one, with a NodePool that is being updated."""
    down = {"conditions": [{"type": "Available", "status": "False"}]}
    updating = {"conditions": [{"type": "Ready", "status": "False"}, {"type": "UpdatingVersion", "status": "True"}]}
    return present(
        api,
        manifest("HostedCluster", "failing", "clusters", spec={"clusterID": "new"}, status=down),
        manifest("NodePool", "failing", "clusters", spec={"clusterName": "failing"}, status=updating),
    )


@contextmanager
def troubled_hardware(api):
    """A swapped disk, a part of the baseline that is damaged, and one that cannot be saved."""
    record, role = hosts.record("troubled"), ("Role", hardware.COLLECTOR, hosts.NAMESPACE)
    with present(api, hosts.host("troubled", record)):
        shard = hardware.until(lambda: hardware.baselines(api).get("troubled"), "the baseline")
        other = next(one for one in hardware.shards(api) if "binaryData" not in one)["metadata"]["name"]
        assert other != shard["metadata"]["name"]
        rules = api.get(*role)["rules"]
        api.patch(*role, {"rules": [{**rule, "verbs": ["get", "list", "watch"]} for rule in rules]})
        api.patch("ConfigMap", other, hosts.NAMESPACE, {"data": {"format": "damaged"}})
        record["storage"][0]["serialNumber"] = "SWAPPED"
        hardware.set_hardware(api, "troubled", record)
        try:
            yield
        finally:
            api.patch(*role, {"rules": rules})
            api.patch("ConfigMap", other, hosts.NAMESPACE, {"data": None})


@contextmanager
def troubles(api):
    """Those whose series a healthy cluster lacks."""
    with ExitStack() as stack:
        for role, trouble in (("hypershift_metrics", failing_hosted_cluster), ("baremetal_hw", troubled_hardware)):
            if role in running_roles():
                stack.enter_context(trouble(api))
        yield


def test_every_selector_finds_series_every_runbook_its_objects_and_no_label_tells_an_address(api):
    elsewhere = "|".join(["blindspot_agent_", *(SERIES_OF[role] for role in SERIES_OF.keys() - running_roles())])

    def unmatched():
        of_panels = [one for one in alerting.unmatched(alerting.panel_queries(api)) if not re.search(elsewhere, one)]
        return {*alerting.unmatched(rule["expr"] for rule in alerting.alerts(api)), *of_panels}

    of_faults = unmatched()
    with troubles(api):
        eventually(lambda: of_faults & unmatched(), set())
        assert alerting.telling_labels(api) == set()
        commands = alerting.follow_runbooks(api, NAMESPACE="clusters", NAME="failing")
    assert commands or not {"hypershift_metrics", "baremetal_hw"} & set(running_roles())


@pytest.mark.skipif(not prometheus_tools.is_version_3(), reason="Prometheus 2.34 cannot read today's EndpointSlices")
def test_targets_keep_their_labels_when_prometheus_discovers_by_endpoint_slices(api):
    servers = {"PROMETHEUS_URL": ("k8s", monitoring.NAMESPACE)}
    servers.update({"UWM_URL": (cmo.NAME, cmo.NAMESPACE)} if "hypershift_metrics" in running_roles() else {})
    monitors = {"{namespace}/{name}".format_map(one["metadata"]) for one in api.list("ServiceMonitor", labels=PART_OF)}

    def targets(by_slices):
        answers = (requests.get(f"{os.environ[url]}/api/v1/targets?state=active", timeout=30).json() for url in servers)
        return {
            (one["scrapePool"], one["scrapeUrl"]): one["labels"]
            for answer in answers
            for one in answer["data"]["activeTargets"]
            if "/".join(one["scrapePool"].split("/")[1:3]) in monitors and one["health"] == "up"
            if ("__meta_kubernetes_endpointslice_name" in one["discoveredLabels"]) == by_slices
        }

    def discover_by(role):
        for server in servers.values():
            api.patch("Prometheus", *server, {"spec": {"serviceDiscoveryRole": role}})

    before = targets(by_slices=False)
    assert {"/".join(pool.split("/")[1:3]) for pool, _url in before} == monitors
    discover_by("EndpointSlice")
    try:
        eventually(lambda: targets(by_slices=True), before, 90)
    finally:
        discover_by(None)
    eventually(lambda: targets(by_slices=False), before, 90)


def ours(api):
    return {
        (kind, item["metadata"]["name"], item["metadata"].get("namespace"))
        for kind in KINDS
        for item in api.list(kind, labels=PART_OF)
    }


def delete_and_reconcile(api, least, kept=(), **variables):
    wait_for(lambda: all(one["status"]["phase"] == "Active" for one in api.list("Namespace")), "namespaces to go", 180)
    before = ours(api)
    for key in before.difference(kept):
        api.delete(*key)
    wait_for(lambda: ours(api) <= set(kept), "our objects to go", 180, 2)
    play("reconcile", env=least, blindspot_roles=roles(), **variables)
    assert ours(api) == before


def test_the_manuals_account_puts_every_object_back(api, least):
    delete_and_reconcile(api, least)


@pytest.mark.slow
def test_and_those_of_the_other_settings_too(api, least):
    settings = {
        "windows_monitoring_tls": True,
        "windows_logging_event_router": True,
        "hypershift_metrics_mode": "managed",
        "hypershift_metrics_guest_push": True,
        "baremetal_hw_update_hosts": True,
    }
    play("install", blindspot_roles=roles(), blindspot_wait=False, **settings)
    agents = "openshift-hypershift-agent"
    credentials = [("Secret", "hypershift-agent-receiver", agents), ("Namespace", agents, None)]  # never recorded
    delete_and_reconcile(api, least, credentials, blindspot_wait=False)
