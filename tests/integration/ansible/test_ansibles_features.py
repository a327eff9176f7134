"""Tags, strategies, callbacks, batches and a user's own plays."""

import json
import os
import subprocess

import pytest
import yaml

from lab import cluster
from support import docs, playbooks
from support.playbooks import api_writes, play

pytestmark = pytest.mark.lab("monitoring", "systemd")
BOTH = {"windows_monitoring", "systemd_exporter"}


def own_play(tmp_path, **keywords):
    roles = [f"blindspot.openshift.{role}" for role in sorted(BOTH)]
    (tmp_path / "own.yml").write_text(
        json.dumps([{"hosts": "windows", "gather_facts": False, "roles": roles, **keywords}])
    )
    return tmp_path / "own.yml"


@pytest.mark.slow
def test_tags_select_roles_and_tasks_can_be_listed(inventory, installed):
    hosts = {"inventory": inventory({"one": {}}), "blindspot_wait": False}
    listing = play("install", "--list-tasks", "--tags=windows_monitoring,systemd_exporter", **hosts)
    assert "TAGS: [windows_monitoring]" in listing and "Run the exporter and wait for its data" in listing
    assert "blindspot.openshift.baremetal_hw" not in listing

    play("install", "--tags=windows_monitoring,systemd_exporter", **hosts)
    assert installed() == BOTH
    play("uninstall", "--skip-tags=systemd_exporter", **hosts)
    assert installed() == {"systemd_exporter"}


def test_starting_in_the_middle_is_refused_with_the_reason(inventory):
    start = "--start-at-task=Run the exporter and wait for its data"
    with api_writes() as writes:
        assert "cannot start in the middle" in play(
            "systemd_exporter", start, inventory=inventory({"one": {}}), fails=True
        )
    assert writes == []


@pytest.mark.slow
def test_the_strategy_free(inventory, installed, api, tmp_path):
    options = {"inventory": inventory({"one": {}, "two": {}}), "env": {"ANSIBLE_STRATEGY": "free"}}
    play(own_play(tmp_path), **options)
    assert installed() == BOTH
    assert len(api.get("Endpoints", "windows-exporter", "openshift-windows")["subsets"][0]["addresses"]) == 2
    play("uninstall", **options)
    assert installed() == set()


def test_a_json_callback_gets_only_json_with_the_summary_and_the_findings_in_it(inventory, tmp_path):
    (tmp_path / "as_json.py").write_text(
        "import json\nfrom ansible.plugins.callback import CallbackBase\n"
        "class CallbackModule(CallbackBase):\n"
        "    CALLBACK_VERSION, CALLBACK_TYPE, CALLBACK_NAME = 2.0, 'stdout', 'as_json'\n"
        "    def v2_runner_on_ok(self, result):\n"
        "        print(json.dumps(json.loads(self._dump_results(result._result))), flush=True)\n"
    )

    def results(name):
        done = subprocess.run(
            playbooks.command(name, inventory=inventory({"one": {}}, blindspot_roles="windows_monitoring")),
            env={**os.environ, "ANSIBLE_CALLBACK_PLUGINS": str(tmp_path), "ANSIBLE_STDOUT_CALLBACK": "as_json"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        return [result for result in map(json.loads, done.stdout.splitlines()) if "clusters" in result][-1]

    assert results("install")["clusters"][0]["roles"]["windows_monitoring"]["lines"][0] == "one: registered only"
    assert results("verify")["hops"][0]["hop"] == "objects"


def test_the_manuals_entry_points_and_a_bastion(installed, tmp_path):
    (tmp_path / "hosts").write_text("[bastion]\nfirst ansible_host=192.0.2.1\nsecond ansible_host=192.0.2.1\n")
    plays = yaml.safe_load(docs.example("2-tasks/your-playbooks.md", "Upgrading and verifying from your own play"))
    install = {"hosts": "bastion", "gather_facts": False, "roles": ["blindspot.openshift.systemd_exporter"]}
    (tmp_path / "own.yml").write_text(json.dumps([{**install, "vars": {"systemd_exporter_units": "crio"}}, *plays]))
    result = play(tmp_path / "own.yml", inventory=tmp_path / "hosts")
    assert result.changed == 1, "one host works for the cluster, and the upgrade keeps the settings"
    assert "with the controller's kubeconfig" in result
    assert f"Cluster: {cluster.SERVER}" in result


def test_a_role_in_a_users_play_takes_every_spelling(inventory, tmp_path):
    spellings = {
        "systemd_exporter_mode": " DaemonSet ",
        "systemd_exporter_state": "Present",
        "windows_monitoring_port": "",
    }
    assert play(own_play(tmp_path), "--check", inventory=inventory({"one": {}}), **spellings).changed == 2


def test_install_rolls_out_in_batches_and_stops_after_a_failure(inventory, api):
    def run(**first):
        hosts = inventory({"one": first, "two": {}})
        return play("windows_monitoring", inventory=hosts, blindspot_batch_size=1, fails=bool(first))

    run(windows_monitoring_install=True, ansible_connection="winrm", ansible_host="192.0.2.1", ansible_port=1)
    assert "subsets" not in api.get("Endpoints", "windows-exporter", "openshift-windows")
    assert run().output.count("PLAY [windows_monitoring: change the nodes]") == 2


def test_the_newest_ansible_core(inventory, installed):
    if "NEWEST_ANSIBLE" not in os.environ:
        pytest.skip("NEWEST_ANSIBLE is not set, as it is by make test")
    newest, stage = os.environ["NEWEST_ANSIBLE"], os.environ["ANSIBLE_COLLECTIONS_PATH"].split(":")[0]
    env = {"PATH": f"{newest}/bin:{os.environ['PATH']}", "ANSIBLE_COLLECTIONS_PATH": stage, "PYTHONPATH": ""}
    answers = {"windows_monitoring_node_ip": "192.0.2.1", "windows_monitoring_port": playbooks.empty_exporter()}
    options = {"inventory": inventory({"one": answers}, blindspot_roles=sorted(BOTH), blindspot_wait=True), "env": env}
    output = play("install", "-vv", **options).output
    assert installed() == BOTH
    output += play("verify", **options).output + play("uninstall", **options).output
    assert installed() == set()
    assert f"executable location = {newest}/bin" in output
    assert "DEPRECATION WARNING" not in output
