"""What a person reads: the callback `brief`, the plan file, and `status`."""

import json

import pytest

from support import simulated_nodes
from support.playbooks import api_writes, play

pytestmark = pytest.mark.lab("monitoring")
BRIEF = {"ANSIBLE_STDOUT_CALLBACK": "blindspot.openshift.brief"}
HOSTS = {"one": {}, "two": {}}


def test_a_preview_ends_with_what_changes_and_the_plan_file_has_the_diffs_below_it(inventory, tmp_path):
    plan = tmp_path / "plan.md"
    options = {"inventory": inventory(HOSTS), "env": BRIEF, "blindspot_plan_file": str(plan)}
    lines = play("windows_monitoring", "--check", **options).output.splitlines()
    changes = "\n".join(lines[next(n for n, line in enumerate(lines) if line.startswith("What changes on")) :])
    assert "our objects: create" in changes and "+kind" not in changes
    assert max(map(len, lines)) <= 120
    above, _, below = plan.read_text().partition("## The diffs")
    assert (changes in above, "+kind: ServiceMonitor" in below) == (True, True)


def test_a_cause_that_hosts_share_is_said_once(inventory):
    result = play("windows_monitoring", inventory=inventory(HOSTS), env=BRIEF, fails=True, windows_monitoring_port="x")
    assert result.flowing.count("windows_monitoring_port") == 1
    assert "one, two: windows_monitoring_port" in result


def test_a_crash_in_a_task_for_all_hosts_fails_each_in_the_summary(inventory, tmp_path):
    (tmp_path / "crashing.py").write_text(
        "from ansible.plugins.callback import CallbackBase\n"
        "class CallbackModule(CallbackBase):\n"
        "    CALLBACK_VERSION, CALLBACK_TYPE = 2.0, 'aggregate'\n"
        "    def v2_playbook_on_start(self, playbook):\n"
        "        from ansible_collections.blindspot.openshift.plugins.plugin_utils._batch_action import BatchAction\n"
        "        BatchAction.batches = lambda action: 1 / 0\n"
    )
    crashing = {"ANSIBLE_CALLBACK_PLUGINS": tmp_path}
    with api_writes() as writes:
        result = play("windows_monitoring", inventory=inventory(HOSTS), env=crashing, fails=True)
    summary = result.output.partition("Show the summary")[2]
    assert ("failed: one, two" in summary, "division by zero" in summary, writes) == (True, True, [])
    assert "is undefined" not in result


def test_status_names_the_settings_that_differ_and_contacts_no_node(inventory, tmp_path):
    play("windows_monitoring", inventory=inventory(HOSTS, windows_monitoring_port=9300, windows_monitoring_tls=True))
    with api_writes() as writes:
        result = play("status", inventory="localhost,", env=BRIEF, blindspot_status_json=str(tmp_path / "status.json"))
    (cluster,) = json.loads((tmp_path / "status.json").read_text())["clusters"]
    role = cluster["roles"]["windows_monitoring"]
    (row,) = role["nodes"]
    assert (role["stack"], role["objects"], row["names"], writes) == ("platform", "applied", ["one", "two"], [])
    assert row["settings"] == {"windows_monitoring_install": False, "windows_monitoring_port": 9300}
    assert f"windows_monitoring: release {role['release']}, stack platform, applied by the playbooks" in result
    assert "one, two: " in result and "windows_monitoring_port: 9300" in result


@pytest.mark.lab("systemd")
@pytest.mark.slow
def test_the_manuals_way_to_leave_out_all_windows_nodes(inventory, installed):
    roles = {"blindspot_roles": "windows_monitoring,systemd_exporter", "blindspot_wait": False}
    play("install", "-i", "localhost,", "--limit=localhost", inventory=inventory(HOSTS), **roles)
    assert installed() == {"systemd_exporter"}


@pytest.mark.slow
def test_fifty_equal_nodes_take_at_most_60_lines_and_one_row_of_status(fleet, tmp_path):
    options = {"inventory": fleet(50), "env": simulated_nodes.environment(tmp_path) | BRIEF, "blindspot_wait": False}
    lines = play(
        "install", windows_monitoring_install=False, **options, **simulated_nodes.logging()
    ).output.splitlines()
    assert len(lines) <= 60 and max(map(len, lines)) <= 120, "\n".join(lines)
    assert play("status", **options).output.count("SHA-256") == 1
    play("uninstall", **options)
