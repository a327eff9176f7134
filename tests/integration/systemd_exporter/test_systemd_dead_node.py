import pytest

from lab import pods
from lab.systemd import NAMESPACE
from support import advice, eventually, playbooks
from support import systemd as role
from support.systemd import MODES, OWN_NAMESPACE

pytestmark = pytest.mark.lab("systemd")
slow = pytest.mark.slow
DEAD, ALIVE = "worker-1", ("master-0", "worker-0")
WARNING = f"NotReady, so no data comes from there: {DEAD}"


def units():
    return [role.units_on(node) for node in ALIVE]


def nodes_with_the_side_car(api):
    found = api.list("Pod", NAMESPACE, "app.kubernetes.io/name=node-exporter")
    return {pod["spec"].get("nodeName") for pod in found if len(pod["spec"]["containers"]) > 1} - {DEAD}


@pytest.mark.parametrize("mode", ["daemonset", pytest.param("sidecar", marks=slow)])
def test_it_is_installed_changed_and_removed_around_a_dead_node(api, mode):
    with pods.outage(DEAD):
        assert mode == "sidecar" or WARNING in role.play("install", "--check", **MODES[mode])
        with role.installed(**MODES[mode]) as result:
            assert WARNING in result
            assert WARNING in role.play("install", units="crio", **MODES[mode])
            eventually(units, [{"crio.service"}] * 2)
        assert not api.get("Namespace", OWN_NAMESPACE)
        assert not nodes_with_the_side_car(api)


@slow
@pytest.mark.parametrize("mode", MODES)
def test_a_node_dies_later_and_catches_up_when_it_is_back(mode):
    settings = {f"systemd_exporter_{name}": value for name, value in {**MODES[mode], "units": "crio"}.items()}
    with role.installed(**MODES[mode]):
        with pods.outage(DEAD):
            hops = playbooks.verify(blindspot_roles="systemd_exporter")
            (warning,) = [hop for hop in hops if hop["hop"] == "nodes"]
            assert warning["state"] == "warning" and WARNING in warning["detail"]
            advice.follow(warning)
            with playbooks.api_writes() as writes:
                assert role.play("install", **MODES[mode]).changed == 0
            assert writes == []

            role.play("install", wait=False, units="crio", **MODES[mode])
            held_up = role.broken_hop()
            assert held_up["hop"] == "pods" and DEAD in held_up["detail"]
            assert role.play("install", "--check", units="crio", **MODES[mode]).changed
            advice.follow(held_up, **settings)
            eventually(units, [{"crio.service"}] * 2)
        eventually(lambda: role.units_on(DEAD), {"crio.service"})


@slow
def test_modes_are_switched_around_a_dead_node(api):
    with role.installed(**role.SIDECAR), pods.outage(DEAD):
        assert WARNING in role.play("install", mode="daemonset")
        assert not nodes_with_the_side_car(api)


@slow
def test_a_pod_that_fails_on_a_ready_node_still_fails_and_stops_the_update():
    with role.installed(), pods.outage(DEAD):
        assert "ImagePullBackOff" in role.play("install", fails=True, timeout=15, image="registry.example/no:v0.7.0")
        assert len([found for found in units() if found]) == 1
        advice.follow(role.broken_hop())


@slow
def test_without_any_ready_node_no_data_flows():
    with role.installed(), pods.outage("master-0"), pods.outage("worker-0"), pods.outage(DEAD):
        assert role.broken_hop()["hop"] == "pods"
