"""Finds our programs' processes in the lab's pods, and causes them trouble."""

import json
import os
import re
import signal
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

from lab import machines, pods
from lab.world import HOST, wait_for


def _ours(pod):
    return next(one for one in pod["spec"]["containers"] if one.get("command", [""])[0] == "python3")


def pid(pod, container=None):
    """The program inside its sandbox; by default our own."""
    sandbox = (pods.folder_of(pod) / f"{container or _ours(pod)['name']}.pid").read_text()
    return int(Path(f"/proc/{sandbox}/task/{sandbox}/children").read_text().split()[0])


def stand_in(module):
    """The process of the lab that runs this module."""
    ending = f"\0-m\0{module}\0".encode()
    return next(int(file.parent.name) for file in Path("/proc").glob("[0-9]*/cmdline") if _read(file).endswith(ending))


def _read(file):
    try:
        return file.read_bytes()
    except OSError:  # the process has ended
        return b""


def kill(pod, container=None):
    os.kill(pid(pod, container), signal.SIGKILL)


@contextmanager
def frozen(process):
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


def peak_memory(pod):
    """In MiB."""
    return int(re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid(pod)}/status").read_text())[1]) / 1024


@contextmanager
def cut_off(pod, traffic=f"to {HOST} ipproto tcp dport 6443"):
    """By default from the API server alone, so that Prometheus still scrapes."""
    network = pod["spec"]["nodeName"] if pod["spec"].get("hostNetwork") else f"pods/{pod['metadata']['uid']}"
    command, rule = [*machines.enter(network), "ip", "rule"], [*traffic.split(), "prohibit"]
    subprocess.run([*command, "add", *rule], check=True)
    try:
        yield
    finally:
        subprocess.run([*command, "delete", *rule], check=True)


def rotate_token(api, pod):
    """Void the token of this pod and its siblings, mount new ones, and wait until the same process uses its own."""
    name, namespace, process = pod["spec"]["serviceAccountName"], pod["metadata"]["namespace"], pid(pod)
    account = api.get("ServiceAccount", name, namespace)
    account["metadata"] = {key: account["metadata"][key] for key in ("name", "namespace", "labels", "annotations")}
    api.delete("ServiceAccount", name, namespace)
    identity = api.apply(account, manager="blindspot")["metadata"]["uid"]
    for sibling in api.list("Pod", namespace):
        if sibling["spec"].get("serviceAccountName") == name:
            for token in pods.folder_of(sibling).glob("volumes/kube-api-access-*/token"):
                token.unlink()  # the kubelet's stand-in writes a new one

    def is_used():
        with open(os.environ["LAB_AUDIT_LOG"]) as log:
            events = [json.loads(line) for line in log if identity in line and line.endswith("\n")]
        return any(
            event["user"].get("uid") == identity and pod["status"]["podIP"] in event["sourceIPs"] for event in events
        )

    wait_for(is_used, "a request with the new token", 180, 2)  # a watch lasts a minute, and is logged at its end
    assert pid(pod) == process


def rotate_certificate(api, pod):
    """Have the service CA issue a new one, and wait until the same process serves it."""
    container, process = _ours(pod), pid(pod)
    address = (pod["status"]["podIP"], container["ports"][0]["containerPort"])
    old = ssl.get_server_certificate(address)
    assert api.delete("Secret", f"{container['name']}-tls", pod["metadata"]["namespace"])
    wait_for(lambda: ssl.get_server_certificate(address) != old, "the new certificate")
    assert pid(pod) == process
