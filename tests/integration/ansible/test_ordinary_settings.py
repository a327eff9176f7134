"""What many playbooks and inventories have, and what must not get in our way."""

import json
import os
import re

import pytest

from lab import cluster
from support import playbooks, simulated_nodes
from support.playbooks import play

pytestmark = pytest.mark.lab("monitoring", "systemd")


@pytest.mark.slow
def test_become_never_reaches_the_controller(inventory, installed, tmp_path):
    roles = ["blindspot.openshift.windows_monitoring", "blindspot.openshift.systemd_exporter"]
    own = [{"hosts": "windows", "gather_facts": False, "become": True, "roles": roles}]
    (tmp_path / "own.yml").write_text(json.dumps(own))
    (tmp_path / "ansible.cfg").write_text("[privilege_escalation]\nbecome = true\nbecome_exe = /bin/false\n")
    hosts = inventory({"one": {}}, ansible_become=True)
    options = {"inventory": hosts, "env": {"ANSIBLE_CONFIG": tmp_path / "ansible.cfg"}, "ansible_become": True}
    play(tmp_path / "own.yml", **options)
    assert installed() == {"windows_monitoring", "systemd_exporter"}
    play("uninstall", **options)
    assert installed() == set()


def test_another_collections_variable_is_ignored_and_a_near_miss_is_refused():
    theirs = {"systemd_exporter_version": "0.7.0", "systemd_exporter_binary_url": "{{ only_their_role_has_this }}"}
    result = play("systemd_exporter", "--check", **theirs)
    assert "systemd_exporter_version" in result
    assert "Did you mean systemd_exporter_units?" in play("systemd_exporter", fails=True, systemd_exporter_unit="crio")


def test_ansible_ssh_host_finds_the_node(inventory, api):
    play("windows_monitoring", inventory=inventory({"alias": {"ansible_ssh_host": "192.0.2.14"}}))
    (subset,) = api.get("Endpoints", "windows-exporter", "openshift-windows")["subsets"]
    assert [address["targetRef"]["name"] for address in subset["addresses"]] == ["two"]


def test_verify_fails_the_host_that_is_broken(inventory, api):
    answers = {"windows_monitoring_node_ip": "192.0.2.1", "windows_monitoring_port": playbooks.empty_exporter()}
    hosts = inventory({"one": answers, "second": {"windows_monitoring_node_name": "two"}})
    play("windows_monitoring", "--limit=one", inventory=hosts, blindspot_wait=True)
    play("windows_monitoring", inventory=hosts)
    result = play("verify", inventory=hosts, fails=True)
    assert {host for host, counts in result.recap.items() if counts["failed"]} == {"second"}


@pytest.mark.slow
def test_the_fix_for_a_node_that_is_gone_works(inventory, api):
    hosts = inventory({"one": {}})
    play("windows_monitoring", inventory=hosts)
    api.delete("Node", "one")
    (finding,) = [hop for hop in playbooks.verify(inventory=hosts, fails=True) if hop["state"] == "broken"]
    playbooks.follow(finding["fix"], inventory=hosts)
    assert api.get("Endpoints", "windows-exporter", "openshift-windows").get("subsets", []) == []
    # It was the last node, and the role stays for the next one.
    assert {(hop["role"], hop["state"]) for hop in playbooks.verify(inventory=hosts)} == {("windows_monitoring", "ok")}
    api.apply(cluster.node("one", "192.0.2.13", "windows"))
    assert playbooks.broken(playbooks.verify(inventory=hosts, fails=True)) == [("one", "installed")]


@pytest.mark.lab("logging")
def test_a_password_that_yaml_reads_as_a_number_gets_a_warning_that_the_failure_repeats(inventory, tmp_path):
    (tmp_path / "login.yml").write_text("windows_logging_es_password: 012345\n")
    store = {
        "windows_logging_es_host": "192.0.2.2",
        "windows_logging_es_ca_cert": os.environ["LAB_STORE_CA"],
        "windows_logging_es_username": os.environ["LAB_STORE_USER"],
        "windows_logging_package_url": simulated_nodes.logging()["windows_logging_package_url"],
    }
    result = play("windows_logging", f"-e@{tmp_path}/login.yml", inventory=inventory({"one": {}}, **store), fails=True)
    advice = "YAML read windows_logging_es_password as a number"
    assert f"[WARNING]: {advice}" in result
    assert re.search(f"rejects the login.*{advice}", result.output)
    assert "5349" not in result
