"""Dashboards for the console, which reads a part of Grafana's format."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from .._core.objects import Object
from .manifests import manifest

GRAPH, LINES, TABLE, FIGURE = "graph", "lines", "table", "singlestat"  # a GRAPH stacks its lines
Panel = tuple[str, ...]  # its title, its type, its query, the labels that it shows in place of {}, and maybe its unit


def config_map(name: str, content: Object) -> Object:
    """A Grafana-style dashboard as the console finds it."""
    labels = {"console.openshift.io/dashboard": "true"}
    data = {f"{name}.json": json.dumps(content, indent=1, sort_keys=True)}
    return manifest("v1", "ConfigMap", name, "openshift-config-managed", labels=labels, data=data)


def rows(panels: Mapping[str, Sequence[Panel]]) -> list[Object]:
    found: list[Object] = [
        {"title": title, "showTitle": True, "panels": [_panel(*panel, span=12 // len(some)) for panel in some]}
        for title, some in panels.items()
    ]
    for number, panel in enumerate((panel for row in found for panel in row["panels"]), 1):
        panel["id"] = number
    return found


def variable(label: str, series: str) -> Object:
    choices = {"includeAll": True, "allValue": ".+", "current": {"text": "All", "value": "$__all"}}
    # Without `hide`, the console hides it.
    return {"name": label, "type": "query", "hide": 0, "query": f"label_values({series}, {label})", **choices}


def _panel(title: str, kind: str, query: str, shown: str, unit: str = "", *, span: int) -> Object:
    labels = shown.split()
    target: Object = {"expr": query.replace("{}", ", ".join(labels)), "refId": "A"}
    panel: Object = {"title": title, "type": kind, "span": span, "targets": [target]}
    if kind in (GRAPH, LINES):
        target["legendFormat"] = " ".join(f"{{{{{label}}}}}" for label in labels)
        panel.update(type=GRAPH, stack=kind == GRAPH, legend={"show": True})
        panel.update({"yaxes": [{"format": unit}]} if unit else {})
    elif kind == TABLE:
        # The console makes a table's row of each value of the first label, so that must tell the rows apart.
        quoted = ", ".join(f'"{label}"' for label in labels)
        joined = f'max by (row) (label_join({target["expr"]}, "row", " / ", {quoted}))'
        target.update(expr=joined, format="table", instant=True)
        panel["styles"] = [
            {"pattern": "row", "alias": " / ".join(labels), "type": "string"},
            {"pattern": "Value #A", "alias": "count", "type": "number", "decimals": 0, "unit": "short"},
        ]
    return panel
