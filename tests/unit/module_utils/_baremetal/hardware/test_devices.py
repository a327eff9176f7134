"""Drives for removable media and links to a BMC are no parts of a server, also where release 0.1.0 stored them."""

import importlib
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import baseline, record, report
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.history import History
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware.inventory import (
    Disk,
    Inventory,
    Nic,
)
from lab.baremetal import hosts
from support import ROOT, releases

CASES = {path.stem: yaml.safe_load(path.read_text()) for path in sorted(Path(__file__).parent.glob("cases/*.yml"))}
LOCAL_MAC, MAC = "be:00:5e:00:53:9f", "00:00:5e:00:53:9f"
SLOT = "/dev/disk/by-path/pci-0000:00:14.0-usb-0:1:1.0-scsi-0:0:0:0"


def drive(vendor, model, **more):
    return "storage", {"name": SLOT, "vendor": vendor, "model": model, "sizeBytes": 1 << 30, **more}


def link(name, mac, ip="", **more):
    return "nics", {"name": name, "mac": mac, "ip": ip, **more}


NO_PARTS = [
    drive("QEMU", "QEMUDVD-ROM"),
    drive("NECVMWar", "VMware SATA CD00"),
    drive("", "VMware_Virtual_IDE_CDROM_Drive"),
    drive("", "PLDS_DVD+_-RW_DU-8A5LH"),
    drive("", "CDDVDW SN-208FB"),
    drive("TEAC", "DV-28S-W"),
    drive("iDRAC", "Virtual CD"),
    drive("iDRAC", "LCDRIVE"),
    drive("AMI", "Virtual_HDisk0"),
    drive("Cisco", "vKVM-Mapped vHDD"),
    drive("Linux", "File-Stor Gadget"),
    drive("", "", alternateNames=["/dev/sr0"]),
    link("idrac", MAC),
    link("enp0s20f0u14u3", MAC, "169.254.1.2"),
    link("enp0s20f0u1u6", LOCAL_MAC),
    link("enp1s0f4u4", LOCAL_MAC, "16.1.15.2"),
    link("usb0", LOCAL_MAC, "fe80::1%usb0"),
    link("enxbe005e00539f", LOCAL_MAC),
    link("eth4", LOCAL_MAC, "169.254.95.120"),
]
PARTS = [
    drive("VMware", "Virtual disk"),
    drive("DELL", "PERC H730P Mini"),
    drive("Msft", "Virtual Disk"),
    drive("", "KCD6XLUL960G"),
    drive("", "Dell Ent NVMe CD6 RI"),
    drive("DELL", "IDSDM"),
    drive("Samsung", "Portable SSD T5"),
    link("enp0s20f0u2", MAC),  # a USB adapter without a lease
    link("enp0s20f0u2", LOCAL_MAC, "198.51.100.9"),
    link("eth4", LOCAL_MAC, "fe80::1%eth4"),
    link("eth4", MAC, "169.254.7.7"),
    link("enp3s0", LOCAL_MAC, "169.254.7.7", model="0x1af4 0x0001"),
]


def server(*additions):
    hardware = hosts.record("a")
    for key, row in additions:
        hardware[key].append(row)
    return hardware


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """The modules of release 0.1.0."""
    folder = tmp_path_factory.mktemp("release")
    source = "a9dc3c3:plugins/module_utils/_model"
    releases.run("git", "archive", "--prefix=model_0_1_0/", "--output", folder / "model.tar", source, cwd=ROOT)
    shutil.unpack_archive(folder / "model.tar", folder)
    sys.path.append(str(folder))
    names = ("baseline", "history", "record", "report")
    modules = {name: importlib.import_module(f"model_0_1_0.baremetal.{name}") for name in names}
    sys.path.remove(str(folder))
    return SimpleNamespace(**modules, History=modules["history"].History)


NEW = SimpleNamespace(baseline=baseline, record=record, report=report, History=History)


def collected(*steps):
    """The open changes after each release in turn has read the stored baseline, and seen a record or a report."""
    stored = {"metadata": {}}
    for now, (release, seen) in enumerate(steps):
        history = release.History.resume(release.baseline.decode(stored).get("a"), "uid")
        if isinstance(seen, Inventory):
            history.observe_live(release.report.read({"data": {report.KEY: report.text(seen)}}), now)
        else:
            history.observe_record(release.record.read(seen), None, (), now)
        stored = release.baseline.patch({"a": history.text()}, "1")
    return [f"{one['component']} {one['change']}" for one in json.loads(history.text())["changes"]]


@pytest.mark.parametrize("name", CASES)
def test_a_reported_host_has_one_disk_and_one_port_and_no_change(name):
    before, after = CASES[name]["before"], CASES[name]["after"]
    for hardware in (before, after):
        assert (len(record.parse(hardware).disks), len(record.parse(hardware).nics)) == (CASES[name]["disks"], 1)
    assert collected((NEW, before), (NEW, after), (NEW, before)) == []


@pytest.mark.parametrize("device", NO_PARTS, ids=str)
def test_what_is_no_part_is_left_out(device):
    assert record.parse(server(device)) == record.parse(server())


