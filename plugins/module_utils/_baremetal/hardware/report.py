"""The ConfigMap in which a node's daemon tells the collector what it has read."""

from __future__ import annotations

import json

from ..._core.objects import Object, dig
from . import devices, inventory
from .inventory import Inventory, Reading

FORMAT = 1
KEY = "report.json"


def text(hardware: Inventory) -> str:
    return json.dumps({"format": FORMAT, "hardware": inventory.dump(hardware)}, indent=1, sort_keys=True)


def config_map(namespace: str, node: Object, report: str) -> Object:
    name = node["metadata"]["name"]
    owner = {"apiVersion": "v1", "kind": "Node", "name": name, "uid": node["metadata"]["uid"]}
    metadata = {"name": name, "namespace": namespace, "ownerReferences": [owner]}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {KEY: report}}


def read(item: Object) -> Reading | None:
    """None for what is not a report of our format. The daemon replaces a damaged one."""
    try:
        content = json.loads(dig(item, "data", KEY, default=""))
        if content["format"] != FORMAT:
            return None
        hardware = devices.parts_of(inventory.load(content["hardware"]), is_live=True)  # an older daemon's has more
        return Reading.of(hardware, content["hardware"])
    except (KeyError, TypeError, ValueError):
        return None
