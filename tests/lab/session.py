"""Starts the lab's parts in private namespaces and runs one command there.

A part is a module with `provision()`, which installs its programs and may use the network, and
`start(world)`, which runs without one. The lab's first process is PID 1 of its own namespace, so the
kernel ends every other one with it, however it ends.
"""

import importlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from lab import toolchain
from lab.world import World

BASE = ("prometheus_tools", "cluster", "monitoring", "pods")
PARTS = ("windows", "logging", "loki", "hypershift", "systemd", "baremetal")
NAMESPACES = ("--user", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc")
PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")


def part(name):
    return importlib.import_module(f"lab.{name}")


def launch(parts, command):
    """Install what the parts need, then run `inside` in new namespaces."""
    toolchain.apt("iproute2=6.1*", "util-linux=2.38*")
    for name in parts:
        part(name).provision()
    if subprocess.run(["unshare", *NAMESPACES, "true"], capture_output=True).returncode:
        sys.exit("The lab needs unprivileged user namespaces, which this system refuses.")
    # Nothing of the caller's cluster or proxy may leak in.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name.lower() not in PROXY_VARIABLES and not name.startswith(("K8S_AUTH_", "KUBERNETES_", "KUBECONFIG"))
    }
    inside = [sys.executable, "-m", "lab", "inside", "--parts", ",".join(parts), "--", *command]
    with subprocess.Popen(["setpriv", "--pdeathsig", "KILL", "unshare", *NAMESPACES, *inside], env=environment) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the lab too, which decides
        return lab.wait()


def _private_folder():
    """A memory-backed folder that only the lab sees, so that even a killed lab leaves no files."""
    folder = Path(tempfile.gettempdir()) / f"blindspot-lab-{Path('/proc/self/uid_map').read_text().split()[1]}"
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=0755", "lab", folder], check=True)
    return folder


def _start(parts):
    world = World(_private_folder())
    world.create_network()
    hosts = world.folder / "hosts"
    hosts.write_text(f"127.0.0.1 localhost {os.uname().nodename}\n::1 localhost\n")
    subprocess.run(["mount", "--bind", hosts, "/etc/hosts"], check=True)
    command = world.path("bin") / "lab"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m lab "$@"\n')
    command.chmod(0o755)
    world.add_to_path(command.parent)
    world.export(
        LAB_PARTS=",".join(parts),
        LAB_INVENTORY=world.folder / "inventory.yml",
        ANSIBLE_HOME=world.path("ansible"),
        TMPDIR=world.path("tmp"),
    )
    for name in parts:
        if name in BASE:
            part(name).start(world)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: part(name).start(world), [name for name in parts if name not in BASE]))
    windows = {"hosts": world.inventory["hosts"], "vars": world.inventory["windows_vars"]}
    inventory = {"all": {"vars": world.inventory["vars"]}, "windows": windows}
    Path(os.environ["LAB_INVENTORY"]).write_text(yaml.safe_dump(inventory))


def inside(parts, command):
    began = time.monotonic()
    try:
        _start(parts)
        toolchain.say(f"The lab is up after {time.monotonic() - began:.0f} s, with: {', '.join(parts)}")
        child = subprocess.Popen(command)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # from here on, Ctrl-C is the command's business
        while True:  # PID 1 also has to reap orphans
            pid, status = os.wait()
            if pid == child.pid:
                code = os.waitstatus_to_exitcode(status)
                return code if code >= 0 else 128 - code
    except KeyboardInterrupt:
        return 130
    finally:
        logs = Path(os.environ.get("LAB_DIR", ""), "logs")
        if os.environ.get("LAB_LOGS") and logs.is_dir():
            shutil.copytree(logs, os.environ["LAB_LOGS"], dirs_exist_ok=True)
