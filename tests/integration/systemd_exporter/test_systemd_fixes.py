"""Each fix that `verify` prints is followed word for word, and the data must flow afterwards."""

import os
import re
import signal
import threading

import pytest

from lab import systemd
from lab.monitoring import query
from lab.systemd import NAMESPACE, OPERATOR, UPSTREAM
from lab.systemd.hosts import Host
from lab.world import wait_for
from support import advice, eventually, playbooks, programs
from support import systemd as role

pytestmark = [pytest.mark.lab("systemd"), pytest.mark.slow]
SIDECAR = {f"systemd_exporter_{name}": value for name, value in role.SIDECAR.items()}


def follow(name, state="broken", **variables):
    hops = playbooks.verify(fails=state == "broken", blindspot_roles="systemd_exporter")
    (hop,) = [hop for hop in hops if (hop["hop"], hop["state"]) == (name, state)]
    advice.follow(hop, **variables)
    return hop


def assert_mended(job):
    eventually(lambda: [labels["job"] for labels, _ in role.current(role.RESTARTS)], [job])
    role.play("upgrade")  # with the recorded settings, it only waits for every hop


def test_scrape_dbus_and_units(api):
    with role.installed(image=f"{UPSTREAM}:v0.7.0", units="no-such-unit"):
        follow("units", "warning", systemd_exporter_image=f"{UPSTREAM}:v0.7.0", systemd_exporter_units="no-such-unit")
        assert_mended("systemd-exporter")

        pod = role.pod_on(api, "worker-0", "daemonset")
        with programs.cut_off(pod, "ipproto tcp sport 8443"):
            wait_for(lambda: query(f'up{{pod="{pod["metadata"]["name"]}"}} == 0'), "the scrape to fail")
            hop = role.broken_hop()
        assert hop["hop"] in ("scrape", "pods")  # the kubelet's probe fails too, a little later
        advice.follow(hop)
        assert_mended("systemd-exporter")

        bus = Host("worker-0").bus
        aside = bus.rename(bus.with_name("aside"))
        try:
            wait_for(lambda: not role.units_on("worker-0"), "the series to go")
            hop = role.broken_hop()
        finally:
            aside.rename(bus)
        assert hop["hop"] == "dbus" and "-c systemd-exporter-upstream" in hop["fix"]
        advice.follow(hop)
        assert_mended("systemd-exporter")


@pytest.mark.parametrize("name", ["series", "freshness"])
def test_a_hung_side_car(api, name):
    with role.installed(**role.SIDECAR):
        pod = role.pod_on(api, "worker-0", "sidecar")
        file, last = role.textfile_of(pod), "systemd_exporter_last_success_timestamp_seconds"
        os.kill(programs.pid(pod), signal.SIGSTOP)  # for good: only the fix ends it
        if name == "series":
            file.unlink()
            wait_for(lambda: not role.units_on("worker-0"), "the series to go")
        else:
            file.write_text(re.sub(rf"(?m)^{last} .*", f"{last} 1", file.read_text()))
            wait_for(lambda: query(f"{last} == 1"), "the old time")
        follow(name)
        assert_mended("node-exporter")


def test_a_reverted_side_car_has_two_fixes(api):
    def revert():
        role.set_overrides(api, None)
        wait_for(lambda: role.containers_of_node_exporter(api) == ["node-exporter"], "the operator's sync")

    with role.installed(**role.SIDECAR):
        revert()
        hop = role.broken_hop()
        assert hop["hop"] == "sidecar"
        advice.follow({"fix": hop["fix"].partition(" Or, ")[2]})
        assert_mended("node-exporter")
        revert()
        advice.follow(hop, **SIDECAR)
        assert_mended("systemd-exporter")


def test_the_stopped_operator(api):
    with role.installed(**role.SIDECAR):
        follow("operator", "warning", **SIDECAR)
        assert api.get("Deployment", OPERATOR, NAMESPACE)["spec"]["replicas"] == 1
        assert_mended("systemd-exporter")


def test_a_profile_that_drops_the_series(api):
    keep = {"action": "keep", "sourceLabels": ["__name__"], "regex": "node_textfile_scrape_error"}
    with role.installed(**role.SIDECAR):
        api.apply(systemd.node_exporter_monitor(metricRelabelings=[keep]))
        try:
            follow("profile", **SIDECAR)
            assert_mended("systemd-exporter")
        finally:
            api.apply(systemd.node_exporter_monitor())


def test_both_modes_at_once(api):
    with role.installed(mode="daemonset"), role.unmanaged(api):
        daemon_set = api.get("DaemonSet", "node-exporter", NAMESPACE)
        daemon_set["spec"]["template"]["spec"]["volumes"] += [{"name": "blindspot-systemd-exporter", "emptyDir": {}}]
        api.call("PUT", api.url("DaemonSet", "node-exporter", NAMESPACE), json=daemon_set)
        follow("mode", systemd_exporter_mode="daemonset")
        playbooks.verify(blindspot_roles="systemd_exporter")


def test_a_pod_of_the_other_mode_that_is_slow_to_go(api):
    with role.installed(mode="daemonset"):
        pod = (role.pod_on(api, "worker-0", "daemonset")["metadata"]["name"], role.OWN_NAMESPACE)
        release = threading.Timer(20, api.patch, ("Pod", *pod, {"metadata": {"finalizers": None}}))
        api.patch("Pod", *pod, {"metadata": {"finalizers": ["example.com/slow"]}})
        try:
            role.play("install", wait=False, **role.SIDECAR)
            wait_for(lambda: role.broken_hop()["hop"] == "duplicates", "the side-cars' data")
            hop = role.broken_hop()
        finally:
            release.start()
        advice.follow(hop, **SIDECAR)
        assert not api.get("Pod", *pod)
        assert_mended("node-exporter")
    # The switch did not wait for the namespace, and the next test must not find it.
    wait_for(lambda: not api.get("Namespace", role.OWN_NAMESPACE), "the other mode's namespace to go")
