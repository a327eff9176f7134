"""The cluster's side alone, with nodes that are only registered."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from lab import cluster, monitoring
from lab.api import manifest, role_for
from lab.world import wait_for
from support import docs, playbooks
from support.playbooks import api_requests, broken

pytestmark = pytest.mark.lab("monitoring")
NAMESPACE = "openshift-windows"
NODES = {"one.example.test": "192.0.2.13", "two": "192.0.2.14"}
OPTIONS = {"blindspot_roles": "windows_monitoring", "windows_monitoring_install": False, "blindspot_wait": "no"}


@pytest.fixture(autouse=True)
def nodes(api):
    api.apply(*(cluster.node(name, address, "windows") for name, address in NODES.items()))
    yield
    if api.get("ConfigMap", "blindspot-windows-monitoring", "openshift-config"):
        playbooks.play("uninstall", inventory="localhost,", blindspot_roles="windows_monitoring")
    for name in NODES:
        api.delete("Node", name)


@pytest.fixture
def play(tmp_path):
    def run(name, hosts, *arguments, **variables):
        inventory = tmp_path / f"{'-'.join(hosts)}.yml"
        inventory.write_text(yaml.safe_dump({"windows": {"hosts": hosts}}))
        return playbooks.play(name, *arguments, inventory=inventory, **{**OPTIONS, **variables})

    return run


def addresses(api):
    subsets = (api.get("Endpoints", "windows-exporter", NAMESPACE) or {}).get("subsets", [])
    return {entry["targetRef"]["name"]: entry["ip"] for subset in subsets for entry in subset["addresses"]}


def test_hosts_find_their_nodes_and_follow_them(play, api):
    result = play(
        "install",
        {"ONE": {}, "alias": {"ansible_host": "192.0.2.14"}, "v6": {"windows_monitoring_node_ip": "2001:DB8::1"}},
    )
    assert addresses(api) == {**NODES, "v6": "2001:db8::1"}
    assert "No Node matches v6" in result

    api.apply(cluster.node("one.example.test", "192.0.2.15", "windows"))
    api.delete("Node", "two")
    play("install", {"ONE": {}})
    assert addresses(api) == {"one.example.test": "192.0.2.15", "v6": "2001:db8::1"}


def test_an_unknown_host_is_refused_with_the_nearest_node(play, api):
    assert "Did you mean two?" in play("install", {"one": {}, "twoo": {}}, fails=True)
    assert api.get("Namespace", NAMESPACE) is None


def test_a_wmco_node_is_never_contacted_and_that_operators_series_are_not_doubled(play, api):
    api.patch("Node", "two", None, {"metadata": {"annotations": {"windowsmachineconfig.openshift.io/version": "10"}}})
    theirs = "openshift-windows-machine-config-operator"
    recorded = {"node_memory_MemTotal_bytes": "windows_cs_physical_memory_bytes", "instance:node_cpu:rate:sum": "x"}
    group = {"name": "theirs", "rules": [{"record": name, "expr": text} for name, text in recorded.items()]}
    api.apply(
        manifest("Namespace", theirs, labels={"openshift.io/cluster-monitoring": "true"}),
        manifest("PrometheusRule", "windows-prometheus-k8s-rules", theirs, spec={"groups": [group]}),
    )
    try:
        hosts = {
            "one": {"windows_monitoring_install": False},
            "two": {"ansible_connection": "winrm", "ansible_host": "192.0.2.1", "ansible_port": 1},
        }
        result = play("install", hosts, windows_monitoring_install="{{ inventory_hostname == 'two' }}")
    finally:
        api.delete("PrometheusRule", "windows-prometheus-k8s-rules", theirs)
    assert "two: skipped: the Windows Machine Config Operator manages this node" in result
    assert list(addresses(api)) == ["one.example.test"]
    records = {
        rule["record"]: rule["expr"]
        for rule in api.get("PrometheusRule", "windows-exporter", NAMESPACE)["spec"]["groups"][0]["rules"]
    }
    assert "instance:node_cpu:rate:sum" not in records
    assert records["node_memory_MemTotal_bytes"].endswith("unless on (instance) windows_cs_physical_memory_bytes")
    assert "instance:node_num_cpu:sum" in records


def test_a_cluster_with_only_the_operators_nodes_gets_the_dashboard_until_uninstall(play, api):
    api.patch("Node", "two", None, {"metadata": {"annotations": {"windowsmachineconfig.openshift.io/version": "10"}}})
    dashboard = ("ConfigMap", "blindspot-windows-nodes", "openshift-config-managed")
    play("install", {"two": {}}, windows_monitoring_install=True)
    assert "Windows / Nodes and pods" in str(api.get(*dashboard))
    assert play("reconcile", {"two": {}}).changed == 0
    play("uninstall", {"two": {}}, blindspot_wait="yes")
    assert (api.get(*dashboard), api.get("Namespace", NAMESPACE)) == (None, None)


@pytest.mark.slow
def test_verify_follows_the_operators_exporter_to_prometheus(play, api):
    api.patch("Node", "two", None, {"metadata": {"annotations": {"windowsmachineconfig.openshift.io/version": "10"}}})
    name, theirs, port = "windows-exporter", "openshift-windows-machine-config-operator", playbooks.empty_exporter()
    prometheus = {"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": "openshift-monitoring"}
    rename = {"sourceLabels": ["__meta_kubernetes_endpoint_address_target_name"], "targetLabel": "instance"}
    monitor = {"selector": {}, "endpoints": [{"port": "metrics", "relabelings": [rename]}]}

    def serve_at(port):
        address = {"ip": "192.0.2.1", "targetRef": {"kind": "Node", "name": "two"}}
        ports = [{"name": "metrics", "port": port}]
        api.apply(
            manifest("Namespace", theirs, labels={"openshift.io/cluster-monitoring": "true"}),
            *role_for(prometheus, name, theirs, [("", "services endpoints pods", "get list watch")]),
            manifest("Service", name, theirs, spec={"clusterIP": "None", "ports": ports}),
            manifest("Endpoints", name, theirs, subsets=[{"addresses": [address], "ports": ports}]),
            manifest("ServiceMonitor", name, theirs, spec=monitor),
        )

    def findings():
        hops = playbooks.verify(inventory="localhost,", **OPTIONS)
        return {hop["hop"]: hop["state"] for hop in hops if hop["subject"] == "two"}

    play("install", {"one": {"windows_monitoring_node_ip": "192.0.2.1"}}, windows_monitoring_port=port)
    wait_for(lambda: monitoring.query(f'up{{namespace="{NAMESPACE}"}} == 1'), "our own node's scrape")
    assert findings() == {"wmco discovery": "warning"}
    try:
        for at, state in ((1, "warning"), (port, "ok")):
            serve_at(at)
            wait_for(lambda state=state: findings() == {"wmco discovery": "ok", "wmco scrape": state}, state, 90)
    finally:
        api.delete("ServiceMonitor", name, theirs)


def test_every_missing_permission_is_listed_before_any_write(play, api):
    everything = "get list watch create update patch delete"
    rules = [("", "*", everything), ("monitoring.coreos.com", "servicemonitors", everything), ("*", "*", "get list")]
    api.apply(*role_for({"kind": "User", "name": "almost"}, "almost", None, rules))
    with api_requests("almost", ("create", "update", "patch", "delete")) as writes:
        result = play("install", {"two": {}}, env={"KUBECONFIG": cluster.kubeconfig("almost")}, fails=True)
    for missing in (
        "create roles.rbac",
        "create rolebindings.rbac",
        "escalate roles.rbac",
        "patch prometheusrules.monitoring",
    ):
        assert missing in result
    assert "servicemonitors" not in result
    assert {write.partition("?")[0] for write in writes} == {
        "create /apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
    }


def test_a_missing_library_names_the_interpreter_and_the_command(play, tmp_path):
    (tmp_path / "openshift.py").write_text("raise ImportError('not here')")
    result = play("install", {"two": {}}, env={"PYTHONPATH": tmp_path}, fails=True)
    assert " -m pip install kubernetes openshift" in result


def test_a_role_in_a_users_playbook_follows_the_plays_environment(play, api, tmp_path):
    environment = {"KUBECONFIG": os.environ["KUBECONFIG"]}
    own = {
        "hosts": "windows",
        "gather_facts": False,
        "environment": environment,
        "roles": ["blindspot.openshift.windows_monitoring"],
    }
    (tmp_path / "own.yml").write_text(json.dumps([own]))
    play(tmp_path / "own.yml", {"two": {}}, env={"KUBECONFIG": "/missing"})
    assert list(addresses(api)) == ["two"]


def test_two_admins_at_once_keep_each_others_nodes(play, api):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: play("install", {name: {}}), NODES))
    assert addresses(api) == NODES


def test_success_waits_for_data_and_verify_names_the_hop(play, api):
    hosts = {"two": {"windows_monitoring_node_ip": "192.0.2.1", "windows_monitoring_port": 1}}
    assert "no data flows" in play("install", hosts, blindspot_wait=True, blindspot_wait_timeout=1, fails=True)

    def findings():
        return playbooks.verify(inventory="localhost,", blindspot_roles="windows_monitoring", fails=True)

    wait_for(lambda: "connection refused" in findings()[-1]["detail"], "a scrape")
    assert broken(findings()) == [("two", "scrape")]
    api.patch("Namespace", NAMESPACE, None, {"metadata": {"labels": {"openshift.io/cluster-monitoring": None}}})
    (finding,) = findings()
    assert (finding["hop"], finding["detail"]) == ("objects", "Namespace openshift-windows was changed")


def test_the_inventory_plugin_lists_windows_nodes_only(api, tmp_path):
    api.patch("Node", "two", None, {"metadata": {"labels": {"windowsmachineconfig.openshift.io/byoh": "true"}}})
    source = tmp_path / "windows_nodes.yml"
    source.write_text(docs.examples("inventory", "windows_nodes")["windows_nodes"])
    listing = subprocess.run(
        ["ansible-inventory", "-i", source, "--list"], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    inventory = json.loads(listing.stdout, object_hook=lambda item: item.get("__ansible_unsafe", item))
    hosts = inventory["_meta"]["hostvars"]
    assert "one.example.test" in inventory["windows_other"]["hosts"]
    assert inventory["windows_wmco"]["hosts"] == ["two"]
    assert "two" in inventory["build_unknown"]["hosts"]
    assert cluster.MASTER not in hosts
    assert hosts["one.example.test"]["ansible_host"] == "192.0.2.13"
    assert [hosts[name]["ansible_connection"] for name in NODES] == ["winrm", "ssh"]


def test_an_inventory_as_windows_saves_it(api, tmp_path):
    inventory = tmp_path / "hosts.ini"
    text = '[Windows]\r\n Two \r\n[Windows:vars]\r\nwindows_monitoring_port=" 9200"\r\n'
    text += "windows_monitoring_version=v0.31.8\r\n"
    inventory.write_bytes(text.encode())
    playbooks.play("install", inventory=inventory, **OPTIONS)
    assert api.get("Endpoints", "windows-exporter", NAMESPACE)["subsets"][0]["ports"][0]["port"] == 9200

    # An inventory that Ansible cannot read must not pass for one without Windows hosts.
    inventory.write_bytes(text.encode("utf-8-sig"))
    assert "byte-order mark" in playbooks.play("uninstall", inventory=inventory, fails=True, **OPTIONS)
    assert "does not exist" in playbooks.play("uninstall", inventory=tmp_path / "typo", fails=True, **OPTIONS)
    inventory.write_text("[windows\n")
    assert f"could not read the inventory {inventory}" in playbooks.play("uninstall", inventory=inventory, fails=True)
    assert addresses(api) == {"two": NODES["two"]}
