"""Stands in for the bare-metal operator's external inspection.

Like the real one it wakes for a host's annotations and spec, not for its status or its HardwareData.
"""

import json
import threading

from lab.api import Api, Cache
from lab.baremetal.hosts import NAMESPACE

DETAILS = "inspect.metal3.io/hardwaredetails"
api, cache, handled = Api(), Cache("BareMetalHost"), {}


def take_hardware(host):
    name, annotations = host["metadata"]["name"], host["metadata"].get("annotations", {})
    if "baremetalhost.metal3.io/paused" in annotations:
        return
    is_disabled = "disabled" in (annotations.get("inspect.metal3.io"), host["spec"].get("inspectionMode"))
    current = host.get("status", {}).get("hardware")
    if "status" in host and (current is None or is_disabled):
        data = api.get("HardwareData", name, NAMESPACE) or {}
        hardware = data.get("spec", {}).get("hardware") or json.loads(annotations.get(DETAILS) or "null")
        if hardware and hardware != current:
            changed = {**host, "status": {**host["status"], "hardware": hardware}}
            host = api.call("PUT", api.url("BareMetalHost", name, NAMESPACE) + "/status", json=changed)
    if DETAILS in annotations:
        metadata = {"resourceVersion": host["metadata"]["resourceVersion"], "annotations": {DETAILS: None}}
        api.patch("BareMetalHost", name, NAMESPACE, {"metadata": metadata})


def reconcile():
    for host in cache.list("BareMetalHost"):
        metadata = host["metadata"]
        trigger = (metadata["generation"], metadata.get("annotations"))
        if metadata["namespace"] == NAMESPACE and (
            handled.get(metadata["uid"]) != trigger or DETAILS in (trigger[1] or {})
        ):
            take_hardware(host)
            handled[metadata["uid"]] = trigger


cache.run(reconcile)
threading.Event().wait()
