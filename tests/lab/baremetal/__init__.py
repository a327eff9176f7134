"""A BareMetalHost and a server's sysfs for each Linux node, a stand-in for their operator, and real Alertmanager."""

import ipaddress
import json
import os
import subprocess
import sys

import requests

from lab import admission, cluster, crds, machines, monitoring, pods, sandbox, toolchain
from lab.api import API_VERSIONS, Api, manifest, role_for
from lab.baremetal import hosts, servers
from lab.baremetal.hosts import NAMESPACE
from lab.world import BRIDGE, ip, wait_for

API_VERSIONS["metal3.io/v1alpha1"] = "BareMetalHost HardwareData Provisioning"
API_VERSIONS["machine.openshift.io/v1beta1"] = "Machine"

ALERTMANAGER = "192.0.2.131"
MASTER_SECOND_ADDRESS = "192.0.2.130"


def provision():
    return toolchain.unpacked("prometheus-alertmanager=0.25*") / "usr"


def alerts(name="BareMetalHardwareChanged", says="", **labels):
    """The alerts that Alertmanager holds as firing. `says` is a part of the description."""
    wanted = {"alertname": name, **labels}
    answer = requests.get(f"{os.environ['ALERTMANAGER_URL']}/api/v2/alerts", timeout=30)
    found = [alert for alert in answer.json() if wanted.items() <= alert["labels"].items()]
    return [alert for alert in found if says in alert["annotations"].get("description", "")]


def _start_alertmanager(world, api):
    folder = world.path("alertmanager")
    (folder / "config.yml").write_text(json.dumps({"route": {"receiver": "none"}, "receivers": [{"name": "none"}]}))
    world.add_address(ALERTMANAGER)
    options = (f"--config.file={folder}/config.yml", f"--storage.path={folder}", "--cluster.listen-address=")
    program = [provision() / "bin/prometheus-alertmanager", *options, f"--web.listen-address={ALERTMANAGER}:9093"]
    # Debian's build reads its templates from where an installed package has them.
    templates = ("--ro-bind", provision() / "share", "/usr/share")
    world.spawn("alertmanager", *sandbox.command([(folder, folder, True)], *program, last=templates))
    url = f"http://{ALERTMANAGER}:9093"
    world.wait_until_ready("alertmanager", lambda: requests.get(f"{url}/-/ready", timeout=5).ok)
    world.export(ALERTMANAGER_URL=url)
    targets = json.dumps([{"api_version": "v2", "static_configs": [{"targets": [f"{ALERTMANAGER}:9093"]}]}])
    api.apply(manifest("Secret", "lab-alertmanager", monitoring.NAMESPACE, stringData={"targets.yaml": targets}))
    reference = {"name": "lab-alertmanager", "key": "targets.yaml"}
    api.patch("Prometheus", "k8s", monitoring.NAMESPACE, {"spec": {"additionalAlertManagerConfigs": reference}})


def _set_second_address(address):
    ip("-4", "address", "flush", "dev", "eno2")
    ip("address", "add", f"{address}/24", "dev", "eno2", "noprefixroute")


def _give_the_master_ports():
    """The master's address is on the lab's bridge, so its first port is a member of that."""
    for port in ("eno1", "eno2"):
        ip("link", "add", port, "address", f"02:00:00:00:02:0{port[-1]}", "type", "veth", "peer", "name", f"{port}-far")
    ip("link", "set", "eno1", "master", BRIDGE)
    _set_second_address(MASTER_SECOND_ADDRESS)


def _ports(node):
    """The name, MAC and address of each."""
    if node == cluster.MASTER:
        return [("eno1", "02:00:00:00:02:01", pods.NODES[node]), ("eno2", "02:00:00:00:02:02", MASTER_SECOND_ADDRESS)]
    (link,) = json.loads(subprocess.check_output([*machines.enter(node), "ip", "-json", "link", "show", "eth0"]))
    return [("eth0", link["address"], pods.NODES[node])]


def start(world):
    api = Api()
    crds.install(
        api,
        crds.real_or_open("BareMetalHost", "metal/crd-baremetalhost-ocp4.22.yaml"),
        crds.real_or_open("HardwareData", "metal/crd-hardwaredata-ocp4.22.yaml"),
        crds.open_schema("Machine"),
        crds.open_schema("Provisioning", namespaced=False),
    )
    prometheus = {"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": monitoring.NAMESPACE}
    api.apply(
        manifest("Namespace", NAMESPACE, labels={**monitoring.MONITORED, **admission.PRIVILEGED}),
        *role_for(prometheus, "prometheus-k8s", NAMESPACE, [("", "services endpoints pods", "get list watch")]),
    )
    _give_the_master_ports()
    for node in pods.NODES:
        ports = _ports(node)
        servers.build(pods.host_root(node), node, [name for name, _mac, _address in ports])
        hosts.add_for_node(api, node, hosts.record(node, ports), with_data=node != "worker-1")
    world.spawn("baremetal-operator", sys.executable, "-m", "lab.baremetal")
    _start_alertmanager(world, api)


def set_ip(node, address):
    """A worker moves to the address. The master keeps the API server's, and changes its second port."""
    if node not in pods.NODES:
        sys.exit(f"The lab has no Linux node {node}. Choose from: {', '.join(pods.NODES)}.")
    if address not in map(str, ipaddress.ip_network("192.0.2.0/24").hosts()):
        sys.exit(f"{address} is not an address in the lab's network, 192.0.2.0/24.")
    if node == cluster.MASTER:
        _set_second_address(address)
        return
    api = Api()
    machines.assign(node, address)
    api.patch("Node", node, None, {"status": cluster.node(node, address)["status"]}, "/status")
    # The kubelet's stand-in gives a pod its address once, so those on the node's network start anew.
    for pod in api.list("Pod"):
        if pod["spec"].get("nodeName") == node and pod["spec"].get("hostNetwork"):
            api.delete("Pod", pod["metadata"]["name"], pod["metadata"]["namespace"])


def demo():
    def live(name, node):
        series = f'baremetal_hw_{name}{{source="live",node="{node}"}}'
        return monitoring.query(f"{series} and time() - timestamp({series}) < 20")

    for node in pods.NODES:
        (system, _), (_, cpus), (_, memory) = (
            live(name, node)[0] for name in ("system_info", "cpu_count", "memory_bytes")
        )
        disks = {labels["disk"] for labels, _size in live("disk_size_bytes", node)}
        print(f"{system['host']}: {system['product']}, {cpus:.0f} CPUs, {memory / 2**30:.0f} GiB, {len(disks)} disks")
    set_ip(cluster.MASTER, "192.0.2.132")
    (alert,) = wait_for(lambda: alerts(host=cluster.MASTER, says="New: address 192.0.2.132"), "the alert", interval=1)
    print(f"After `lab set-ip {cluster.MASTER} 192.0.2.132`, Alertmanager has BareMetalHardwareChanged:")
    print(" ", alert["annotations"]["description"].partition(" If this")[0])
