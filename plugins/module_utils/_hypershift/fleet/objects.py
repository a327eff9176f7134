"""The fleet exporter's objects, and its dashboard for the console."""

from __future__ import annotations

from ..._core.objects import Object
from ..._kube import manifests, pod_program
from ..control_planes import HYPERSHIFT

NAME = "hypershift-fleet-exporter"
_GRAPH, _TABLE, _FIGURE = "graph", "table", "singlestat"
# Each row's panels: title, type, query, and the labels that it shows.
_ROWS = {
    "Fleet": [
        ("Hosted clusters", _FIGURE, "max(hypershift_fleet_hostedclusters)", ""),
        ("NodePools", _FIGURE, "max(hypershift_fleet_nodepools)", ""),
        ("Nodes", _FIGURE, "sum(hypershift_fleet_nodepool_replicas)", ""),
        ("Figures are current (1 is yes)", _FIGURE, "min(hypershift_fleet_api_up) or vector(0)", ""),
    ],
    "Versions": [
        ("Hosted clusters", _GRAPH, "count by ({}) (hypershift_fleet_hostedcluster_info)", "platform version"),
        ("NodePools", _GRAPH, "count by ({}) (hypershift_fleet_nodepool_info)", "version"),
    ],
    "Health": [
        ("Failing conditions", _GRAPH, "count by ({}) (hypershift_fleet_failing_condition)", "kind condition"),
        ("Failing objects", _TABLE, "count by ({}) (hypershift_fleet_failing_condition)", "kind namespace name"),
    ],
    "NodePools": [
        (
            "Autorepair and autoscaling",
            _TABLE,
            "count by ({}) (hypershift_fleet_nodepool_info)",
            "autorepair autoscaling",
        ),
        ("By hosted cluster", _TABLE, "max by ({}) (hypershift_fleet_hostedcluster_nodepools)", "namespace name"),
        ("Replicas", _TABLE, "max by ({}) (hypershift_fleet_nodepool_replicas)", "namespace name"),
    ],
}


def objects(namespace: str, image: str, archive: str) -> list[Object]:
    program = pod_program.PodProgram(NAME, namespace, image, archive)
    watch = manifests.rule(HYPERSHIFT, "hostedclusters nodepools", "list watch")
    # Without the pod's name and address, a restart of the exporter starts no new series.
    steady = [
        {"action": "labeldrop", "regex": "pod|container|endpoint|service"},
        manifests.copy_label("job", "instance"),
    ]
    return [
        *program.deployment(),
        *program.monitor(steady),
        *manifests.grant(program.account, f"blindspot-{NAME}", "", [watch]),
        pod_program.dashboard("blindspot-hypershift-fleet", dashboard()),
    ]


def dashboard() -> Object:
    rows: list[Object] = [
        {"title": title, "showTitle": True, "panels": [_panel(*panel, span=12 // len(panels)) for panel in panels]}
        for title, panels in _ROWS.items()
    ]
    for number, panel in enumerate((panel for row in rows for panel in row["panels"]), 1):
        panel["id"] = number
    return {"title": "HyperShift / Fleet", "uid": "blindspot-hypershift-fleet", "tags": ["hypershift"], "rows": rows}


def _panel(title: str, kind: str, query: str, shown: str, span: int) -> Object:
    labels = shown.split()
    target: Object = {"expr": query.format(", ".join(labels)), "refId": "A"}
    panel: Object = {"title": title, "type": kind, "span": span, "targets": [target]}
    if kind == _GRAPH:
        target["legendFormat"] = " ".join(f"{{{{{label}}}}}" for label in labels)
        panel.update(stack=True, legend={"show": True})
    elif kind == _TABLE:
        # The console makes a table's row of each value of the first label, so that must tell the rows apart.
        quoted = ", ".join(f'"{label}"' for label in labels)
        joined = f'max by (row) (label_join({target["expr"]}, "row", " / ", {quoted}))'
        target.update(expr=joined, format="table", instant=True)
        panel["styles"] = [
            {"pattern": "row", "alias": " / ".join(labels), "type": "string"},
            {"pattern": "Value #A", "alias": "count", "type": "number", "decimals": 0, "unit": "short"},
        ]
    return panel
