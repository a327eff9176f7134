"""One story, in order: all the roles whose parts this lab has go to user workload monitoring, and come back."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from lab import baremetal, loki, managed, monitoring, pods, windows
from lab.baremetal import servers
from lab.monitoring import alertmanager, state_metrics
from lab.world import wait_for
from support import alerting, docs, eventually, everything, hypershift, playbooks, programs, stacks
from support.everything import ONE_NODE
from support.hypershift import SWITCH, text_of
from support.log_node import fresh as line
from support.playbooks import api_writes, broken, dump, play
from support.stacks import USER_WORKLOAD
from support.stored import POD_LOG
from support.windows import fresh

pytestmark = [pytest.mark.lab("systemd", "baremetal"), pytest.mark.slow]
ROLES = everything.running_roles()
HAS_WINDOWS = "windows_logging" in ROLES
SETTINGS = {
    "blindspot_roles": ",".join(ROLES),
    "systemd_exporter_alerts": True,
    "baremetal_hw_daemon": True,
    "hypershift_metrics_fleet_alerts": True,
    "windows_monitoring_alerts": True,
    "windows_monitoring_port": 9300,
}
ARGUMENTS = [ONE_NODE] if HAS_WINDOWS else []
# The second Windows node is left out of each run, so these are true.
EXPECTED = {"BareMetalHardwareChanged", "WindowsNodeNotMonitored", "WindowsNodeLogsNotCollected"}


@pytest.fixture(scope="module")
def states(api):
    if HAS_WINDOWS:
        loki.move_in(api)
    with state_metrics.running(api):
        yield {"untouched": dump()}
    set_bios(servers.BIOS["version"])
    if HAS_WINDOWS:
        loki.move_out(api)
        shutil.rmtree(windows.drive("win-a") / "var/log/pods", ignore_errors=True)


def set_bios(version):
    servers.write(pods.host_root("worker-0") / "sys/class/dmi/id", bios_version=version)


def arrives(word):
    """Returns all lines so far."""
    if not HAS_WINDOWS:
        return None
    windows.append("win-a", POD_LOG, line(f"stack {word}"))
    wait_for(lambda: loki.records(f'{{log_type="application"}} |= "stack {word}"'), f"the line {word}")
    return [record["message"].split()[1] for record in loki.records('{log_type="application"} |= "stack "')]


def open_change(url=None):
    return sorted(
        (labels["change_id"], value)
        for labels, value in monitoring.query(fresh('baremetal_hw_change_timestamp_seconds{host="worker-0"}'), url)
    )


def assert_whole_and_quiet(earlier=()):
    assert broken(playbooks.verify(*ARGUMENTS)) == []
    known = {alert["startsAt"] for alert in earlier}
    new = [alert["labels"] for alert in alertmanager.alerts() if alert["startsAt"] not in known]
    assert [labels for labels in new if labels["alertname"] not in EXPECTED] == []


def test_the_platform_has_them_first(states, api):
    play("install", *ARGUMENTS, **SETTINGS)
    set_bios("moved")
    wait_for(lambda: baremetal.alerts(host="worker-0"), "the alert", 120)
    states.update(installed=dump(), change=open_change(), alerts={rule["alert"] for rule in alerting.alerts(api)})
    arrives("before")


def test_an_interrupted_move_converges(states, api):
    command = playbooks.command("upgrade", *ARGUMENTS, **USER_WORKLOAD)
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True) as run:
        wait_for(lambda: api.get("Namespace", "blindspot-baremetal-hw"), "the hardware's move", 300, 0.02)
        os.killpg(run.pid, signal.SIGKILL)
    words = docs.example("2-tasks/supported-stack.md", "Move an installation").split()
    play("upgrade", *ARGUMENTS, *(word for word in words[2:] if word not in ("-i", "hosts.ini")))
    assert stacks.trespasses(states["untouched"], dump()) == []
    eventually(lambda: open_change(os.environ["UWM_URL"]), states["change"])
    wait_for(lambda: baremetal.alerts(host="worker-0", namespace="blindspot-baremetal-hw"), "the alert", 120)
    assert arrives("moved") in (None, ["before", "moved"])
    assert_whole_and_quiet()


def test_the_alerts_keep_their_names_and_find_their_series(states, api):
    eventually(lambda: {rule["name"] for rule in stacks.rules() if rule["type"] == "alerting"}, states["alerts"])
    eventually(lambda: stacks.restless().keys() - EXPECTED, set())
    joining = [
        rule["query"] for rule in stacks.rules() if rule["type"] == "alerting" and "prometheus=" in rule["query"]
    ]
    selectors = {selector for query in joining for selector, _kept in alerting.selectors(query)}
    wmcos = 'job="windows-exporter",prometheus='
    eventually(lambda: [one for one in selectors if not stacks.query(one) and wmcos not in one], [])
    if HAS_WINDOWS:
        for series in ("instance:node_cpu:rate:sum", "instance:node_network_receive_bytes:rate:sum"):
            assert stacks.query(
                f'{series}{{instance="win-a"}} and {{__name__="{series}",namespace="blindspot-windows"}}'
            )


def test_every_playbook_finds_the_stack_without_the_variable():
    with api_writes() as writes:
        assert [play(name, *ARGUMENTS, **SETTINGS).changed for name in ("install", "reconcile")] == [0, 0]
    assert [write for write in writes if "portforward" not in write] == []
    assert "fired for a disk" in play("acceptance", *ARGUMENTS)


def test_a_cluster_before_4_18_has_its_alerts_about_nodes_too(api, states):
    def set_ready(status):
        api.patch(
            "Node", "worker-1", None, {"status": {"conditions": [{"type": "Ready", "status": status}]}}, "/status"
        )

    switch = text_of(api, SWITCH)
    api.patch(
        "ConfigMap",
        *SWITCH,
        {"data": {"config.yaml": f"{switch}userWorkload: {{rulesWithoutLabelEnforcementAllowed: false}}\n"}},
    )
    assert "may no longer read the platform's series" in play("reconcile", *ARGUMENTS)
    api.patch("ConfigMap", *SWITCH, {"data": {"config.yaml": switch}})
    with stacks.openshift(api, "4.16.0"):
        play("install", *ARGUMENTS, **SETTINGS)
        assert "namespacesWithoutLabelEnforcement" not in str(dump())
        assert_whole_and_quiet()
        eventually(lambda: stacks.restless().keys() - EXPECTED, set())
        assert not HAS_WINDOWS or ("WindowsNodeLogsNotCollected", "win-b") in stacks.pending()
        (pod,) = [
            one
            for one in api.list("Pod", "blindspot-systemd-exporter", "app.kubernetes.io/name=systemd-exporter")
            if one["spec"]["nodeName"] == "worker-1"
        ]
        with programs.frozen(programs.pid(pod)):
            down = ("SystemdExporterDown", "worker-1")
            eventually(lambda: down in stacks.pending(), True)
            set_ready("False")
            try:
                eventually(lambda: down in stacks.pending(), False)
            finally:
                set_ready("True")
    play("install", *ARGUMENTS, **SETTINGS)
    assert not api.list("Deployment", labels="app.kubernetes.io/name=node-list")


def test_removing_the_role_that_turned_it_on_leaves_it_on_for_the_others(api):
    first = next(role for role in ("hypershift_metrics", "systemd_exporter") if role in ROLES)
    play("uninstall", blindspot_roles=first)
    time.sleep(3)
    assert broken(playbooks.verify(*ARGUMENTS)) == []
    play("install", **{**SETTINGS, "blindspot_roles": first})
    assert api.get("ConfigMap", f"blindspot-{first.replace('_', '-')}", "blindspot"), "it joins the others"


def test_they_move_back_with_all_that_they_had(states, api):
    earlier = alertmanager.alerts()  # the planes' own alert has no `for` here, so it fired while a role was away
    play("upgrade", *ARGUMENTS, blindspot_stack="platform")
    eventually(
        lambda: {key for key in dump() if key[0] != "Pod"}, {key for key in states["installed"] if key[0] != "Pod"}
    )
    eventually(open_change, states["change"])
    assert arrives("back") in (None, ["before", "moved", "back"])
    assert_whole_and_quiet(earlier)
    assert play("install", *ARGUMENTS, **SETTINGS).changed == 0


def test_all_are_installed_and_removed_under_user_workload_monitoring_on_managed_openshift(states, api):
    play("uninstall", *ARGUMENTS)
    assert not text_of(api, hypershift.SETTINGS), "it may stay, since OpenShift makes an empty one too"
    api.delete("ConfigMap", *hypershift.SETTINGS)
    eventually(dump, states["untouched"])
    with managed.in_force(api) as login:
        before = dump()
        play("install", *ARGUMENTS, env=login, **SETTINGS, **USER_WORKLOAD)
        assert stacks.trespasses(before, dump()) == []
        assert broken(playbooks.verify(*ARGUMENTS, env=login)) == []
        play("uninstall", *ARGUMENTS, env=login)
        eventually(dump, before)
