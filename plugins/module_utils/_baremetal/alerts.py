"""The alerts of the role baremetal_hw."""

from __future__ import annotations

from .._core.objects import Object
from . import names
from .settings import Settings

HOST = "host, host_namespace, node"
# Telemetry sends Red Hat a firing alert's labels. `part`, `old` and `new` hold serial numbers and addresses.
CHANGE = f"{HOST}, source, component, change, change_id"
_SERIES = "baremetal_hw_change_timestamp_seconds"
DAEMON_SUCCESS = "baremetal_hw_daemon_last_success_timestamp_seconds"
DAEMON_PATIENCE = 120


def _changes(duration: int) -> str:
    """An accepted change ends its alert at once, yet a firing alert outlasts a restart of the collector."""
    series = f'{_SERIES}{{change_id!=""}}'  # during an upgrade, the earlier collector's have none
    firing = f'ALERTS{{alertname="{names.CHANGED_ALERT}",alertstate="firing"}}'
    # Only a report from after the change ends the alert: an uninstalled collector's series linger for five minutes.
    last_report = "scalar(max(timestamp(baremetal_hw_hosts)) or vector(0))"
    held = f"last_over_time({series}[1h]) > {last_report} and on ({CHANGE}) {firing}"
    return f"time() - max by ({CHANGE}) ({series} or ({held})) < {duration}"


def rules(settings: Settings, namespace: str, runbook_url: str) -> list[Object]:
    def alert(name: str, expression: str, wait: str, summary: str, description: str) -> Object:
        return {
            "alert": name,
            "expr": expression,
            **({"for": wait} if wait else {}),
            "labels": {"severity": "warning", "namespace": namespace},
            "annotations": {"summary": summary, "description": description, "runbook_url": runbook_url},
        }

    wanted = [
        alert(
            names.CHANGED_ALERT,
            _changes(settings.alert_duration),
            "",
            "A server's hardware has changed.",
            "{{ $found := printf `topk(1, last_over_time("
            f"{_SERIES}"
            "{change_id=%q}[1h]))` $labels.change_id | query }}"
            "On the host {{ $labels.host }}, {{ $labels.component }}"
            "{{ range $found }}{{ if ne .Labels.part .Labels.component }} {{ .Labels.part }}{{ end }}{{ end }} "
            "was {{ $labels.change }}, according to {{ $labels.source }} data."
            "{{ range $found }} Old: {{ .Labels.old }}. New: {{ .Labels.new }}.{{ end }} If this was "
            "intended, run the playbook blindspot.openshift.baremetal_hw_accept with "
            "-e baremetal_hw_accept_hosts={{ $labels.host }}",
        ),
        alert(
            "BareMetalHardwareCollectorDown",
            "absent(max_over_time(baremetal_hw_collector_healthy[1m]) == 1)",
            "5m",
            "Hardware changes are not being detected.",
            f"The Deployment {names.COLLECTOR} is not scraped, or cannot follow the API server. "
            "Changes that happen meanwhile alert once it is back.",
        ),
        alert(
            "BareMetalHardwareBaselineUnreadable",
            "max by (configmap, reason) (last_over_time(baremetal_hw_baseline_unreadable[1m]))",
            "",
            "A part of the hardware baseline cannot be read.",
            "The ConfigMap {{ $labels.configmap }} cannot be read ({{ $labels.reason }}), so changes on its hosts "
            "go unnoticed. It is left as it is until you restore or reset it.",
        ),
        alert(
            "BareMetalHardwareBaselineUnsaved",
            "max by (configmap) (last_over_time(baremetal_hw_baseline_unsaved[1m]))",
            "15m",
            "A part of the hardware baseline cannot be saved.",
            "The collector cannot write the ConfigMap {{ $labels.configmap }}, so a restart would lose the history "
            "of its new hosts. The collector's log has the cause.",
        ),
    ]
    last_success = f"max by (node) (last_over_time({DAEMON_SUCCESS}[1h]))"
    if settings.daemon:
        wanted += [
            alert(
                "BareMetalHardwareDaemonDown",
                "max by (node) (last_over_time(baremetal_hw_daemon_expected[1m])) == 1 "
                f"unless on (node) time() - {last_success} < {DAEMON_PATIENCE}",
                "5m",
                "A node's live hardware is not being reported.",
                f"The Node {{{{ $labels.node }}}} is ready, but its {names.DAEMON} does not report. "
                "Its live hardware data is stale or missing.",
            ),
            {
                # The daemons write only on a change, so the collector cannot know when they last looked.
                "record": "baremetal_hw_observed_timestamp_seconds",
                "expr": f'max by ({HOST}, source) (baremetal_hw_system_info{{source="{names.LIVE}"}}) '
                f"* on (node) group_left () ({last_success} > 0)",
            },
        ]
    return wanted
