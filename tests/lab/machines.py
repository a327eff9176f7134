"""Gives a node or a pod a network namespace of its own, plugged into the lab's bridge."""

import os
import subprocess
from pathlib import Path

from lab.world import BRIDGE, ip, wait_for


def folder_of(name):
    return Path(os.environ["LAB_DIR"], name)


def _pid(name):
    return (folder_of(name) / "pid").read_text()


def enter(name):
    """The start of a command that runs in a machine's network."""
    return ["nsenter", f"--net=/proc/{_pid(name)}/ns/net"]


def assign(name, address):
    script = f"link set lo up\naddress flush dev eth0\naddress add {address}/24 dev eth0\nlink set eth0 up\n"
    subprocess.run([*enter(name), "ip", "-batch", "-"], input=script, text=True, check=True)
    # Not a flush, which fails when another one takes an entry first. This fails only if there is no entry.
    subprocess.run(["ip", "neighbour", "delete", address, "dev", BRIDGE], capture_output=True)


def plug(name, pid, address):
    """Connect the process that `unshare --net` has just started."""
    folder_of(name).mkdir(parents=True, exist_ok=True)
    (folder_of(name) / "pid").write_text(str(pid))
    wait_for(lambda: os.readlink(f"/proc/{pid}/ns/net") != os.readlink("/proc/self/ns/net"), name, interval=0.01)
    # The hardware address follows the first IP address, so that a reused one finds no stale ARP entry.
    peer = ("peer", "name", "eth0", "address", f"02:00:00:00:01:{int(address.rpartition('.')[2]):02x}")
    ip("link", "add", f"veth{pid}", "type", "veth", *peer, "netns", str(pid))
    ip("link", "set", f"veth{pid}", "master", BRIDGE, "up")
    assign(name, address)


def create(name, address):
    """A machine in which nothing runs yet. Ending the returned process removes it."""
    holder = subprocess.Popen(["unshare", "--net", "sleep", "infinity"], start_new_session=True)
    plug(name, holder.pid, address)
    return holder
