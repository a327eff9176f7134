import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import changes, record
from lab.baremetal import hosts

PORTS = [("eno1", "00:00:5e:00:53:0a", "198.51.100.7"), ("eno2", "00:00:5e:00:53:0b", "198.51.100.8")]


def server(**fields):
    return {**hosts.record("a", PORTS, disks=3), **fields}


def edited(hardware, path, value):
    """`path` is dotted. None removes."""
    hardware = parent = copy.deepcopy(hardware)
    *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in keys:
        parent = parent[key]
    if value is None:
        del parent[last]
    else:
        parent[last] = value
    return hardware


def found(first, *later):
    baseline, result = record.parse(first), []
    for hardware in later:
        some, baseline = changes.compare(baseline, record.parse(hardware), exact_addresses=False)
        result += some
    return result


def kinds(*records):
    return [f"{change.component} {change.change}" for change in found(*records)]


@pytest.mark.parametrize(
    ("path", "value", "kind", "old", "new"),
    [
        ("storage.1.serialNumber", "OTHER", "disk replaced", "a-disk-1", "OTHER"),
        ("storage.1", None, "disk removed", "a-disk-1", "none"),
        ("storage.1.sizeBytes", 5, "disk modified", "960197124096", "size 5 "),
        ("ramMebibytes", 32768, "memory modified", "64 GiB", "32 GiB"),
        ("firmware.bios", {"version": "3", "date": "today"}, "bios modified", "2.1.0", "version 3, date today"),
        ("cpu.count", 8, "cpu modified", "16", "8"),
        ("cpu.model", "Faster", "cpu replaced", "Example CPU", "Faster"),
        ("systemVendor.serialNumber", "X", "system replaced", "SN-a", "X"),
        ("nics.0.ip", "198.51.100.9", "nic modified", "198.51.100.7", "198.51.100.9"),
        ("nics.0.vlanId", 7, "nic modified", "VLAN none", "VLAN 7"),
        ("nics.0.mac", "00:00:5e:00:53:ff", "nic replaced", "53:0a", "53:ff"),
        ("nics.1", None, "nic removed", "53:0b", "none"),
    ],
)
def test_a_real_change_is_one_change_with_both_values(path, value, kind, old, new):
    after = edited(server(), path, value)
    (change,) = found(server(), after, after)
    assert f"{change.component} {change.change}" == kind
    assert old in change.old and new in change.new


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("cpu.clockMegahertz", 2593.992),
        ("cpu.flags", ["sse"]),
        ("cpu.model", "Example  CPU 8-Core @ 3.20 GHz"),
        ("cpu", None),
        ("ramMebibytes", 64210),
        ("ramMebibytes", 0),
        ("firmware", None),
        ("hostname", "other"),
        ("systemVendor.serialNumber", "To Be Filled By O.E.M."),
        ("nics", None),
        ("nics.0.mac", "00:00:5E:00:53:0A"),
        ("nics.0.name", "ens1f0np0"),
        ("nics.0.speedGbps", 1),
        ("nics.0.ip", None),
        ("nics.0.model", None),
        ("storage.0.serialNumber", None),
        ("storage.0.wwn", "0x0000000000000000"),
        ("storage.0.wwn", "0x5000c500a1b2c3d4"),
    ],
)
def test_noise_is_no_change_when_it_comes_or_goes(path, value):
    assert found(server(), edited(server(), path, value), server()) == []


@pytest.mark.parametrize(
    ("key", "row"),
    [
        ("nics", {"name": "eno1v0", "mac": "02:00:00:00:00:09", "model": "0x1234 0x0001"}),
        ("nics", {"name": "eth7", "mac": "02:00:00:00:00:09", "model": "0x8086 0x154c"}),
        ("nics", {"name": "bond0", "mac": PORTS[0][1], "ip": PORTS[0][2]}),
        ("nics", {"name": "eno1", "mac": PORTS[0][1], "model": "0x8086 0x1572", "ip": "fe80::1%eno1"}),
        ("nics", {"name": "eno1", "mac": PORTS[0][1], "model": "0x8086 0x1572", "ip": "fe80::2"}),
        ("storage", {"name": "/dev/sr0", "sizeBytes": 1073741312}),
    ],
)
def test_rows_that_are_not_parts(key, row):
    assert found(server(), server(**{key: [*server()[key], row]}), server()) == []


def test_a_swap_shows_through_a_reading_that_lacked_the_value():
    blind, swapped = (edited(server(), "storage.0.serialNumber", serial) for serial in (None, "NEW"))
    assert kinds(server(), blind, swapped) == ["disk replaced"]


def test_the_last_disk_goes_although_the_operator_omits_an_empty_list():
    before = hosts.record("a", disks=1)
    assert kinds(before, edited(before, "storage", None)) == ["disk removed"]


@pytest.mark.parametrize(("old", "new", "count"), [(1572864, 1540096, 1), (4096, 3790, 0), (1000, 500, 1)])
def test_one_module_of_48_counts_and_a_crash_kernel_does_not(old, new, count):
    assert len(found(server(ramMebibytes=old), server(ramMebibytes=new))) == count


DISKS = st.lists(
    st.fixed_dictionaries(
        {
            "serialNumber": st.sampled_from(["", "A", "B"]),
            "wwn": st.sampled_from(["", "0x0000000000000000", "0x61", "0x62"]),
            "model": st.sampled_from(["", "M", "N"]),
            "sizeBytes": st.sampled_from([100, 200]),
        }
    ),
    min_size=1,
    max_size=5,
)


def named(disks, pattern):
    return server(storage=[{**disk, "name": pattern.format(number)} for number, disk in enumerate(disks)])


@given(DISKS, st.randoms(use_true_random=False), st.sampled_from(["/dev/sd{}", "/dev/disk/by-path/{}"]))
def test_order_and_names_never_matter_and_every_disk_counts(disks, random, pattern):
    shuffled = random.sample(disks, len(disks))
    assert len(record.parse(named(disks, pattern)).disks) == len(disks)
    assert found(named(disks, "/dev/sd{}"), named(shuffled, pattern)) == []
    assert kinds(named(disks, "/dev/sd{}"), named(shuffled[1:], pattern)) == ["disk removed"]
    assert kinds(named(shuffled[1:], pattern), named(disks, "/dev/sd{}")) == ["disk added"]


def test_live_data_knows_a_lost_address_and_a_card_that_a_pod_has_taken():
    before = record.parse(edited(server(), "nics.1.pciAddress", "0000:3b:00.1"))
    after = before._replace(nics=(before.nics[0]._replace(addresses=()),), lent=("0000:3b:00.1",))
    (change,), baseline = changes.compare(before, after, exact_addresses=True)
    assert (change.part, change.old, change.new) == ("eno1", "address 198.51.100.7", "address none")
    assert len(baseline.nics) == 2
