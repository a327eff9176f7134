import ipaddress
import shutil
import struct

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.program import machine, netlink, network
from ansible_collections.blindspot.openshift.plugins.module_utils._baremetal.program.netlink import Link
from lab.baremetal import servers

MAC, OTHER_MAC = "00:00:5e:00:53:01", "00:00:5e:00:53:02"


@pytest.fixture
def root(tmp_path):
    servers.build(tmp_path, "a", ["eno1"])
    return tmp_path


def read(root, links=(), addresses=()):
    links = links or [Link(n, path.name, MAC) for n, path in enumerate((root / "sys/class/net").iterdir(), 1)]
    return machine.read(root / "sys", root / "proc", network.Network(links, addresses))


def address(link, text, **fields):
    interface = ipaddress.ip_interface(text)
    return netlink.Address(link, interface.ip, interface.network.prefixlen, **fields)


def test_a_plain_server(root):
    found = read(root)
    assert found.system == (servers.VENDOR, servers.PRODUCT, "SN-a")
    assert (found.bios.version, found.cpu.model, found.cpu.threads, found.memory) == (
        "2.1.0",
        servers.CPU,
        16,
        64 << 30,
    )
    assert found.nics == (("eno1", MAC, "0x8086 0x1572", "0000:3b:00.0", 10, (), ()),)
    assert found.disks[1] == ("/dev/sdb", "a-disk-1", "", "ATA", servers.DISK, servers.DISK_SIZE, "SSD", "0:0:1:0")


def test_usable_memory_counts_only_without_smbios(root):
    servers.write(root / "proc", meminfo="MemTotal: 1000 kB")
    assert read(root).memory == 64 << 30
    shutil.rmtree(root / "sys/firmware")
    assert read(root).memory == 1024000


def test_virtual_interfaces_and_attached_volumes_are_left_out(root):
    before = read(root)
    servers.link(servers.add_nic(root, "eth5", "0000:3b:02.0") / "physfn", root / "sys/devices/pci0000:3a/0000:3b:00.0")
    servers.write(servers.add_nic(root, "eth6", "0000:3b:00.0") / "net/eth6", phys_port_name="pf0vf0")
    servers.link(servers.add_nic(root, "idrac", "usb1/1-1") / "driver", servers.write(root / "sys/drivers/cdc_ether"))
    servers.link(root / "sys/class/net/veth1", servers.write(root / "sys/devices/virtual/net/veth1"))
    servers.add_disk(root, "sdc", 5, "ISCSI", "platform/host3/session1")
    servers.add_disk(root, "sdd", 6, "FC", "pci0000:17/0000:19:00.0/host4/rport-4:0-1")
    servers.write(servers.add_disk(root, "sde", 7, "MEDIA", "pci0000:00/usb1/1-2/host5") / "block/sde", removable=1)
    servers.add_disk(root, "sr0", 8, "DVD")
    servers.write(servers.add_disk(root, "sdf", 9, "FIXED", "pci0000:00/usb1/1-3/host6"), model="Virtual HDisk0")
    servers.add_block_device(root, "rbd0", "rbd/0")
    servers.add_block_device(root, "dm-0", "virtual")
    servers.add_block_device(root, "nvme1n1", "virtual/nvme-fabrics/ctl/nvme1", transport="tcp", serial="FABRIC")
    assert read(root) == before


def test_a_local_nvme_drive_behind_native_multipath(root):
    subsystem = servers.add_block_device(root, "nvme0n1", "virtual/nvme-subsystem/nvme-subsys0", serial="S1  ")
    controller = servers.add_block_device(root, "nvme0c0n1", "pci0000:5d/0000:5e:00.0/nvme/nvme0", transport="pcie")
    servers.write(controller / "block/nvme0c0n1", hidden=1)
    servers.write(subsystem / "block/nvme0n1", wwid="eui.0025388b91b1c2d3")
    servers.link(subsystem / "nvme0", controller)
    (drive,) = (disk for disk in read(root).disks if disk.type == "NVME")
    assert drive[:3] == ("/dev/nvme0n1", "S1", "eui.0025388b91b1c2d3")


def test_a_card_without_an_interface_is_lent(root):
    shutil.rmtree(servers.add_nic(root, "eno2", "0000:3b:00.1") / "net")
    (root / "sys/class/net/eno2").unlink()
    assert read(root).lent == ("0000:3b:00.1",)


def test_without_sysfs_there_is_no_report(root):
    shutil.rmtree(root / "sys/block")
    with pytest.raises(OSError):
        read(root)


@pytest.mark.parametrize("bond_mac", [MAC, OTHER_MAC], ids=["as made", "after a failover"])
def test_an_address_is_followed_through_a_bond_a_vlan_and_open_vswitch(root, bond_mac):
    servers.add_nic(root, "eno2", "0000:3b:00.1")
    links = [
        Link(1, "eno1", MAC, master=3),
        Link(2, "eno2", MAC, master=3, permanent_mac=OTHER_MAC),
        Link(3, "bond0", bond_mac, "bond"),
        Link(4, "bond0.7", bond_mac, "vlan", master=5, parent=3, vlan=7),
        Link(5, "ovs-system", "02:00:00:00:00:05", "openvswitch"),
        Link(6, "br-ex", MAC, "openvswitch"),
        Link(7, "ovn-k8s-mp0", "02:00:00:00:00:07", "openvswitch"),
    ]
    nics = read(root, links, [address(6, "198.51.100.7/24"), address(7, "10.128.0.2/23")]).nics
    assert [(nic.mac, nic.addresses, nic.vlans) for nic in nics] == [
        (mac, ("198.51.100.7",), (7,)) for mac in (MAC, OTHER_MAC)
    ]


def test_addresses_that_move_are_left_out():
    lasting = [address(1, "198.51.100.7/24"), address(1, "2001:db8::7/128", flags=0), address(1, "2001:db8::8/128")]
    moving = [
        address(1, "198.51.100.5/32"),
        address(1, "2001:db8::5/128"),
        address(1, "203.0.113.5/24", label="vip"),
        address(1, "198.51.100.6/24", flags=netlink.SECONDARY),
        address(1, "172.22.0.3/24"),
        address(1, "169.254.0.2/17"),
        address(1, "fd69::2/112"),
        address(1, "fe80::1/64"),
    ]
    assert network.lasting(lasting + moving, own=["2001:db8::8"], ignored=["172.22.0.3"]) == lasting


def test_a_vlan_as_the_kernel_describes_it():
    def attribute(kind, value):
        return struct.pack("=HH", 4 + len(value), kind) + value + bytes(-len(value) % 4)

    info = attribute(1, b"vlan\0") + attribute(0x8002, attribute(1, struct.pack("=H", 70)))
    body = struct.pack("=BxHiII", 0, 1, 9, 0, 0) + attribute(3, b"a.70\0") + attribute(5, struct.pack("=I", 2))
    assert netlink.parse_link(body + attribute(18, info)) == Link(9, "a.70", kind="vlan", parent=2, vlan=70)
