"""Each playbook makes its plan for a Windows node, and an admin changes the node before it goes on."""

import pytest

from lab import cluster, windows
from support.gate import held_before
from support.playbooks import broken, dump, play, verify
from support.windows import await_scraped, home, remote_tasks, service

pytestmark = [pytest.mark.lab("windows"), pytest.mark.slow]
ROLE, ONE = {"blindspot_roles": "windows_monitoring"}, "--limit=win-a"
OPERATIONS = ("install", "upgrade", "downgrade", "reconcile", "uninstall")


def port_of(node):
    return int(service(node, "windows_exporter")["ImagePath"].partition("listen-address")[2].partition(":")[2][:4])


def slowly(folder):
    runs = {name: ([ONE], {**ROLE, "windows_monitoring_port": 9200}) for name in OPERATIONS}
    return held_before("Bring the exporter to its state", folder / "gate", runs)


@pytest.fixture(scope="module", autouse=True)
def before():
    found = dump()
    play("install", ONE, **ROLE)
    return found


@pytest.mark.parametrize(("operation", "port"), [("install", 9300), ("upgrade", 9400), ("downgrade", 9500)])
def test_another_port_stands(api, tmp_path, operation, port):
    with slowly(tmp_path) as results:
        play(operation, ONE, **ROLE, windows_monitoring_port=port)
        meanwhile = dump()
    assert "another run has changed its settings" in (gave_way := results.pop("reconcile")) and gave_way.code == 0
    assert [name for name, result in results.items() if not result.code or "that change stands" not in result] == []
    assert (port_of("win-a"), dump(), api.list("Lease", "openshift-config")) == (port, meanwhile, [])


def test_a_reset_that_opens_another_port_is_refused_until_it_is_allowed():
    installed = dump()
    with remote_tasks("win-a") as tasks:
        result = play("install", ONE, **ROLE, fails=True)
    assert ("windows_monitoring_port from 9500 to 9182 on win-a" in result, tasks, dump()) == (True, [], installed)
    play("install", ONE, **ROLE, blindspot_reset="windows_monitoring_port")
    assert port_of("win-a") == 9182


def test_a_node_that_is_made_again_gets_its_own_settings_and_one_that_was_removed_stays_out(api):
    play("install", "--limit=win-b", **ROLE, windows_monitoring_port=9600)
    api.delete("Node", "win-b")
    play("reconcile", **ROLE)
    await_scraped("win-a")
    api.apply(cluster.node("win-b", windows.NODES["win-b"], "windows"))
    play("reconcile", **ROLE)
    await_scraped("win-a", "win-b")
    assert port_of("win-b") == 9600
    play("uninstall", "--limit=win-b", **ROLE)
    assert (play("reconcile", **ROLE).changed, home("win-b", "").exists(), broken(verify(**ROLE))) == (0, False, [])


def test_an_uninstall_stands(api, tmp_path, before):
    with slowly(tmp_path) as results:
        play("uninstall", ONE, **ROLE)
    assert results["reconcile"].code == 0, results["reconcile"]
    assert [name for name, result in results.items() if "that change stands" in result] == list(OPERATIONS[:3])
    assert [name for name, result in results.items() if not result.code] == ["reconcile", "uninstall"]
    assert (home("win-a", "").exists(), dump(), api.list("Lease", "openshift-config")) == (False, before, [])
