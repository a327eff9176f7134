"""Publishes whether each Node is Ready, for rules that cannot see kube-state-metrics."""

from __future__ import annotations

import json

from .._core.objects import OS_LABEL, Object, has_condition, is_wmco_node, labels_of
from . import serving
from .informer import Informer
from .kube import Api


def _sample(node: Object) -> str:
    labels = {
        "node": node["metadata"]["name"],
        "os": labels_of(node).get(OS_LABEL, ""),
        "wmco": str(is_wmco_node(node)).lower(),
    }
    text = ",".join(f"{name}={json.dumps(value)}" for name, value in labels.items())
    return f"blindspot_node_ready{{{text}}} {int(has_condition(node, 'Ready'))}\n"


def main(config: Object) -> None:
    api = Api.in_cluster()
    nodes: Informer[str] = Informer(api, ["/api/v1/nodes"], _sample).start()

    def page() -> bytes:
        return "".join([f"blindspot_node_list_up {int(nodes.healthy)}\n", *nodes.items().values()]).encode()

    serving.Endpoint(page, serving.gate(api), ready=nodes.synced.is_set).serve_forever()
