import pytest
import requests

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal import names, places
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.stacks import OF_PLATFORM
from lab import pods
from lab.api import manifest
from lab.baremetal import hosts, servers
from lab.baremetal.hosts import NAMESPACE
from support import eventually, playbooks
from support.hardware import COLLECTOR, changes, play, query, until

pytestmark = pytest.mark.lab("baremetal")


def host_objects(api):
    """With the status, which a dump leaves out."""
    return {host["metadata"]["name"]: host["status"] for host in api.list("BareMetalHost", NAMESPACE)}


def forging(api, node, victim):
    """The API server's answer when the daemon on `node` writes the report of `victim`."""
    (pod,) = [
        one["metadata"]["name"]
        for one in api.list("Pod", NAMESPACE)
        if (one["spec"]["nodeName"], one["spec"]["serviceAccountName"]) == (node, names.DAEMON)
    ]
    headers = {"Authorization": f"Bearer {api.token(names.DAEMON, NAMESPACE, pod)}"}
    headers["Content-Type"] = "application/merge-patch+json"
    url = api.url("ConfigMap", victim, places.of_reports(OF_PLATFORM)) + "?dryRun=All"
    return requests.patch(url, '{"data": {"report.json": "{}"}}', headers=headers, verify=api.http.verify).status_code


def test_check_mode_and_bad_input_write_nothing():
    before = playbooks.dump()
    assert "+kind: DaemonSet" in play("install", "--check", "--diff")
    refused = play("install", fails=True, baremetal_hw_alert_duration=24, baremetal_hw_deamon=False)
    assert "with its unit" in refused and "Did you mean baremetal_hw_daemon?" in refused
    assert "skipped: not installed" in play("acceptance")
    assert playbooks.dump() == before


def test_a_cluster_without_hosts_is_skipped(api):
    saved = api.list("BareMetalHost", NAMESPACE)
    try:
        for host in saved:
            api.delete("BareMetalHost", host["metadata"]["name"], NAMESPACE)
        others = "--skip-tags=hypershift_metrics,systemd_exporter"
        everything = playbooks.play("install", others, inventory="localhost,", blindspot_roles="all")
        assert "skipped: the cluster has no BareMetalHosts" in everything
        assert "controller's kubeconfig" not in everything, "localhost is the controller, in an inventory too"
        assert "does not apply here" in play("install", fails=True)
    finally:
        for host in saved:
            api.apply({**host, "metadata": {"name": host["metadata"]["name"], "namespace": NAMESPACE}})


def test_hosts_are_updated_without_an_alert_and_restored(api):
    """master-0 has inspection disabled already, worker-0 an inspectionMode, and worker-1 no HardwareData."""
    api.patch("BareMetalHost", "master-0", NAMESPACE, {"metadata": {"annotations": {"inspect.metal3.io": "disabled"}}})
    api.patch("BareMetalHost", "worker-0", NAMESPACE, {"spec": {"inspectionMode": "agent"}})
    dmi = [pods.host_root(node) / "sys/class/dmi/id" for node in pods.NODES]
    before = playbooks.dump(), host_objects(api)

    def versions():
        return [status["hardware"]["firmware"]["bios"]["version"] for status in host_objects(api).values()]

    try:
        for folder in dmi:
            servers.write(folder, bios_version="7")
        play("install", baremetal_hw_update_hosts=True)
        assert versions() == ["7"] * 3
        assert [forging(api, "worker-0", victim) for victim in ("worker-0", "worker-1")] == [200, 403]
        assert api.get("HardwareData", "worker-0", NAMESPACE)["spec"]["hardware"]["firmware"]["bios"]["version"] == "7"
        worker = api.get("BareMetalHost", "worker-0", NAMESPACE)
        assert worker["spec"]["inspectionMode"] == "disabled"
        assert "inspect.metal3.io" not in worker["metadata"]["annotations"]

        servers.write(dmi[1], bios_version="8")
        until(lambda: query('baremetal_hw_bios_info{source="inspection",version="8"}'))
        until(lambda: versions() == ["7", "8", "7"])
        eventually(lambda: [changes(node) for node in pods.NODES], [[], ["live bios modified"], []])

        state = {"status": {"provisioning": {"state": "deprovisioning"}}}
        api.patch("BareMetalHost", "worker-1", NAMESPACE, state, "/status")
        until(
            lambda: (
                "inspect.metal3.io" not in api.get("BareMetalHost", "worker-1", NAMESPACE)["metadata"]["annotations"]
            )
        )
        api.patch(
            "BareMetalHost", "worker-1", NAMESPACE, {"status": {"provisioning": {"state": "provisioned"}}}, "/status"
        )
    finally:
        play("uninstall")
        for folder in dmi:
            servers.write(folder, bios_version=servers.BIOS["version"])
    assert (playbooks.dump(), host_objects(api)) == before
    api.patch("BareMetalHost", "master-0", NAMESPACE, {"metadata": {"annotations": {"inspect.metal3.io": None}}})
    api.patch("BareMetalHost", "worker-0", NAMESPACE, {"spec": {"inspectionMode": None}})


@pytest.mark.slow
def test_settings_change_while_the_baseline_stays(api):
    dmi, before = pods.host_root("worker-0") / "sys/class/dmi/id", host_objects(api)
    provisioning = manifest("Provisioning", "provisioning-configuration", spec={"provisioningIP": "192.0.2.130"})
    try:
        api.apply(provisioning)
        servers.write(dmi, bios_version="7")
        play("install", baremetal_hw_update_hosts=True)
        ((port, _value),) = query('baremetal_hw_nic_info{source="live",nic="eno2"}')
        assert "addresses" not in port
        assert "restore BareMetalHost" in play("install", "--check", blindspot_reset="all")
        assert host_objects(api) != before

        play("install", baremetal_hw_daemon=False, baremetal_hw_alert_duration="20s", blindspot_reset="all")
        assert host_objects(api) == before
        assert not api.get("RoleBinding", f"{COLLECTOR}-hosts", NAMESPACE) and not api.list("DaemonSet", NAMESPACE)
        until(lambda: not query('baremetal_hw_system_info{source="live"}'))
        assert not query("baremetal_hw_change_timestamp_seconds")

        api.patch("HardwareData", "worker-0", NAMESPACE, {"spec": {"hardware": {"ramMebibytes": 1024}}})
        firing = 'ALERTS{alertname="BareMetalHardwareChanged",host="worker-0",component="memory"}'
        until(lambda: query(firing))
        until(lambda: not query(firing) and not changes("worker-0"), "the alert to expire")
    finally:
        play("uninstall")
        api.delete("Provisioning", "provisioning-configuration")
        api.apply(hosts.data("worker-0", before["worker-0"]["hardware"]))
        servers.write(dmi, bios_version=servers.BIOS["version"])
