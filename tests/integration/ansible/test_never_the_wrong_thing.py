"""A run changes only the cluster and the roles that were meant, and says so when it does nothing."""

import json
import os

import pytest

from lab import cluster
from support.playbooks import api_writes, play

pytestmark = pytest.mark.lab("monitoring", "systemd")

NAMED = f"{cluster.SERVER} (ID {cluster.CLUSTER_ID})"
OTHER_ID = "00000000-0000-4000-8000-00000000beef"
OUT_OF_REACH = {"ansible_connection": "winrm", "ansible_host": "192.0.2.1", "ansible_port": 1, "ansible_user": "x"}


@pytest.mark.slow
def test_roles_chosen_for_the_windows_group_hold_for_the_whole_run(inventory, installed):
    both = inventory({"one": {}}, blindspot_roles="windows_monitoring, systemd_exporter")
    play("install", inventory=both, blindspot_wait=False)
    assert installed() == {"windows_monitoring", "systemd_exporter"}

    play("uninstall", inventory=inventory({"one": {}}, blindspot_roles="windows_monitoring"))
    assert installed() == {"systemd_exporter"}


@pytest.mark.slow
def test_hosts_that_choose_different_roles_are_refused_unless_a_limit_parts_them(inventory, installed):
    hosts = inventory({"one": {"blindspot_roles": "windows_monitoring"}, "two": {"blindspot_roles": ["all"]}})
    with api_writes() as writes:
        result = play("install", inventory=hosts, fails=True)
    assert "blindspot_roles is windows_monitoring for one, but all for two" in result
    assert writes == []

    play("install", "--limit=one", inventory=hosts)
    assert installed() == {"windows_monitoring"}


def test_the_cluster_is_named_at_the_start_in_the_summary_and_in_the_findings(inventory, tmp_path):
    hosts = inventory(
        {"one": {}}, blindspot_roles="windows_monitoring", blindspot_cluster_id=cluster.CLUSTER_ID.upper()
    )
    before, _, after = play("install", inventory=hosts).output.partition("changed: [")
    assert NAMED in before
    assert NAMED in after

    play("verify", inventory=hosts, blindspot_verify_json=str(tmp_path / "found.json"), fails=True)
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["cluster"] == {"server": cluster.SERVER, "id": cluster.CLUSTER_ID}


@pytest.mark.parametrize("own", [False, True], ids=["our playbook", "the user's play"])
def test_another_cluster_is_refused(inventory, tmp_path, own):
    roles = ["blindspot.openshift.systemd_exporter"]
    (tmp_path / "own.yml").write_text(json.dumps([{"hosts": "windows", "gather_facts": False, "roles": roles}]))
    hosts = inventory({"one": {}}, blindspot_cluster_id=OTHER_ID)
    with api_writes() as writes:
        result = play(tmp_path / "own.yml" if own else "systemd_exporter", inventory=hosts, fails=True)
    assert NAMED in result
    assert OTHER_ID in result
    assert writes == []


def test_an_inventory_that_ansible_cannot_read_fails_the_run_and_is_named(inventory, tmp_path):
    readable, folder = inventory({"one": {}}), tmp_path / "more"
    folder.mkdir()
    (folder / "hosts.ini").write_text("[windows]\ntwo\n", encoding="utf-16")
    expired = tmp_path / "windows_nodes.yml"
    login = {"host": cluster.SERVER, "api_key": "expired", "ca_cert": os.environ["LAB_DIR"] + "/pki/lab-ca.crt"}
    expired.write_text(json.dumps({"plugin": "blindspot.openshift.windows_nodes", **login}, indent=1))
    with api_writes() as writes:
        result = play("install", "-i", folder, "-i", expired, inventory=readable, fails=True)
    assert f"Ansible could not read the inventory {folder}/hosts.ini, {expired}," in result
    assert writes == []


@pytest.mark.parametrize("limit", [(), ("--limit=one",)])
def test_a_run_that_skips_every_role_warns_and_says_why(tmp_path, limit):
    (tmp_path / "hosts").write_text("[win]\none\n")
    result = play("install", *limit, inventory=tmp_path / "hosts")
    assert "[WARNING]: Every role was skipped" in result
    assert "-e blindspot_windows_hosts=" in result


def test_a_node_on_which_nothing_was_installed_is_not_contacted_by_uninstall(inventory):
    hosts = inventory({"one": OUT_OF_REACH}, windows_monitoring_install=True)
    assert "UNREACHABLE" in play("windows_monitoring", inventory=hosts, fails=True)
    assert "one: skipped: not installed" in play("uninstall", inventory=hosts)
