"""Looks at the lab's Windows nodes from outside the product."""

import base64
import os
import re
import subprocess
import warnings
from contextlib import contextmanager
from pathlib import Path

import requests
import yaml

from lab import monitoring, windows
from lab.api import Api
from lab.windows.programs import FIREWALL_RULES
from lab.world import wait_for
from support.playbooks import appended

PORTS = {"windows-exporter": ("openshift-windows", 9182), "windows-logging": ("openshift-windows-logging", 9183)}


def log_of(node):
    return Path(os.environ["LAB_DIR"], "logs", f"{node}.log")


@contextmanager
def node_log(node, start):
    """Yields a list that, after the block, holds the node's new log lines with this start."""
    found = []
    with appended(log_of(node)) as lines:
        yield found
    found += [line for line in lines if line.startswith(start)]


def remote_tasks(node):
    return node_log(node, "winrm command")


def fluentd_starts(node):
    return node_log(node, "run winsvc")


def registry(node, key):
    return dict(re.findall(r"^ {4}(.+?) {4}REG_\w+ {4}(.*)$", windows.run(node, f'reg query "{key}"').stdout, re.M))


def service(node, name):
    values = registry(node, rf"HKLM\SYSTEM\CurrentControlSet\Services\{name}")
    return {key: value.strip() for key, value in values.items()}  # an MSI ends the command with spaces


def firewall(node):
    return sorted(registry(node, FIREWALL_RULES).values())


def home(node, role):
    return windows.drive(node) / "Program Files/blindspot" / role


def inventory_with(tmp_path, **host_variables):
    """The lab's inventory, with more variables for win_a or win_b."""
    inventory = yaml.safe_load(Path(os.environ["LAB_INVENTORY"]).read_text())
    for host, variables in host_variables.items():
        inventory["windows"]["hosts"][host.replace("_", "-")].update(variables)
    path = tmp_path / "inventory.yml"
    path.write_text(yaml.safe_dump(inventory))
    return path


def by_node(expression):
    return {labels["instance"]: value for labels, value in monitoring.query(expression)}


def fresh(selector):
    """When a whole job goes, Prometheus shows its last samples for five more minutes."""
    return f"{selector} and timestamp({selector}) > time() - 6"


def await_scraped(*nodes):
    wait_for(
        lambda: by_node(fresh('up{job="windows-exporter"}')) == dict.fromkeys(nodes, 1), f"exactly {nodes} to be up"
    )


def await_exporter(node, version):
    expression = " or ".join(
        fresh(f'{prefix}_exporter_build_info{{instance="{node}"}}') for prefix in ("windows", "wmi")
    )
    wait_for(
        lambda: [labels["version"] for labels, _ in monitoring.query(expression)] == [version], f"{node} on {version}"
    )


def over_ssh():
    return {
        "ansible_connection": "ssh",
        "ansible_port": 22,
        "ansible_shell_type": "cmd",
        "ansible_password": "",
        "ansible_ssh_private_key_file": os.environ["LAB_SSH_KEY"],
        "ansible_ssh_args": "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR",
    }


def build_gems(folder, *versions, platform="x64-mingw-ucrt"):
    """Empty gems that are called fluentd. Returns their path, with `{version}`."""
    for version in versions:
        fields = {"name": "fluentd", "version": version, "platform": platform, "summary": "x", "author": "x"}
        settings = "; ".join(f's.{name} = "{value}"' for name, value in fields.items())
        (folder / "f.gemspec").write_text(f"Gem::Specification.new {{ |s| {settings} }}")
        command = ["gem", "build", "--quiet", "f.gemspec", "--output", f"fluentd-{version}.gem"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return str(folder / "fluentd-{version}.gem")


def login_of(job):
    """What Prometheus sends."""
    data = Api().get("Secret", f"{job}-login", PORTS[job][0])["data"]
    return tuple(base64.b64decode(data[key]).decode() for key in ("username", "password"))


def scrape(node, job, login=None):
    """As any pod could, without checking the certificate."""
    with warnings.catch_warnings(action="ignore"):
        return requests.get(
            f"https://{windows.NODES[node]}:{PORTS[job][1]}/metrics", auth=login, verify=False, timeout=30
        )


def token_of(node):
    return (home(node, "windows_logging") / "state/token").read_text()


def as_holder_of(token, path, **body):
    """The API server's answer."""
    api = Api()
    headers, url = {"Authorization": f"Bearer {token}"}, f"{api.server}/api/v1/{path}"
    return requests.request("POST" if body else "GET", url, json=body or None, headers=headers, verify=api.http.verify)
