"""Writes a server's sysfs and procfs, laid out as the kernel does. Its links and addresses come from real netlink."""

import os
import struct

VENDOR, PRODUCT = "Example Systems", "Rack 100"
BIOS = {"vendor": VENDOR, "version": "2.1.0", "date": "03/04/2025"}
CPU = "Example CPU 8-Core @ 3.20GHz"
DISK, DISK_SIZE = "EXAMPLE SSD 960", 960197124096
CONTROLLER = "pci0000:17/0000:18:00.0/host0"


def write(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in files.items():
        (folder / name).write_bytes(value if isinstance(value, bytes) else f"{value}\n".encode())
    return folder


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def add_nic(root, name, slot, model="0x1572"):
    """Returns the PCI device."""
    card = write(root / "sys/devices/pci0000:3a" / slot, vendor="0x8086", device=model, **{"class": "0x020000"})
    interface = write(card / "net" / name, speed=10000)
    link(interface / "device", card)
    link(root / "sys/class/net" / name, interface)
    link(root / "sys/bus/pci/devices" / slot, card)
    return card


def add_block_device(root, name, parent, size=DISK_SIZE, **attributes):
    """Returns the device that it belongs to."""
    device = write(root / "sys/devices" / parent, **attributes)
    block = write(device / "block" / name, size=size // 512, removable=0)
    write(block / "queue", rotational=0)
    if not parent.startswith("virtual") or "nvme" in parent:
        link(block / "device", device)
    link(root / "sys/block" / name, block)
    return device


def add_disk(root, name, number, serial, controller=CONTROLLER, **attributes):
    page = struct.pack(">BBH", 0, 0x80, len(serial)) + serial.encode()
    parent = f"{controller}/target0:0:{number}/0:0:{number}:0"
    return add_block_device(root, name, parent, vendor="ATA     ", model=DISK, vpd_pg80=page, **attributes)


def set_memory(root, *modules):
    """Sizes in MiB, with 0 for an empty slot."""
    for number, size in enumerate(modules):
        raw = struct.pack("<BB10xH14xI", 17, 0x20, min(size, 0x7FFF), size if size >= 0x7FFF else 0)
        write(root / f"sys/firmware/dmi/entries/17-{number}", raw=raw)
    write(root / "proc", meminfo=f"MemTotal:       {sum(modules) * 1000} kB\nMemFree:        1000 kB")


def build(root, name, ports):
    bios = {f"bios_{key}": value for key, value in BIOS.items()}
    dmi = root / "sys/devices/virtual/dmi/id"
    link(
        root / "sys/class/dmi/id",
        write(dmi, sys_vendor=VENDOR, product_name=PRODUCT, product_serial=f"SN-{name}", **bios),
    )
    write(
        root / "proc",
        cpuinfo="\n".join(f"processor\t: {n}\nmodel name\t: {CPU}\ncpu MHz\t\t: 800\n" for n in range(16)),
    )
    set_memory(root, 32768, 16384, 16384, 0, 16)
    for number, port in enumerate(ports):
        add_nic(root, port, f"0000:3b:00.{number}")
    link(root / "sys/class/net/lo", write(root / "sys/devices/virtual/net/lo"))
    for number, disk in enumerate(("sda", "sdb")):
        add_disk(root, disk, number, f"{name}-disk-{number}")
    add_block_device(root, "loop0", "virtual")
