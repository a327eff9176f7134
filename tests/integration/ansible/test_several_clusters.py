"""The lab's hosted guest has an API server of its own, and serves as the second cluster."""

import json
import os
from pathlib import Path

import pytest
import yaml

from lab import cluster, windows
from lab.api import Api
from lab.hypershift import guest
from support import docs
from support.playbooks import api_writes, play
from support.reader import Reader

pytestmark = pytest.mark.lab("hypershift")
SETTINGS = {"windows_monitoring_install": False, "blindspot_wait": False, "blindspot_image": "registry.example/python"}


def addresses(api):
    subsets = (api.get("Endpoints", "windows-exporter", "openshift-windows") or {}).get("subsets", [])
    return [entry["ip"] for subset in subsets for entry in subset["addresses"]]


def has_exporter(api):
    return api.get("DaemonSet", "systemd-exporter", "openshift-systemd-exporter") is not None


@pytest.fixture
def estate(tmp_path):
    """Writes an inventory with a cluster host and a node in each cluster."""

    def write(first=(), second=()):
        inventory = {
            "all": {"vars": SETTINGS},
            "blindspot_clusters": {"hosts": {"production": {}, "staging": {}}},
            "windows": {"hosts": {"one": {}, "far": {"windows_monitoring_node_ip": "192.0.2.19"}}},
            "in_production": {"hosts": {"production": {}, "one": {}}, "vars": dict(first)},
            "in_staging": {
                "hosts": {"staging": {}, "far": {}},
                "vars": {"blindspot_kubeconfig": os.environ["GUEST_KUBECONFIG"], **dict(second)},
            },
        }
        (tmp_path / "estate.yml").write_text(yaml.safe_dump(inventory))
        return tmp_path / "estate.yml"

    yield write
    play("uninstall", inventory=write(), blindspot_roles="windows_monitoring,systemd_exporter")
    assert (addresses(guest.api()), has_exporter(guest.api())) == ([], False)


def test_each_cluster_gets_its_own_roles_nodes_summary_and_findings(estate, tmp_path):
    hosts = estate(
        {"blindspot_roles": "windows_monitoring"}, {"blindspot_roles": "windows_monitoring,systemd_exporter"}
    )
    result = play("install", inventory=hosts)
    assert (addresses(Api()), has_exporter(Api())) == (["192.0.2.13"], False)
    assert (addresses(guest.api()), has_exporter(guest.api())) == (["192.0.2.19"], True)
    first, second = sorted(result.output.split(": install on ")[1:], key=lambda part: guest.SERVER in part)
    assert first.startswith(cluster.SERVER) and "one: registered only" in first and "far:" not in first
    assert second.startswith(guest.SERVER) and "far: registered only" in second

    play("verify", inventory=hosts, blindspot_verify_json=str(tmp_path / "found.json"), fails=True)  # nothing answers
    found = json.loads((tmp_path / "found.json").read_text())["clusters"]
    assert {one["server"]: sorted(one["installed"]) for one in found} == {
        cluster.SERVER: ["windows_monitoring"],
        guest.SERVER: ["systemd_exporter", "windows_monitoring"],
    }


@pytest.mark.parametrize(
    "fault",
    [pytest.param({"blindspot_context": "missing"}, marks=pytest.mark.slow), {"windows_monitoring_port": "many"}],
    ids=str,
)
def test_one_clusters_failure_stops_all_of_that_cluster_and_no_other(estate, fault):
    with api_writes() as writes:
        play("install", inventory=estate(fault), blindspot_roles="windows_monitoring,systemd_exporter", fails=True)
    assert writes == []
    assert (addresses(guest.api()), has_exporter(guest.api())) == (["192.0.2.19"], True)


def test_the_manuals_own_play_follows_each_hosts_variables_and_module_defaults(estate, tmp_path):
    plays = yaml.safe_load(docs.example("2-tasks/your-playbooks.md", "Roles in your own play"))
    by_defaults = {"group/blindspot.openshift.cluster": {"kubeconfig": "{{ my_kubeconfig | default(omit) }}"}}
    (tmp_path / "own.yml").write_text(yaml.safe_dump([{**one, "module_defaults": by_defaults} for one in plays]))
    elsewhere = {"blindspot_kubeconfig": "{{ omit }}", "my_kubeconfig": os.environ["GUEST_KUBECONFIG"]}
    play(tmp_path / "own.yml", inventory=estate({"blindspot_kubeconfig": os.environ["KUBECONFIG"]}, elsewhere))
    assert (addresses(Api()), addresses(guest.api())) == (["192.0.2.13"], ["192.0.2.19"])
    assert has_exporter(Api()) and has_exporter(guest.api())


@pytest.mark.slow
@pytest.mark.lab("windows", "systemd")
def test_the_manuals_inventory_of_two_clusters(tmp_path):
    merged = {"apiVersion": "v1", "kind": "Config", "clusters": [], "users": [], "contexts": []}
    for name, variable in (("production", "KUBECONFIG"), ("staging", "GUEST_KUBECONFIG")):
        config = yaml.safe_load(Path(os.environ[variable]).read_text())
        merged["contexts"].append({"name": name, "context": {"cluster": name, "user": name}})
        for section in ("clusters", "users"):
            merged[section].append({**config[section][0], "name": name})
    (tmp_path / "kubeconfig").write_text(yaml.safe_dump({**merged, "current-context": "production"}))
    reader = Reader(tmp_path, KUBECONFIG=str(tmp_path / "kubeconfig"))
    guest.api().apply(cluster.node("win-b", windows.NODES["win-b"], "windows"))
    try:
        result = reader.follow("2-tasks/several-clusters.md", "Write the inventory and run it")
        assert result.output.count(": install on ") == 2
        assert (addresses(Api()), has_exporter(Api())) == ([windows.NODES["win-a"]], True)
        assert (addresses(guest.api()), has_exporter(guest.api())) == ([windows.NODES["win-b"]], False)
    finally:
        reader.run("ansible-playbook blindspot.openshift.uninstall -i clusters.ini --ask-pass")
        guest.api().delete("Node", "win-b")


@pytest.mark.slow
def test_localhost_does_not_carry_the_nodes_run_to_its_default_cluster(inventory, installed):
    play("systemd_exporter", inventory="localhost,", blindspot_wait=False)
    hosts = inventory({"far": {}}, blindspot_kubeconfig=os.environ["GUEST_KUBECONFIG"])
    assert "nor a host of blindspot_clusters" in play("uninstall", inventory=hosts)
    assert "localhost names no cluster" in play(
        "uninstall", inventory=hosts, blindspot_roles="systemd_exporter", fails=True
    )
    assert installed() == {"systemd_exporter"}
