"""What the tests and the benchmark of baremetal_hw share."""

import base64
import gzip
import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from lab import baremetal, monitoring
from lab.api import Api, manifest
from lab.baremetal import hosts
from lab.baremetal.hosts import NAMESPACE
from lab.monitoring import reloader, service_ca
from lab.world import wait_for
from support import playbooks

ROLE = {"blindspot_roles": "baremetal_hw"}
COLLECTOR, DAEMON = "baremetal-hw-collector", "metal3-daemon"
FLEET = "fleet"


def play(name, *arguments, **variables):
    return playbooks.play(name, *arguments, **ROLE, **variables)


def query(expression):
    """Without the series of an earlier installation's pods, which linger for five minutes."""
    present = {None, *(pod["metadata"]["name"] for pod in Api().list("Pod", NAMESPACE))}
    return [(labels, value) for labels, value in monitoring.query(expression) if labels.get("pod") in present]


def until(condition, what="a condition", timeout=120):
    return wait_for(condition, what, timeout, interval=0.5)


def pod_of(api, name, node=None):
    def running():
        found = api.list("Pod", NAMESPACE, f"app.kubernetes.io/name={name}")
        found = [pod for pod in found if pod["status"].get("podIP") and "deletionTimestamp" not in pod["metadata"]]
        return next((pod for pod in found if node in (None, pod["spec"]["nodeName"])), None)

    return until(running, f"a pod of {name}")


def scrape(pod, *options, as_prometheus=True):
    """The status and body of /metrics. The server's certificate must be the service CA's."""
    container = pod["spec"]["containers"][0]
    server = f"{container['name']}.{NAMESPACE}.svc:{container['ports'][0]['containerPort']}"
    client = reloader.folder_of("k8s") / "secrets/metrics-client-certs"
    command = ["curl", "-s", "--compressed", "-w", "%{http_code}", "--cacert", service_ca.authority().cert, *options]
    command += ["--cert", client / "tls.crt", "--key", client / "tls.key"] if as_prometheus else []
    command += ["--resolve", f"{server}:{pod['status']['podIP']}", f"https://{server}/metrics"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return int(output[-3:]), output[:-3]


def shards(api):
    return api.list("ConfigMap", NAMESPACE, "blindspot.openshift/hardware-baseline")


def baselines(api):
    """For each host whose hardware is stored, the ConfigMap that holds its history."""
    return {
        key.partition("/")[2]: item
        for item in shards(api)
        if "binaryData" in item
        for key, entry in json.loads(gzip.decompress(base64.b64decode(item["binaryData"]["hosts.json.gz"]))).items()
        if entry["baselines"]  # a host is created a moment before its status
    }


def set_hardware(api, name, hardware):
    url = api.url("BareMetalHost", name, NAMESPACE) + "/status"
    patch = [
        {"op": "add", "path": "/status/hardware", "value": hardware}
        if hardware
        else {"op": "remove", "path": "/status/hardware"}
    ]
    api.call("PATCH", url, data=json.dumps(patch), headers={"Content-Type": "application/json-patch+json"})


def changes(host):
    found = query(f'baremetal_hw_change_timestamp_seconds{{host="{host}"}}')
    return sorted(f"{labels['source']} {labels['component']} {labels['change']}" for labels, _value in found)


def scale(api, replicas):
    api.patch("Deployment", COLLECTOR, NAMESPACE, {"spec": {"replicas": replicas}})
    until(lambda: bool(query("baremetal_hw_hosts")) == bool(replicas), f"{replicas} collectors")
    until(lambda: len(api.list("Pod", NAMESPACE, f"app.kubernetes.io/name={COLLECTOR}")) == replicas)


def alert(**labels):
    return until(lambda: baremetal.alerts(**labels), f"an alert with {labels}")[0]


def add_hosts(numbers, namespace=FLEET):
    """Hosts with 4 ports and 8 disks, each with a HardwareData, and identifiers that do not compress."""

    def add(share):
        api = Api()
        for number in share:
            name, bits = f"host-{number}", random.Random(number).randbytes
            ports = [(f"eno{n}", bits(6).hex(":"), f"10.{n}.{number // 250}.{number % 250}") for n in range(4)]
            hardware = hosts.record(name, ports, disks=8)
            hardware["cpu"]["flags"] = [f"flag{n}" for n in range(100)]
            for disk in hardware["storage"]:
                disk.update(serialNumber=bits(8).hex(), wwn=f"0x5{bits(8).hex()[1:]}")
            host = hosts.host(name, hardware, namespace)
            made = api.call("POST", api.url("BareMetalHost", None, namespace), json=host)
            api.call(
                "PUT", api.url("BareMetalHost", name, namespace) + "/status", json={**made, "status": host["status"]}
            )
            api.call("POST", api.url("HardwareData", None, namespace), json=hosts.data(name, hardware, namespace))

    Api().apply(manifest("Namespace", namespace))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, [numbers[start::4] for start in range(4)]))


@contextmanager
def fleet(count, namespace=FLEET):
    api = Api()
    try:
        add_hosts(range(count), namespace)
        yield
    finally:
        api.delete("Namespace", namespace)
        until(lambda: not api.get("Namespace", namespace), "the fleet to go", 900)
