"""One story, in order: all five roles are installed once, and then the cluster changes."""

import json
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from lab import baremetal, cluster, loki, monitoring, rulebook, windows
from lab.demo import ROLES
from lab.hypershift import planes
from lab.world import wait_for
from support import alerting, docs, eventually, hypershift, least_rights
from support.everything import ONE_NODE
from support.playbooks import api_writes, broken, play, verify
from support.windows import await_scraped, by_node, fluentd_starts, fresh, home, inventory_with

pytestmark = [pytest.mark.lab(*ROLES, "loki"), pytest.mark.slow]
GAMMA, DELTA = (planes.Plane("clusters", name) for name in ("gamma", "delta"))
SETTINGS = {"windows_monitoring_port": 9300, "windows_logging_buffer_limit_mib": 64}


@pytest.fixture(scope="module", autouse=True)
def installed(api):
    loki.move_in(api)
    play("install", ONE_NODE, blindspot_roles="all", **SETTINGS)
    yield
    windows.set_ip("win-a", windows.NODES["win-a"])
    for plane in (GAMMA, DELTA):
        plane.delete(api)
    play("uninstall")
    loki.move_out(api)


@pytest.fixture(scope="module")
def least(api, installed, tmp_path_factory):
    with least_rights.account(api, tmp_path_factory.mktemp("least")) as environment:
        yield environment


def collectors_up():
    return {name for name, value in by_node(fresh('up{job="windows-logging"}')).items() if value}


def test_with_nothing_to_do_it_writes_nothing_whatever_the_variables_say():
    with api_writes() as writes, fluentd_starts("win-a") as started:
        assert play("reconcile", ONE_NODE, windows_monitoring_port=9400, systemd_exporter_units="x").changed == 0
    assert ([write for write in writes if "portforward" not in write], started) == ([], [])


def test_no_alert_of_the_five_roles_is_pending(api):
    eventually(lambda: alerting.restless(api), {}, 90)


def test_every_panel_of_the_dashboard_finds_data(api):
    (text,) = api.get("ConfigMap", "blindspot-data-flow", "openshift-config-managed")["data"].values()
    queries = [panel["targets"][0]["expr"] for row in json.loads(text)["rows"] for panel in row["panels"]]
    assert len(queries) > 10
    for query in queries:
        wait_for(lambda query=query: monitoring.query(query), query, 30)


def test_an_unreachable_node_does_not_stop_a_new_one_from_getting_its_peers_settings(tmp_path, least):
    inventory = inventory_with(tmp_path, win_a={"ansible_port": 9})
    result = play("reconcile", inventory=inventory, fails=True, env=least)
    assert (result.recap["win-a"]["unreachable"], result.recap["win-b"]["failed"]) == (1, 0), result
    await_scraped("win-a", "win-b")
    assert by_node('up{job="windows-logging"}') == {"win-a": 1, "win-b": 1}
    assert f"buffer_kib {64 * 1024}" in next(home("win-b", "windows_logging").glob("config-*/fluentd.conf")).read_text()


def test_two_at_once_hand_out_a_changed_forwarder_with_one_restart(api, least):
    labels = {"name": "site", "type": "openshiftLabels", "openshiftLabels": {"site": "east"}}
    pipeline = {**loki.SPEC["pipelines"][0], "filterRefs": ["site"]}
    api.apply(loki.forwarder({**loki.SPEC, "filters": [labels], "pipelines": [pipeline]}))
    with fluentd_starts("win-a") as started, ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: play("reconcile", ONE_NODE, "--tags=windows_logging", env=least), range(2)))
    assert len(started) == 1
    assert loki.records('{kubernetes_host="win-a"} | json | openshift_labels_site="east"', "infrastructure")


def test_alerts_reach_alertmanager_and_end_when_their_runbooks_are_followed(api, least):
    names = ("WindowsLogDeliveryFailing", "WindowsLogCollectorDown", "ControlPlaneNotAdopted")
    GAMMA.create(api)
    windows.run("win-b", "net stop fluentdwinsvc")
    with loki.outage():
        windows.append("win-a", "var/log/kubelet/kubelet.log", "a line\n")
        firing = [wait_for(lambda name=name: baremetal.alerts(name), name, 720, 5) for name in names]
    subjects = [[one["labels"].get("instance") or one["labels"]["hostedcluster"] for one in some] for some in firing]
    assert subjects == [["win-a"], ["win-b"], [GAMMA.cluster]]
    for (alert,) in firing:
        namespace, name = re.search(r"ConfigMap (\S+)/(\S+)\.$", alert["annotations"]["description"]).groups()
        assert "reconcile" in api.get("ConfigMap", name, namespace)["data"][f"{alert['labels']['alertname']}.md"]
    play("reconcile", env=least)
    # Prometheus leaves the alerts of a rule that has changed to expire, which takes four minutes.
    wait_for(lambda: not any(map(baremetal.alerts, names)), "the alerts to end", 360, 5)


@contextmanager
def following(folder, environment):
    """The manual's command, with the inventory plugin. Yields a function that returns its output so far."""
    variables = yaml.safe_load(Path(os.environ["LAB_INVENTORY"]).read_text())
    (folder / "inventory/group_vars").mkdir(parents=True)
    (folder / "inventory/windows_nodes.yml").write_text("plugin: blindspot.openshift.windows_nodes\n")
    (folder / "inventory/group_vars/windows.yml").write_text(yaml.safe_dump(variables["windows"]["vars"]))
    words = docs.example("2-tasks/unattended.md", "With the rulebook").splitlines()[-1].split()
    options = rulebook.command(*words[1:], "--print-events")
    options["env"].update(environment)
    with (
        (folder / "output").open("w") as output,
        subprocess.Popen(**options, cwd=folder, stdout=output, stderr=output, start_new_session=True) as process,
    ):
        try:
            yield (folder / "output").read_text
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            print((folder / "output").read_text()[-6000:])


def test_with_nobody_running_anything_a_new_plane_is_scraped_and_a_moved_node_is_up_again(api, least, tmp_path):
    with following(tmp_path, least) as output:

        def runs():
            return output().count("PLAY RECAP")

        wait_for(runs, "the first run", 240, 2)
        beat = {"conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "2026-01-01T00:00:00Z"}]}
        api.patch("Node", "win-a", None, {"status": beat}, "/status")
        cluster.restart_api_server()
        time.sleep(20)
        assert output().count("'reasons'") == 1, "a heartbeat and a restart of the API server are no changes"

        DELTA.create(api)
        wait_for(lambda: runs() == 2, "the run for the new plane", 300, 2)
        hypershift.await_scraped_once(api, DELTA)
        windows.set_ip("win-a", "192.0.2.12")
        wait_for(lambda: runs() == 3, "the run for the node", 300, 2)
        assert collectors_up() == {"win-a", "win-b"}
        await_scraped("win-a", "win-b")
        time.sleep(10)
        assert output().count("'reasons'") == 3, "our own writes are no changes"
        assert "failed=1" not in output()


def test_a_node_that_is_gone_is_dropped_and_the_page_shows_what_is_left(api, least, tmp_path):
    api.delete("Node", "win-b")
    try:
        play("reconcile", env=least)  # with the node still in the inventory
        await_scraped("win-a")
        assert broken(verify(ONE_NODE, blindspot_verify_html=str(tmp_path / "page.html"))) == []
        assert "All data arrives" in (tmp_path / "page.html").read_text()
    finally:
        api.apply(cluster.node("win-b", windows.NODES["win-b"], "windows"))
        play("install", "--limit=win-b", windows_monitoring_state="absent", windows_logging_state="absent")
