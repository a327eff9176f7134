"""Each fix that `verify` prints is followed word for word."""

from contextlib import contextmanager

import pytest

from lab import monitoring, pods
from lab.baremetal import servers
from lab.baremetal.hosts import NAMESPACE
from support import advice, hardware, playbooks, programs
from support.hardware import play, query, set_hardware, until

pytestmark = [pytest.mark.lab("baremetal"), pytest.mark.slow]


def test_a_running_host_without_a_record_gets_its_hardware_from_the_daemon(api):
    record = api.get("BareMetalHost", "worker-1", NAMESPACE)["status"]["hardware"]
    set_hardware(api, "worker-1", None)
    try:
        play("install", baremetal_hw_daemon=False)
        (hop,) = [hop for hop in playbooks.verify(**hardware.ROLE) if hop["state"] == "warning"]
        assert (hop["hop"], hop["detail"]) == ("inventory", "no hardware data: worker-1")
        advice.follow(hop, baremetal_hw_daemon=False)
        until(lambda: query('baremetal_hw_system_info{host="worker-1"}'), "the hardware")
        assert not playbooks.broken(playbooks.verify(**hardware.ROLE), "warning")
    finally:
        play("uninstall")
        set_hardware(api, "worker-1", record)


def hop_called(name):
    def find():
        hops = playbooks.verify(fails=None, **hardware.ROLE)
        return next((hop for hop in hops if hop["hop"] == name and hop["state"] != "ok"), None)

    return until(find, f"verify to name the hop {name}")


def assert_mended():
    until(lambda: all(hop["state"] == "ok" for hop in playbooks.verify(fails=None, **hardware.ROLE)), "a clean verify")


@contextmanager
def patched(api, where, patch, undo, *part):
    api.patch(*where, patch, *part)
    try:
        yield
    finally:
        api.patch(*where, undo, *part)


class TestCausesOutsideOurObjects:
    """These fixes lead the admin to the cause. Once it is removed, the data must flow without another run."""

    PROMETHEUS = ("Prometheus", "k8s", monitoring.NAMESPACE)

    @pytest.fixture(scope="class", autouse=True)
    def installed(self, api):
        advice.add_cluster_operators(api, "monitoring", "baremetal")
        with advice.deployment(api, "prometheus-operator", monitoring.NAMESPACE):
            yield play("install", baremetal_hw_update_hosts=True)
        play("uninstall")

    @pytest.mark.parametrize(
        ("hop", "field", "value"),
        [
            ("rules", "ruleSelector", {"matchLabels": {"no": "rule"}}),
            ("discovery", "serviceMonitorSelector", {"matchLabels": {"no": "monitor"}}),
            ("alertmanager", "additionalAlertManagerConfigs", None),
        ],
    )
    def test_a_prometheus_that_is_set_up_otherwise(self, api, hop, field, value):
        undo = {"matchLabels": None} if value else api.get(*self.PROMETHEUS)["spec"][field]
        with patched(api, self.PROMETHEUS, {"spec": {field: value}}, {"spec": {field: undo}}):
            advice.follow(hop_called(hop))
        assert_mended()

    def test_a_prometheus_that_is_not_ready(self, api):
        down, up = ({"status": {"conditions": [{"type": "Ready", "status": ready}]}} for ready in ("False", "True"))
        with patched(api, ("Pod", "prometheus-k8s-0", monitoring.NAMESPACE), down, up, "/status"):
            advice.follow(hop_called("prometheus"))
        assert_mended()

    def test_a_namespace_that_has_lost_its_label(self, api):
        api.patch("Namespace", NAMESPACE, None, {"metadata": {"labels": dict.fromkeys(monitoring.MONITORED)}})
        advice.follow(hop_called("discovery"))
        assert_mended()

    def test_an_operator_that_does_not_take_the_live_hardware(self):
        dmi = pods.host_root("worker-1") / "sys/class/dmi/id"
        try:
            with programs.frozen(programs.stand_in("lab.baremetal")):
                servers.write(dmi, bios_version="9")
                advice.follow(hop_called("update"))
            assert_mended()
        finally:
            servers.write(dmi, bios_version=servers.BIOS["version"])
