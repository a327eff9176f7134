"""What gives an overview of all roles: a series with each one's release, and a dashboard.

That is among the objects of the first role that finds it missing.
"""

from __future__ import annotations

from .._core.objects import Object, Ref, labels_of
from .._kube import dashboards, record
from .._kube.dashboards import FIGURE, GRAPH
from .feature import Context, Feature

_EXPORTERS, _COLLECTORS = (
    'up{job="windows-exporter",namespace=~"(openshift|blindspot)-windows"}',
    'up{job="windows-logging"}',
)
_ROWS = {
    "Windows nodes": [
        ("Exporters up", FIGURE, f"sum({_EXPORTERS})", ""),
        ("Exporters down", FIGURE, f"sum(1 - {_EXPORTERS})", ""),
        ("Log collectors up", FIGURE, f"sum({_COLLECTORS})", ""),
        ("Log collectors down", FIGURE, f"sum(1 - {_COLLECTORS})", ""),
    ],
    "Windows logs": [
        ("Records delivered a second", GRAPH, "sum by ({}) (rate(blindspot_logs_delivered_total[5m]))", "output"),
        ("Bytes in the fullest buffer", GRAPH, "max by ({}) (blindspot_logs_buffer_bytes)", "output"),
        ("Nodes that cannot deliver", GRAPH, "sum by ({}) (blindspot_logs_failing)", "output"),
        ("Records lost in an hour", GRAPH, "sum by ({}) (increase(blindspot_logs_lost_total[1h]))", "output"),
    ],
    "Hosted control planes": [
        ("Hosted clusters", FIGURE, "max(hypershift_fleet_hostedclusters)", ""),
        (
            "Control planes adopted",
            FIGURE,
            'count(max by (plane) (hypershift_mirror_in_sync or blindspot_agent_targets{health="up"}))',
            "",
        ),
    ],
    "Linux nodes and hardware": [
        ("Nodes that report their units", FIGURE, "sum(max by (instance) (systemd_exporter_collection_success))", ""),
        (
            "Unit restarts in 15 minutes",
            GRAPH,
            "topk(10, sum by ({}) (increase(systemd_service_restart_total[15m])))",
            "name",
        ),
        ("Bare-metal hosts", FIGURE, "max(baremetal_hw_hosts)", ""),
    ],
}
CONTENT = {"title": "Blindspot / Data flow", "uid": "blindspot-data-flow", "rows": dashboards.rows(_ROWS)}
_DASHBOARD = dashboards.config_map("blindspot-data-flow", CONTENT)
REF = Ref.of(_DASHBOARD)


def beside(feature: Feature, context: Context, state: Object) -> list[Object]:
    """All of a role's objects."""
    own = feature.objects(context, state)
    return [*own, *_release(feature, context, state), *_dashboard(feature.role, context)] if own else []


def _release(feature: Feature, context: Context, state: Object) -> list[Object]:
    site, name = feature.home_site(context, state), f"blindspot-{feature.role.replace('_', '-')}-release"
    labels = {"role": feature.role, "release": context.run.release, "stack": context.stack.name}
    return (
        site.rules(name, name, [{"record": "blindspot_role_info", "expr": "vector(1)", "labels": labels}])
        if site
        else []
    )


def _dashboard(role: str, context: Context) -> list[Object]:
    live = context.facts.get(REF)
    if live is None:  # it may have gone with another role, which is no fault of this one
        return [_DASHBOARD] if context.run.operation != "verify" and context.claims_dashboard() else []
    return [_DASHBOARD] if labels_of(live).get(record.PART_OF) == record.applyset_id(role) else []
