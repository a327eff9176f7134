"""Schedules and runs pods. One that was created with a nodeName is someone else's to run, and is left alone."""

import itertools
import os
import threading
import time
import traceback

from lab import machines, pods
from lab.api import Api, Cache
from lab.monitoring.operator import selects
from lab.pods import volumes
from lab.pods.container import Container
from lab.world import wait_for

cache = Cache("Pod", "Node", "ConfigMap", "Secret")
addresses = itertools.cycle(
    [f"192.0.2.{number}" for number in range(*map(int, os.environ.get("LAB_POD_RANGE", "150 250").split()))]
)
in_use, taken = set(), set()


def tolerates(pod, taint):
    return any(entry.get("key") in (None, taint["key"]) for entry in pod["spec"].get("tolerations", []))


def is_up(node):
    conditions = (cache.get("Node", node) or {}).get("status", {}).get("conditions", [])
    return all(one["status"] == "True" for one in conditions if one["type"] == "Ready")


def choose_node(pod):
    affinity = pod["spec"].get("affinity", {}).get("nodeAffinity", {})
    terms = affinity.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [])
    pinned = [name for term in terms for field in term.get("matchFields", []) for name in field["values"]]
    for node in cache.list("Node"):
        name = node["metadata"]["name"]
        fits = selects({"matchLabels": pod["spec"].get("nodeSelector")}, node) and name in (pinned or [name])
        fits = fits and (pinned or is_up(name))  # a DaemonSet's pod is bound to a dead node too
        if name in pods.NODES and fits and all(tolerates(pod, taint) for taint in node["spec"].get("taints", [])):
            return name
    return None


def bind(api, name, namespace, node):
    live = api.get("Pod", name, namespace)
    if live and not live["spec"].get("nodeName"):
        binding = {"apiVersion": "v1", "kind": "Binding", "metadata": {"name": name}, "target": {"name": node}}
        api.call("POST", api.url("Pod", name, namespace) + "/binding", json=binding)
    return True


def supervise(api, pod, node):
    name, namespace, uid = (pod["metadata"][key] for key in ("name", "namespace", "uid"))
    wait_for(lambda: bind(api, name, namespace, node), f"the binding of {name}")  # the API server may be away
    pods.folder_of(pod).mkdir(parents=True)
    host_address = address = cache.get("Node", node)["status"]["addresses"][0]["address"]
    network, holder = node, None
    if not pod["spec"].get("hostNetwork"):
        address = next(candidate for candidate in addresses if candidate not in in_use)
        in_use.add(address)
        network = f"pods/{uid}"
        holder = machines.create(network, address)
    pod = {**pod, "spec": {**pod["spec"], "nodeName": node}, "status": {"podIP": address, "hostIP": host_address}}
    containers = [Container(pod, spec, network) for spec in pod["spec"]["containers"]]
    reported = None
    while (live := cache.get("Pod", name, namespace)) and live["metadata"]["uid"] == uid:
        try:
            if not is_up(node):
                # Nothing starts there, and no deletion ends. The node controller only marks the pod as not ready.
                for container in containers:
                    container.stop()
                if reported:
                    unready = {"conditions": [{"type": "Ready", "status": "False"}]}
                    api.patch("Pod", name, namespace, {"status": unready}, "/status")
                    reported = None
                time.sleep(0.5)
                continue
            if live["metadata"].get("deletionTimestamp"):
                for container in containers:
                    container.stop()
                api.delete("Pod", name, namespace, gracePeriodSeconds=0)
                break
            try:
                folders = volumes.sync(api, cache, pod)
                for container in containers:
                    container.tend(cache, folders)
            except volumes.MissingError:
                pass  # the kubelet waits too
            ready = str(all(container.ready for container in containers))
            status = {
                **pod["status"],
                "phase": "Running" if any(container.starts for container in containers) else "Pending",
                "conditions": [
                    {"type": "Ready", "status": ready, "lastTransitionTime": live["metadata"]["creationTimestamp"]}
                ],
                "containerStatuses": [container.status() for container in containers],
            }
            if status != reported:
                api.patch("Pod", name, namespace, {"status": status}, "/status")
                reported = status
        except Exception:  # such as the API server being away; the pod keeps running
            traceback.print_exc()
        time.sleep(0.5)
    for container in containers:
        container.stop()
    if holder:
        holder.kill()
        holder.wait()
        in_use.discard(address)


def schedule():
    for pod in cache.list("Pod"):
        if not pod["spec"].get("nodeName") and pod["metadata"]["uid"] not in taken and (node := choose_node(pod)):
            taken.add(pod["metadata"]["uid"])
            threading.Thread(target=supervise, args=(Api(), pod, node), daemon=True).start()


cache.run(schedule)
threading.Event().wait()
