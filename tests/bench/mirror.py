"""Usage, in a lab with the hypershift part: python tests/bench/mirror.py

One process of the mirror, while its cluster grows to 50 and then to 500 control planes of 40 pods each.
"""

import base64
import itertools
import json
import statistics
import time
import uuid
from pathlib import Path

import requests
from control_planes import OURS, grow_to

from lab import cluster, hypershift
from lab.api import Api
from lab.world import wait_for
from support import hypershift as role
from support import programs
from support.measuring import ETCD, ROUNDS, cost, quieten, report

PODS = 40
NUMBERS = itertools.count(1)


def pod_like(model, namespace):
    number = next(NUMBERS)
    pod = json.loads(json.dumps(model).replace(model["metadata"]["namespace"], namespace))
    pod["metadata"].update(name=f"pod-{number}", uid=str(uuid.uuid4()), resourceVersion="")
    pod["metadata"]["labels"].update({f"example.test/label-{one}": f"{number}" if one < 1 else "a" for one in range(6)})
    address = f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}"
    pod["status"].update(podIP=address, podIPs=[{"ip": address}])
    return {**pod, "apiVersion": "v1", "kind": "Pod"}


def store(pods):
    """Straight into etcd, because admitting 20,000 pods takes minutes. Watches need a revision for each."""
    with requests.Session() as etcd:
        etcd.trust_env = False  # looking for a proxy would take most of the time
        for pod in pods:
            pair = {"key": "/registry/pods/{namespace}/{name}".format_map(pod["metadata"]), "value": json.dumps(pod)}
            encoded = {field: base64.b64encode(text.encode()).decode() for field, text in pair.items()}
            etcd.post(f"{ETCD}/put", json=encoded).raise_for_status()


def mirrored(api):
    """The number of planes whose monitor has been told of its keys, and of all addresses."""
    told = api.list("ServiceMonitor", labels="blindspot.openshift/tls-version")
    subsets = [
        one for item in api.list("Endpoints", labels="blindspot.openshift/mirror") for one in item.get("subsets", [])
    ]
    return len(told), sum(len(subset["addresses"]) for subset in subsets)


def grow(api, models, first, last):
    grow_to(last)
    namespaces = [f"clusters-plane{number}" for number in range(first, last)]
    store(pod_like(model, name) for name in namespaces for model in itertools.islice(itertools.cycle(models), PODS))
    cost(OURS)
    addresses = (last - len(hypershift.PLANES)) * PODS + len(hypershift.PLANES) * len(models)
    wait_for(lambda: mirrored(api)[0] == last and mirrored(api)[1] >= addresses, "the mirror's first writes", 600, 5)


def after_a_restart(api, model, namespace):
    """The seconds from the server's return until a new pod is in the Endpoints. The last plane is listed last."""
    destination = api.list("Namespace", labels=f"blindspot.openshift/mirror={namespace}")[0]["metadata"]["name"]
    cluster.restart_api_server()
    began, pod = time.monotonic(), pod_like(model, namespace)
    store([pod])
    address = json.dumps(pod["status"]["podIP"])
    wait_for(lambda: address in json.dumps(Api().get("Endpoints", "control-plane", destination)), "the pod", 300, 0.2)
    seconds = time.monotonic() - began
    time.sleep(15)  # until all its watches are back
    return seconds


def measure(api, pod, model):
    process = Path(f"/proc/{programs.pid(pod)}")
    last = max(
        item["metadata"]["labels"]["blindspot.openshift/mirror"]
        for item in api.list("Namespace", labels="blindspot.openshift/mirror")
    )
    seconds = statistics.median(after_a_restart(api, model, last) for _ in range(ROUNDS))
    return {
        "threads": len(list(process.glob("task/*"))),
        "sockets": sum(str(file.readlink()).startswith("socket:") for file in process.glob("fd/*")),
        "s for a new pod after a restart of the API server": seconds,
    }


def main():
    api = Api()
    role.install()
    pod, models = role.mirror_pod(api), hypershift.PLANES[0].pods(api)
    deployment = ("Deployment", "control-plane-mirror", role.PROGRAMS)
    generation = api.get(*deployment)["metadata"]["generation"]
    quieten()
    grow(api, models, len(hypershift.PLANES), 50)
    small = measure(api, pod, models[0])
    grow(api, models, 50, 500)
    large = measure(api, pod, models[0])
    assert api.get(*deployment)["metadata"]["generation"] == generation, "new planes restart nothing"
    for (name, value), goal in zip(large.items(), (1, 1, 3)):
        report(
            f"50 -> 500 planes, growth in {name}", value / small[name], goal, False, f"{small[name]:.1f} -> {value:.1f}"
        )
    report("500 planes, the mirror's peak in MiB", programs.peak_memory(pod), 150, False, f"{PODS} pods each")


if __name__ == "__main__":
    main()
