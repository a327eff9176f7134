"""Each fix that `verify` prints is followed word for word."""

import pytest

from lab.baremetal.hosts import NAMESPACE
from support import advice, hardware, playbooks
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
