"""Three Linux nodes, and a stand-in for their kubelets that runs the pods which manifests define."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from lab import cluster, machines, sandbox, toolchain
from lab.api import Api, manifest
from lab.world import HOST, wait_for

WORKERS = {"worker-0": "192.0.2.20", "worker-1": "192.0.2.21"}
NODES = {cluster.MASTER: HOST, **WORKERS}
TOOLS_IMAGE = "registry.example/openshift/tools:lab"


def provision():
    sandbox.provision()
    toolchain.oldest_client()  # for tests, which cannot download it inside the lab
    return toolchain.python39()


def host_root(node):
    """What a pod on this node sees through a hostPath volume of `/`."""
    folder = machines.folder_of(node) / "root"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _images():
    folder = Path(os.environ["LAB_DIR"], "images")
    folder.mkdir(exist_ok=True)
    return folder


def add_image(name, entrypoint=(), path=(), environment=None):
    """Make an image pullable. It sees /usr, the tools' cache and LAB_DIR/images; `path` starts its PATH."""
    image = {"entrypoint": list(map(str, entrypoint)), "path": list(map(str, path)), "environment": environment or {}}
    (_images() / f"{name.replace('/', '_')}.json").write_text(json.dumps(image))


def image(name):
    file = _images() / f"{name.replace('/', '_')}.json"
    return json.loads(file.read_text()) if file.exists() else None


def folder_of(pod):
    """Holds a running pod's volumes, and for each container NAME.log and NAME.pid (of its sandbox)."""
    return machines.folder_of(f"pods/{pod['metadata']['uid']}")


@contextmanager
def outage(node):
    """The node is NotReady, and its kubelet and its pods are dead."""
    api = Api()

    def set_ready(status):
        api.patch("Node", node, None, {"status": {"conditions": [{"type": "Ready", "status": status}]}}, "/status")

    def has_ready_pod():
        here = [pod for pod in api.list("Pod") if pod["spec"].get("nodeName") == node and folder_of(pod).exists()]
        return any(one["status"] == "True" for pod in here for one in pod["status"].get("conditions", []))

    set_ready("Unknown")
    try:
        wait_for(lambda: not has_ready_pod(), f"the pods of {node} to die")
        yield
    finally:
        set_ready("True")


def start(world):
    api = Api()
    add_image(TOOLS_IMAGE, path=[provision()])
    tags = [{"name": "latest", "from": {"kind": "DockerImage", "name": TOOLS_IMAGE}}]
    api.apply(manifest("ImageStream", "tools", "openshift", spec={"tags": tags}))
    machines.folder_of(cluster.MASTER).mkdir(exist_ok=True)
    (machines.folder_of(cluster.MASTER) / "pid").write_text(str(os.getpid()))
    taint = {"key": "node-role.kubernetes.io/master", "effect": "NoSchedule"}
    api.patch("Node", cluster.MASTER, None, {"spec": {"taints": [taint]}})
    for name, address in WORKERS.items():
        machines.create(name, address)
        api.apply(cluster.node(name, address))
    world.spawn("kubelet", sys.executable, "-m", "lab.pods")