@pytest.mark.parametrize("device", PARTS, ids=str)
def test_a_real_part_that_looks_similar_stays(old, device):
    assert collected((NEW, server()), (NEW, server(device)))[0].endswith(" added")
    assert collected((old, server(device)), (NEW, server()))[0].endswith(" removed")
    assert collected((old, server(device)), (old, server()), (NEW, server()))[0].endswith(" removed")


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("order", [("before", "after"), ("after", "before")])
def test_an_upgrade_raises_no_alert_and_ends_the_open_one(old, name, order):
    first, second = (CASES[name][key] for key in order)
    assert collected((old, first), (NEW, first)) == collected((old, first), (NEW, second)) == []
    assert collected((old, first), (old, second))
    # Of a drive that has gone, the baseline no longer tells that it was one. That change stays until it expires.
    is_gone = len(second["storage"]) < len(first["storage"])
    assert collected((old, first), (old, second), (NEW, second)) == (["disk removed"] if is_gone else [])


@pytest.mark.parametrize("device", NO_PARTS, ids=str)
def test_no_stored_device_alerts_when_it_goes_or_has_come(old, device):
    assert collected((old, server(device)), (NEW, server())) == []
    assert collected((old, server()), (old, server(device)), (NEW, server(device))) == []


def test_the_open_change_of_another_image_in_the_drive_ends(old):
    first, second = (server(drive("AMI", "Virtual HDisk0", sizeBytes=size)) for size in (1 << 30, 1 << 31))
    assert collected((old, first), (old, second)) == ["disk modified"]
    assert collected((old, first), (old, second), (NEW, second)) == []


def test_real_changes_beside_such_a_device_stay_open(old):
    medium = drive("AMI", "Virtual HDisk0", serialNumber="AAAA")
    disk = drive("ATA", "EXAMPLE SSD", serialNumber="S9")
    assert collected((old, server(disk)), (old, server(medium)), (NEW, server(medium))) == ["disk replaced"]
    assert collected((old, server(medium)), (NEW, server(disk))) == ["disk added"]
    halved = {**server(medium), "ramMebibytes": 32768}
    assert collected((old, server()), (old, halved), (NEW, halved)) == ["memory modified"]


def test_live_data_of_an_earlier_daemon_is_cleaned_too_but_keeps_its_usb_adapters(old):
    plain = Inventory(nics=(Nic("enp0s20f0u2", LOCAL_MAC),), disks=(Disk("/dev/sda", "S1"),))
    mounted = plain._replace(disks=(*plain.disks, Disk("/dev/sdb", vendor="AMI", model="Virtual HDisk0", size=5)))
    assert collected((old, mounted), (NEW, mounted), (NEW, plain), (NEW, mounted), (NEW, plain)) == []
    assert collected((old, plain), (NEW, plain._replace(nics=())), (NEW, plain._replace(nics=()))) == ["nic removed"]


@pytest.mark.parametrize("name", CASES)
def test_the_earlier_release_goes_on_from_what_this_one_stored(old, name):
    before, after = CASES[name]["before"], CASES[name]["after"]
    changed = {**after, "storage": [{**after["storage"][0], "serialNumber": "NEW"}]}
    assert collected((old, before), (NEW, after), (old, after)) == []
    assert collected((NEW, before), (NEW, changed), (old, changed)) == ["disk replaced"]


def paths(count, **fields):
    """One volume of an array, as inspection lists it without multipathd: once for each adapter and target."""
    volume = {"vendor": "EXAMPLE", "model": "Array volume", "serialNumber": "EXAMPLE00011", "sizeBytes": 1 << 40}
    volume.update(wwn="0x60000000000000aa", wwnWithExtension="0x60000000000000aa0000000000000011")
    places = [(adapter, target) for adapter in (12, 13) for target in (0, 1)][:count]
    rows = [
        {"name": f"/dev/disk/by-path/pci-0000:{a}:00.0-fc-0x500000000000000{t}-lun-1", "hctl": f"{a}:0:{t}:1"}
        for a, t in places
    ]
    return {**server(), "storage": [{**volume, **row, **fields} for row in rows]}


@pytest.mark.parametrize("fields", [{}, {"serialNumber": ""}, {"wwn": "0x5000c500a1b2c3d4", "wwnWithExtension": ""}])
def test_one_disk_by_several_paths_is_one_disk(old, fields):
    four, two, none = (paths(count, **fields) for count in (4, 2, 0))
    assert [disk.size for disk in record.parse(four).disks] == [1 << 40]
    others = {**four, "storage": four["storage"][2:]}
    assert collected((NEW, four), (NEW, two), (NEW, others), (NEW, four)) == []
    assert collected((old, four), (NEW, four), (NEW, two)) == []
    assert collected((NEW, four), (NEW, none)) == collected((old, four), (NEW, none)) == ["disk removed"]


def test_a_disk_on_two_ports_of_a_node_is_one_disk_too():
    first, second = (Disk(name, "S1", "0x5000c500a1b2c3d4", size=5) for name in ("/dev/sda", "/dev/sdb"))
    assert collected((NEW, Inventory(disks=(first, second))), (NEW, Inventory(disks=(second,)))) == []


@pytest.mark.parametrize("wwn", ["", "0x60000000000000aa"], ids=["no WWN", "only the controller's part of it"])
def test_raid_volumes_that_nothing_tells_apart_each_count(wwn):
    assert len(record.parse(paths(2, wwn=wwn, wwnWithExtension=wwn)).disks) == 2
