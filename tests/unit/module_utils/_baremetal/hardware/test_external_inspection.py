import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import external_inspection, record
from lab.baremetal import hosts


@pytest.mark.parametrize(
    ("state", "annotations", "is_settled"),
    [
        ("provisioned", {}, True),
        ("unmanaged", {"inspect.metal3.io": "disabled"}, True),
        ("available", {}, False),
        ("inspecting", {}, False),
        ("provisioned", {"inspect.metal3.io": ""}, False),
        ("provisioned", {"baremetalhost.metal3.io/paused": ""}, False),
        ("provisioned", {"baremetalhost.metal3.io/detached": ""}, False),
    ],
)
def test_only_a_running_host_that_nobody_works_on_is_written(state, annotations, is_settled):
    host = {"metadata": {"annotations": annotations}, "status": {"provisioning": {"state": state}}}
    assert external_inspection.is_settled(host) == is_settled


def test_a_written_record_keeps_what_other_controllers_rely_on():
    earlier = hosts.record("a")
    live = record.parse({**earlier, "ramMebibytes": 1024})
    written = record.updated(earlier, live)
    assert record.parse(written) == live
    assert (written["hostname"], written["nics"][0]["pxe"], written["cpu"]["flags"]) == ("a", True, ["aes", "avx"])


def test_a_record_never_loses_the_nodes_address():
    earlier, moved = hosts.record("a"), hosts.record("a", [("eno1", "00:00:5e:00:53:01", "198.51.100.8")])
    with pytest.raises(ValueError, match=r"198\.51\.100\.7"):
        record.updated(earlier, record.parse(moved), ["198.51.100.7"])
    assert record.updated(earlier, record.parse(moved), ["198.51.100.8"])["nics"][0]["ip"] == "198.51.100.8"


@pytest.mark.parametrize(("serial", "name"), [("S1", "/dev/disk/by-path/pci-1"), ("S2", "/dev/sdb")])
def test_a_disk_keeps_its_stable_name_until_it_is_replaced(serial, name):
    earlier = {**hosts.record("a"), "storage": [{"name": "/dev/disk/by-path/pci-1", "serialNumber": "S1"}]}
    live = record.parse({**earlier, "storage": [{"name": "/dev/sdb", "serialNumber": serial, "sizeBytes": 1}]})
    assert record.updated(earlier, live)["storage"][0]["name"] == name
