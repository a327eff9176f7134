"""The alerts of the role systemd_exporter."""

from __future__ import annotations

from .._core.objects import Object
from .._kube import node_series
from .._kube.alerts import Alert, verify
from .._kube.stacks import Site
from . import series
from .objects import NAME
from .settings import ROLE, SIDECAR

# The instance of a template may be an address or a serial number, so only the description names it.
_UNITS = f'label_replace({series.CRASH_LOOP_QUERY}, "unit", "$1$2", "name", "([^@]*@?).*?([.][^.]*)?")'
_BY_TEMPLATE = f'label_replace(max by (instance, unit) ({_UNITS}), "name", "$1", "unit", "(.*)")'
_INSTANCES = (
    '{{ if match "@" $labels.name }} Its instances:{{ range printf `increase('
    f"{series.RESTARTS}"
    '{instance=%q,name=~%q}[15m]) > 2` $labels.instance (reReplaceAll "@.*" "@.*" $labels.name)'
    ' | query | sortByLabel "name" }} {{ .Labels.name }}{{ end }}.{{ end }}'
)
_CRASH_LOOPING = Alert(
    "SystemdUnitCrashLooping",
    f"max by (instance, name) ({_BY_TEMPLATE})",
    "5m",
    "A systemd unit keeps restarting.",
    "{{ $labels.name }} on {{ $labels.instance }} has restarted more than twice in 15 minutes." + _INSTANCES,
    "Whatever depends on the unit is disturbed each time. For the kubelet or CRI-O, that is every pod on the node.",
    "Read the unit's log with `oc adm node-logs NODE -u UNIT`.",
    "Remove the cause that the log shows. If that takes long, drain the node.",
)


def of(state: Object, site: Site) -> list[Alert]:
    working = (
        f"({site.own(series.SUCCESS)} == 1 and time() - {site.own(series.LAST_SUCCESS)} < {2 * series.STALE_AFTER})"
    )
    if state["mode"] == SIDECAR:  # a node_exporter that is down has the platform's own alert
        expected, absent = 'up{job="node-exporter"} == 1', ""
    else:
        expected = site.own("up", f'job="{NAME}"')
        absent = f" or absent({expected})"
    down = Alert(
        "SystemdExporterDown",
        f"(max by (instance) ({expected}) unless on (instance) {working} {node_series.on_a_ready_node(site)}){absent}",
        "15m",
        "The state of systemd's units is not being reported.",
        'The exporter on {{ or $labels.instance "every node" }} is not scraped, or cannot read systemd.',
        "Restarts of units go unnoticed there.",
        f"{verify(ROLE)} It names the pod and the cause.",
        "Follow the fix that it prints. `ansible-playbook blindspot.openshift.reconcile` puts missing objects back.",
        joins_platform=True,
    )
    return [down, *([_CRASH_LOOPING] if state["given"].get("alerts") else ()), *node_series.alerts(site)]
