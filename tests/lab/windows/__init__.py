"""Two Windows nodes under Wine, and a mirror that serves their installers."""

import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from lab import cluster, machines
from lab.api import Api
from lab.windows import installers, wine
from lab.world import BRIDGE, HOST, ip, listening, wait_for

NODES = {"win-a": "192.0.2.10", "win-b": "192.0.2.11"}
MIRROR = f"http://{HOST}:8080"


def provision():
    wine.provision()
    installers.provision()


def drive(name):
    return machines.folder_of(name) / "prefix/drive_c"


def run(name, command_line):
    """Run a Windows command on a node, as if at its console."""
    command = [*machines.enter(name), "wine", wine.LAUNCHER, command_line]
    variables = wine.environment(drive(name).parent)
    return subprocess.run(
        command, env=variables, cwd=drive(name), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )


def _copy_prefix(world, name):
    prefix, upper, work = (world.path(f"{name}/{folder}") for folder in ("prefix", "changes", "work"))
    layers = f"lowerdir={wine.provision()},upperdir={upper},workdir={work},userxattr"
    if subprocess.run(["mount", "-t", "overlay", "-o", layers, name, prefix], capture_output=True).returncode:
        shutil.copytree(wine.provision(), prefix, symlinks=True, dirs_exist_ok=True)  # 1 GB, on older kernels
    return prefix


def set_ip(name, address):
    """Move a node, its Node object and its line of the inventory to another address."""
    machines.assign(name, address)
    Api().apply(cluster.node(name, address, "windows"))
    path = Path(os.environ["LAB_INVENTORY"])
    inventory = yaml.safe_load(path.read_text())
    inventory["windows"]["hosts"][name]["ansible_host"] = address
    path.write_text(yaml.safe_dump(inventory))


def _start_node(world, name, address):
    variables = wine.environment(_copy_prefix(world, name))
    pid = world.spawn(name, "unshare", "--net", sys.executable, "-m", "lab.windows", env=variables).pid
    machines.plug(name, pid, address)
    Api().apply(cluster.node(name, address, "windows"))
    world.inventory["hosts"][name] = {"ansible_host": address}


def start(world):
    world.export(LAB_WINDOWS_USER="lab", LAB_WINDOWS_PASSWORD=secrets.token_hex(12), LAB_MIRROR=world.path("mirror"))
    shutil.copytree(installers.provision(), world.path("mirror"), dirs_exist_ok=True)
    world.spawn("mirror", sys.executable, "-m", "http.server", "--bind", HOST, "8080", cwd=world.path("mirror"))
    for name, address in NODES.items():
        _start_node(world, name, address)
    for name, address in NODES.items():
        world.wait_until_ready(name, lambda address=address: listening(address, 5985))
    world.inventory["windows_vars"] = {
        "ansible_connection": "winrm",
        "ansible_port": 5985,
        "ansible_winrm_transport": "basic",
        "ansible_user": os.environ["LAB_WINDOWS_USER"],
        "ansible_password": os.environ["LAB_WINDOWS_PASSWORD"],
    }
    world.inventory["vars"]["windows_monitoring_msi_url"] = MIRROR + "/{name}-{version}-amd64.msi"
