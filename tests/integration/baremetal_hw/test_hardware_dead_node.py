import pytest

from lab import pods
from support import advice, hardware, playbooks
from support.hardware import COLLECTOR, DAEMON, play, pod_of, query

pytestmark = [pytest.mark.lab("baremetal"), pytest.mark.slow]
WARNING = "NotReady, so no data comes from there: "


@pytest.fixture(autouse=True)
def removed_afterwards():
    yield
    play("uninstall")


def test_it_is_installed_and_changed_around_a_dead_node(api):
    with pods.outage("worker-1"):
        assert WARNING + "worker-1" in play("install")
        assert WARNING + "worker-1" in play("install", baremetal_hw_daemon_port=9770)
        for node in ("master-0", "worker-0"):
            assert pod_of(api, DAEMON, node)["spec"]["containers"][0]["ports"][0]["containerPort"] == 9770
        hops = playbooks.verify(**hardware.ROLE)
        assert playbooks.broken(hops, "warning") == [(DAEMON, "nodes")]
    hardware.until(lambda: query('baremetal_hw_system_info{source="live",node="worker-1"}'), "the node to report")


def test_the_collector_is_changed_though_its_node_is_dead(api):
    play("install")
    node = pod_of(api, COLLECTOR)["spec"]["nodeName"]
    with pods.outage(node):
        assert WARNING + node in play("install", baremetal_hw_alert_duration="1h")
        assert pod_of(api, COLLECTOR)["spec"]["nodeName"] != node


def test_the_fix_moves_the_collector_off_a_dead_node(api):
    play("install")
    node = pod_of(api, COLLECTOR)["spec"]["nodeName"]
    with pods.outage(node):
        hops = playbooks.verify(fails=True, **hardware.ROLE)
        hop = next(hop for hop in hops if hop["state"] == "broken")
        assert (hop["subject"], hop["hop"]) == (COLLECTOR, "pods") and node in hop["detail"]
        advice.follow(hop)
        hardware.until(lambda: query('baremetal_hw_system_info{source="live"}'), "the collector")
        playbooks.verify(**hardware.ROLE)
