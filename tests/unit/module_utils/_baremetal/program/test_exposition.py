import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.hardware import record
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.program import exposition
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.program.sources import Host, Server
from support import reference


def series(hardware):
    lines = exposition.render(exposition.of_server(Server("n", "a", Host("uid")), record.read(hardware), ()))
    found = {}
    for family in text_string_to_metric_families(exposition.page([lines]).decode()):
        assert len({str(sample.labels) for sample in family.samples}) == len(family.samples)
        found[family.name.removeprefix("baremetal_hw_")] = family.samples
    return found


def test_odd_values_come_through():
    model = 'Größe "3\\5" 盘'
    disks = [{"model": model, "wwn": "0x0000000000000000", "sizeBytes": 5}] * 2
    found = series({"nics": [{"name": "ib0", "mac": "00:11:22:33:44:55:66:77"}, None], "storage": disks, "cpu": "?"})
    assert [(disk.labels["model"], disk.value) for disk in found["disk_size_bytes"]] == [(model, 5)] * 2
    assert found["nic_info"][0].labels["mac"] == "00:11:22:33:44:55:66:77"


def test_a_port_listed_for_each_address_is_one_nic():
    rows = [{"name": "eno1", "mac": "00:00:5e:00:53:01", "ip": ip} for ip in ("2001:DB8:0::7", "198.51.100.7")]
    (nic,) = series({"nics": [*rows, {"name": "eno1.30", "mac": "00:00:5E:00:53:01"}]})["nic_info"]
    assert (nic.labels["addresses"], nic.labels["vlans"]) == ("198.51.100.7,2001:db8::7", "30")


@pytest.mark.parametrize(
    ("name", "vendor", "cpus", "gib", "addresses", "disks"),
    [
        ("dell-2019-placeholders", "Dell Inc.", 40, None, ["172.22.135.105"], []),
        ("hpe-dl380-gen10", "HPE", 64, 256, [None], [960197124096]),
        ("qemu-2020-provisioned", "QEMU", 4, 4, ["172.22.0.83", "192.168.111.20"], [53687091200]),
        ("qemu-2020", "QEMU", 4, 8, ["172.22.0.47", "192.168.111.20"], [53687091200]),
        (
            "qemu-2021-dual-stack",
            *("QEMU", 2, 4),
            ["172.22.0.20,fe80::1863:f385:feab:381c", "192.168.111.20,fe80::521c:6a5b:f79:9a75"],
            [53687091200],
        ),
        ("qemu-virtio-no-serial", "QEMU", 2, 4, ["192.168.222.122,fe80::570a:edf2:a3a7:4eb8"], [21474836480]),
    ],
)
def test_real_hosts(name, vendor, cpus, gib, addresses, disks):
    found = series(yaml.safe_load(reference(f"metal/hosts/{name}.yaml").read_text())["status"]["hardware"])
    assert found["system_info"][0].labels["vendor"] == vendor
    assert found["cpu_count"][0].value == cpus
    assert [one.value / 2**30 for one in found.get("memory_bytes", [])] == ([gib] if gib else [])
    assert [nic.labels.get("addresses") for nic in found["nic_info"]] == addresses
    assert [disk.value for disk in found.get("disk_size_bytes", [])] == disks
