"""A BareMetalHost and a server's sysfs for each Linux node, and a stand-in for their operator."""

import ipaddress
import json
import subprocess
import sys

from lab import admission, cluster, crds, machines, monitoring, pods
from lab.api import API_VERSIONS, Api, manifest, role_for
from lab.baremetal import hosts, servers
from lab.baremetal.hosts import NAMESPACE
from lab.monitoring import alertmanager
from lab.world import BRIDGE, ip, wait_for

API_VERSIONS["metal3.io/v1alpha1"] = "BareMetalHost HardwareData Provisioning"
API_VERSIONS["machine.openshift.io/v1beta1"] = "Machine"

MASTER_SECOND_ADDRESS = "192.0.2.130"


def provision():
    """It needs no program of its own."""


def alerts(name="BareMetalHardwareChanged", says="", **labels):
    return alertmanager.alerts(name, says, **labels)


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
