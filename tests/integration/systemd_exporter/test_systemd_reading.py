"""The program's reader against real systemd and D-Bus."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import units
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.program.bus import Bus
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.program.collection import Collection
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.program.units import Units
from lab.systemd.hosts import Host
from lab.world import wait_for
from support.programs import frozen
from support.systemd import CORE_UNITS

pytestmark = pytest.mark.lab("systemd")
SUCCESS, LAST = "systemd_exporter_collection_success", "systemd_exporter_last_success_timestamp_seconds"


def collection(names, node="worker-1", timeout=10):
    return Collection(Units(Bus(str(Host(node).bus)), units.patterns(names)).read, timeout)


def samples(source):
    families = text_string_to_metric_families(source.text().decode())
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


def names(found):
    return {key[1] for key in found if len(key) > 1}


@pytest.mark.parametrize(("node", "bus"), [("worker-1", "dbus-broker.service"), ("master-0", "dbus.service")])
def test_the_default_list_finds_the_core_units_and_no_other(node, bus):
    assert names(samples(collection(units.DEFAULTS, node))) == {*CORE_UNITS, bus}


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        (["openvswitch"], {"ovs-vswitchd.service"}),
        (["openvswitch", "ovs-vswitchd"], {"ovs-vswitchd.service"}),
        (["getty@tty2"], {"getty@tty2.service"}),
        (["dbus.socket"], {"dbus.socket"}),
        (["systemd-fsck"], {r"systemd-fsck@dev-disk-by\x2dlabel-boot.service"}),
        ([r"systemd-fsck@dev-disk-by\x2dlabel-boot"], {r"systemd-fsck@dev-disk-by\x2dlabel-boot.service"}),
        (["unused", "nonexistent"], set()),
        ([*(f"none-{number}" for number in range(499)), "crio"], {"crio.service"}),  # beyond the bus's 128 calls
    ],
)
def test_listed_names_match(listed, expected):
    found = samples(collection(listed))
    assert (names(found), found[SUCCESS,]) == (expected, 1)


def test_a_stopped_service_is_inactive_and_has_no_start_time():
    host = Host("worker-1")
    host.systemctl("stop", "rpcbind")
    try:
        found = samples(collection(["rpcbind"]))
    finally:
        host.systemctl("start", "rpcbind")
    assert [key[2] for key, number in found.items() if key[0] == "systemd_unit_state" and number] == ["inactive"]
    assert found["systemd_unit_start_time_seconds", "rpcbind.service", "service"] == 0


@pytest.mark.parametrize("process", ["bus_pid", "manager_pid"])
def test_a_hang_withdraws_the_units_and_piles_up_no_connections(process):
    source = collection(["kubelet"], timeout=1)
    idle = len(os.listdir("/proc/self/fd"))
    good = wait_for(lambda: (found := samples(source))[SUCCESS,] and found, "a collection")
    with frozen(getattr(Host("worker-1"), process)), ThreadPoolExecutor(8) as pool:
        for _ in range(3):  # on the old connection, and on new ones
            for found in pool.map(lambda _: samples(source), range(8)):
                assert (names(found), found[SUCCESS,], found[LAST,]) == (set(), 0, good[LAST,])
        assert len(os.listdir("/proc/self/fd")) <= idle + 1
    wait_for(lambda: names(samples(source)) == {"kubelet.service"}, "recovery")


def test_it_reconnects_to_a_bus_that_went_away():
    host, source = Host("worker-1"), collection(["kubelet"])
    assert samples(source)[SUCCESS,] == 1
    aside = host.bus.rename(host.bus.with_name("aside"))
    os.kill(host.bus_pid, signal.SIGKILL)
    try:
        wait_for(lambda: not samples(source)[SUCCESS,], "the failure")
        assert not names(samples(source))
    finally:
        aside.rename(host.bus)
    wait_for(lambda: samples(source)[SUCCESS,], "recovery")
    assert time.time() - samples(source)[LAST,] < 60
