import os
import re
from pathlib import Path

import pytest
import requests

from lab import pods
from lab.monitoring import query
from lab.pki import Authority
from lab.systemd.hosts import Host
from lab.world import wait_for
from support import ROOT, eventually, playbooks, programs
from support import systemd as role
from support.systemd import CORE_UNITS, OWN_NAMESPACE, RESTARTS, value

pytestmark = pytest.mark.lab("systemd")


def test_check_mode_and_acceptance_store_nothing_before_the_first_install():
    with playbooks.api_writes() as writes:
        assert "+kind: DaemonSet" in role.play("install", "--check", "--diff")
        assert "skipped: not installed" in role.play("acceptance")
    assert [write for write in writes if "selfsubject" not in write] == []


class TestInstalled:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def installation(cls):
        before = playbooks.dump()
        with role.installed() as result:
            assert "mode daemonset" in result
            yield
        assert playbooks.dump() == before

    def test_every_node_has_the_listed_units_and_no_other(self):
        buses = {"worker-0": "dbus-broker", "worker-1": "dbus-broker", "master-0": "dbus"}  # the master is tainted
        for node, bus in buses.items():
            eventually(lambda node=node: role.units_on(node), {*CORE_UNITS, f"{bus}.service"})

    def test_the_documented_query_outlives_a_reset_of_the_count(self):
        role.assert_three_crashes_count_three()
        documented = re.search(r"```promql\n(.+)\n", (ROOT / "docs/3-roles/systemd_exporter.md").read_text())[1]
        start = RESTARTS.replace("service_restart_total", "unit_start_time_seconds")
        started = wait_for(lambda: value(start), "the kubelet to be active")
        Host("worker-0").systemctl("restart", "kubelet")
        wait_for(lambda: value(RESTARTS) == 0 and (value(start) or 0) > started, "the reset and the new start time")
        found = [labels for labels, _ in query(documented)]
        assert found == [{"instance": "worker-0", "name": "kubelet.service"}]

    def test_a_rerun_writes_nothing(self):
        with playbooks.api_writes() as writes:
            assert role.play("install").changed == 0
        assert writes == []

    def test_only_prometheus_may_read(self, api):
        url = f"https://{role.pod_on(api, 'worker-0', 'daemonset')['status']['podIP']}:8443/metrics"
        authority = Authority("lab-ca", Path(os.environ["LAB_DIR"], "pki"))
        prometheus = authority.issue("system:serviceaccount:openshift-monitoring:prometheus-k8s", file="systemd-test")
        for certificate, status in ((None, 403), (authority.issue("someone"), 403), (prometheus, 200)):
            with pytest.warns(match="Unverified"):
                assert requests.get(url, cert=certificate, verify=False, timeout=30).status_code == status

    @pytest.mark.slow
    def test_verify_names_a_hung_bus(self):
        with programs.frozen(Host("worker-1").bus_pid):
            wait_for(lambda: value('systemd_exporter_collection_success{instance="worker-1"}') == 0, "the failure")
            assert not role.units_on("worker-1")
            hop = role.broken_hop()
        assert hop["hop"] == "dbus"
        assert "worker-1" in hop["detail"]
        wait_for(lambda: role.units_on("worker-1"), "recovery")

    def test_verify_names_a_deleted_object(self, api):
        api.delete("NetworkPolicy", "systemd-exporter", OWN_NAMESPACE)
        assert role.broken_hop()["hop"] == "objects"
        assert role.play("install").changed == 1

    def test_acceptance_sees_its_restart_and_cleans_up(self):
        before = playbooks.dump()
        assert "kubelet@blindspot-acceptance.service was restarted once" in role.play("acceptance")
        assert playbooks.dump() == before
        assert not any("acceptance" in Host(node).systemctl("list-units", "--all") for node in ("master-0", "worker-0"))

    @pytest.mark.slow
    def test_acceptance_fails_and_cleans_up_when_the_count_does_not_arrive(self, api):
        before = playbooks.dump()
        with programs.frozen(programs.pid(role.pod_on(api, "master-0", "daemonset"))):
            assert "restart is not in Prometheus" in role.play("acceptance", fails=True, timeout=25)
        assert playbooks.dump() == before
        assert "acceptance" not in Host("master-0").systemctl("list-units", "--all")

    @pytest.mark.slow
    def test_a_rotated_token_and_certificate_need_no_restart(self, api):
        pod = role.pod_on(api, "worker-0", "daemonset")
        programs.rotate_token(api, pod)
        programs.rotate_certificate(api, pod)
        role.assert_three_crashes_count_three()

    @pytest.mark.slow
    def test_it_works_while_cut_off_from_the_api_server(self, api):
        with programs.cut_off(role.pod_on(api, "worker-0", "daemonset")):
            role.assert_three_crashes_count_three()


@pytest.mark.slow
def test_no_matching_node_is_a_warning(api):
    def label(system):
        for node in pods.NODES:
            api.patch("Node", node, None, {"metadata": {"labels": {"kubernetes.io/os": system}}})

    label("other")
    try:
        with role.installed() as result:
            assert "runs on no node" in result
    finally:
        label("linux")


@pytest.mark.slow
def test_an_image_that_cannot_be_pulled_fails_the_run_and_verify():
    try:
        failure = role.play("install", fails=True, timeout=3600, image="registry.example/no:v0.7.0")  # never waited out
        assert "cannot pull its image registry.example/no:v0.7.0: ImagePullBackOff" in failure
        assert role.broken_hop()["hop"] == "pods"
    finally:
        role.play("uninstall")
