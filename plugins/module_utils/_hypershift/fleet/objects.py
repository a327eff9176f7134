"""The fleet exporter's objects, and its dashboard for the console."""

from __future__ import annotations

from ..._core.objects import Object
from ..._kube import dashboards, manifests, pod_program
from ..._kube.dashboards import FIGURE, GRAPH, TABLE
from ..._kube.program_code import Code
from ..._kube.stacks import Stack
from ..control_planes import HYPERSHIFT

NAME = "hypershift-fleet-exporter"
_ROWS = {
    "Fleet": [
        ("Hosted clusters", FIGURE, "max(hypershift_fleet_hostedclusters)", ""),
        ("NodePools", FIGURE, "max(hypershift_fleet_nodepools)", ""),
        ("Nodes", FIGURE, "sum(hypershift_fleet_nodepool_replicas)", ""),
        ("Figures are current (1 is yes)", FIGURE, "min(hypershift_fleet_api_up) or vector(0)", ""),
    ],
    "Versions": [
        ("Hosted clusters", GRAPH, "count by ({}) (hypershift_fleet_hostedcluster_info)", "platform version"),
        ("NodePools", GRAPH, "count by ({}) (hypershift_fleet_nodepool_info)", "version"),
    ],
    "Health": [
        ("Failing conditions", GRAPH, "count by ({}) (hypershift_fleet_failing_condition)", "kind condition"),
        ("Failing objects", TABLE, "count by ({}) (hypershift_fleet_failing_condition)", "kind namespace name"),
    ],
    "NodePools": [
        (
            "Autorepair and autoscaling",
            TABLE,
            "count by ({}) (hypershift_fleet_nodepool_info)",
            "autorepair autoscaling",
        ),
        ("By hosted cluster", TABLE, "max by ({}) (hypershift_fleet_hostedcluster_nodepools)", "namespace name"),
        ("Replicas", TABLE, "max by ({}) (hypershift_fleet_nodepool_replicas)", "namespace name"),
    ],
}


def objects(stack: Stack, namespace: str, image: str, code: Code) -> list[Object]:
    program = pod_program.PodProgram(NAME, namespace, image, code, stack=stack)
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
        dashboards.config_map("blindspot-hypershift-fleet", dashboard(stack)),
    ]


def dashboard(stack: Stack) -> Object:
    rows = dashboards.rows(
        {
            title: [(*panel[:3], panel[3].replace("namespace", stack.exported_namespace)) for panel in panels]
            for title, panels in _ROWS.items()
        }
    )
    return {"title": "HyperShift / Fleet", "uid": "blindspot-hypershift-fleet", "tags": ["hypershift"], "rows": rows}
