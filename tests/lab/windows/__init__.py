"""Two Windows nodes under Wine, and a mirror that serves their installers."""

import contextlib
import hashlib
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from lab import cluster, fluentd, machines, monitoring, toolchain
from lab.api import Api
from lab.windows import installers, wine
from lab.world import HOST, listening, wait_for

NODES = {"win-a": "192.0.2.10", "win-b": "192.0.2.11"}
MIRROR = f"http://{HOST}:8080"

INSTALLERS = (
    ("windows_monitoring", "*_exporter-*.msi", "0.31.8"),
    ("windows_logging", "fluent-package-*.msi", "6.0.4"),
)


def checksums(pattern):
    """Those of the mirror's files, by version."""
    files = sorted(installers.provision().glob(pattern))
    exact = {file.name.split("-")[-2]: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    lines = {version.rpartition(".")[0]: one for version, one in exact.items() if version != installers.SILENT_EXPORTER}
    return {**exact, **lines}


def provision():
    toolchain.apt("openssh-client=1:9.2*")
    fluentd.install_ruby()
    wine.provision()
    installers.provision()


def drive(name):
    return machines.folder_of(name) / "prefix/drive_c"


def append(name, path, text, encoding="utf-8"):
    """Add to a file under C:\\, as a program on the node would."""
    file = drive(name) / path
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as stream:
        stream.write(text.encode(encoding))


def run(name, command_line):
    """Run a Windows command on a node, as if at its console."""
    command = [*machines.enter(name), *wine.FIXED_ADDRESSES, "wine", wine.LAUNCHER, command_line]
    variables = wine.environment(drive(name).parent)
    return subprocess.run(
        command, env=variables, cwd=drive(name), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )


@contextlib.contextmanager
def https_listener(name, cert, key):
    """Meanwhile the node also has WinRM on 5986, as if its admin had set that up."""
    command = [*machines.enter(name), *wine.FIXED_ADDRESSES, sys.executable, "-m", "lab.windows.winrm", cert, key]
    with subprocess.Popen(command, env=wine.environment(drive(name).parent), cwd=drive(name)) as listener:
        try:
            wait_for(lambda: listening(NODES[name], 5986), "the HTTPS listener")
            yield
        finally:
            listener.kill()


def copy_prefix(folder):
    prefix, upper, work = (folder / name for name in ("prefix", "changes", "work"))
    for part in (prefix, upper, work):
        part.mkdir(exist_ok=True)
    layers = f"lowerdir={wine.provision()},upperdir={upper},workdir={work},userxattr"
    if subprocess.run(["mount", "-t", "overlay", "-o", layers, folder.name, prefix], capture_output=True).returncode:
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
    variables = wine.environment(copy_prefix(world.path(name)))
    pid = world.spawn(
        name, "unshare", "--net", *wine.FIXED_ADDRESSES, sys.executable, "-m", "lab.windows", env=variables
    ).pid
    machines.plug(name, pid, address)
    Api().apply(cluster.node(name, address, "windows"))
    world.inventory["hosts"][name] = {"ansible_host": address}


def start(world):
    world.export(LAB_WINDOWS_USER="Administrator", LAB_WINDOWS_PASSWORD=secrets.token_hex(12))
    world.export(LAB_MIRROR=world.path("mirror"), LAB_SSH_KEY=world.folder / "ssh-key")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", os.environ["LAB_SSH_KEY"]], check=True)
    shutil.copytree(installers.provision(), world.path("mirror"), dirs_exist_ok=True)
    world.spawn("mirror", sys.executable, "-m", "http.server", "--bind", HOST, "8080", cwd=world.path("mirror"))
    for name, address in NODES.items():
        _start_node(world, name, address)
    for name, address in NODES.items():
        world.wait_until_ready(name, lambda address=address: listening(address, 5985))
    world.inventory["windows_vars"] = {  # those of the manual's hosts.ini, and the password
        "ansible_connection": "winrm",
        "ansible_port": 5985,
        "ansible_winrm_transport": "ntlm",
        "ansible_user": os.environ["LAB_WINDOWS_USER"],
        "ansible_password": os.environ["LAB_WINDOWS_PASSWORD"],
    }
    world.inventory["vars"]["windows_monitoring_msi_url"] = MIRROR + "/{name}-{version}-amd64.msi"
    world.inventory["vars"]["windows_logging_package_url"] = MIRROR + "/fluent-package-{version}-x64.msi"
    world.inventory["vars"]["blindspot_cache_dir"] = str(world.path("installer-cache"))  # it goes with the lab
    # The stand-ins are not the files that a release pins, and the mirror has no TLS.
    for role, pattern, pinned in INSTALLERS:
        version = f"{role}_version | default('{pinned}') | string"
        world.inventory["vars"][f"{role}_checksum"] = f"{{{{ {checksums(pattern)}.get({version}, '') }}}}"


def demo():
    for expression in ('up{job="windows-exporter"}', 'node_memory_MemTotal_bytes{job="windows-exporter"}'):
        print(expression)
        for labels, value in wait_for(lambda expression=expression: monitoring.query(expression), expression):
            print(f"  {labels['instance']}  {value:.0f}")
