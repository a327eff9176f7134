"""The alerts of the role windows_logging, on the series of fluentd/status/blindspot_metrics.rb."""

from __future__ import annotations

from collections.abc import Collection

from .._kube import node_series
from .._kube.alerts import Alert, verify
from .._kube.stacks import Site
from .._windows.alerts import certificate_expiring

_VERIFY = verify("windows_logging")
_RECONCILE = "`ansible-playbook blindspot.openshift.reconcile`"
_LOG = r"fluentd's own log is in `C:\Program Files\blindspot\windows_logging\state\log` on the node."
_IN_FILES = "Lines wait in their files, and are lost if those are deleted meanwhile."
_BY_OUTPUT = "max by (instance, output)"
_WHERE = "{{ $labels.instance }} for the output {{ $labels.output }}"

_OF_A_COLLECTOR = [
    Alert(
        "WindowsLogDeliveryFailing",
        f"{_BY_OUTPUT} (blindspot_logs_failing) == 1",
        "5m",
        "A Windows node cannot deliver its logs.",
        f"Every delivery fails on {_WHERE}.",
        "Records wait in the node's buffer. Nothing is lost until that is full.",
        f"{_VERIFY} The hop `delivery` has the store's answer.",
        f"Mend the store or the way to it. After a change of its address or certificates, run {_RECONCILE}.",
    ),
    Alert(
        "WindowsLogStreamsRefused",
        f"{_BY_OUTPUT} (blindspot_logs_refused_streams) > 0 unless {_BY_OUTPUT} (blindspot_logs_failing) == 1",
        "10m",
        "A store refuses some of a Windows node's logs.",
        f"The store takes some streams and refuses {{{{ $value }}}} on {_WHERE}.",
        f"Their records wait in the node's buffer until their share of it is full. {_IN_FILES}",
        f"{_VERIFY} The hop `streams` names a stream, with the store's answer.",
        "Lift that limit or block in the store, or drop those lines with a filter.",
    ),
    Alert(
        "WindowsLogBufferFilling",
        f"{_BY_OUTPUT} (blindspot_logs_buffer_bytes / blindspot_logs_buffer_limit_bytes) > 0.5",
        "10m",
        "A Windows node's log buffer is over half full.",
        f"The buffer is {{{{ $value | humanizePercentage }}}} full on {_WHERE}.",
        f"When it is full, this output falls behind, or drops records if it is `AtMostOnce`. {_IN_FILES}",
        f"{_VERIFY} If delivery works, the node writes more than the store takes.",
        "Mend the store, raise its limits, drop noisy lines, or raise `windows_logging_buffer_limit_mib`.",
    ),
    Alert(
        "WindowsLogReadingPaused",
        "max by (instance) (blindspot_logs_paused) == 1",
        "10m",
        "A Windows node does not read its logs.",
        "fluentd on {{ $labels.instance }} has no room for more records.",
        _IN_FILES,
        f"{_VERIFY} The cause is a full buffer or a full disk. {_LOG}",
        "Mend the failing output, or free some space. Reading then resumes by itself.",
    ),
    Alert(
        "WindowsLogFileUnreadable",
        "max by (instance) (blindspot_logs_unreadable_files) > 0",
        "10m",
        "A Windows node cannot read some of its logs.",
        "fluentd on {{ $labels.instance }} cannot read {{ $value }} of its files or folders.",
        _IN_FILES,
        f"{_VERIFY} The hop `reading` names each, with the cause.",
        "Give SYSTEM the right to read it, or have its writer share it. If a pod's lines wait for its labels, mend the "
        "node's way to the API server. Reading then resumes by itself.",
    ),
    Alert(
        "WindowsLogRecordsLost",
        f"{_BY_OUTPUT} (increase(blindspot_logs_lost_total[15m])) > 0",
        "",
        "Some of a Windows node's log records will not arrive.",
        f"Records were lost or set aside in the last 15 minutes on {_WHERE}.",
        "The store lacks those records. Those that were set aside are in `rejected.jsonl` on the node.",
        f"{_VERIFY} The hops `lost` and `rejected` have the latest reason.",
        "Remove that cause, and run `ansible-playbook blindspot.openshift.windows_logging_resend` for the records that "
        "were set aside. The alert ends 15 minutes after the last loss.",
    ),
    Alert(
        "WindowsLogCredentialExpiring",
        "min by (instance, output, credential) (blindspot_logs_credential_expiry_timestamp_seconds)"
        " - time() < 14 * 86400",
        "1h",
        "A certificate with which a Windows node delivers logs expires within two weeks.",
        f"The {{{{ $labels.credential }}}} certificate expires soon on {_WHERE}.",
        "Once it has expired, delivery fails.",
        f"{_VERIFY} The hop `certificate` has the date, and tells whether the cluster has a newer one.",
        f"Renew it where it comes from, and run {_RECONCILE}. Give it again if it came from a variable.",
    ),
    Alert(
        "WindowsLogTokenInvalid",
        'max by (instance, state) (blindspot_logs_token_state{state=~"expired|refused|missing"}) == 1',
        "5m",
        "A Windows node has no valid token.",
        "The token of {{ $labels.instance }} is {{ $labels.state }}. One expires when its node has been off, or cut "
        "off from the API server, for too long, and one is refused once its ServiceAccount has been deleted.",
        "Records for a LokiStack wait in the node's buffer, and other records lack their pod's labels.",
        f"{_VERIFY} The hop `token` has the cause.",
        f"Run {_RECONCILE}, which gives the node a new token.",
    ),
    Alert(
        "WindowsLogTokenNotRenewed",
        'max by (instance) (blindspot_logs_token_state{state="failing"}) == 1',
        "1h",
        "A Windows node cannot renew its token.",
        "The API server does not give {{ $labels.instance }} a new token.",
        "None until the token expires, which is at most 30 days after its last renewal.",
        f"{_VERIFY} The hop `token` has the API server's answer.",
        f"Mend the node's way to the API server. If its rights are gone, run {_RECONCILE}.",
    ),
    certificate_expiring("WindowsLogMetricsCertificateExpiring", "windows_logging", "windows-logging"),
]


def of(site: Site, unwatched: Collection[str]) -> list[Alert]:
    """`unwatched` are the nodes that have no metrics on purpose."""
    up, on_a_ready_node = site.own("up", 'job="windows-logging"'), node_series.on_a_ready_node(site)
    down = Alert(
        "WindowsLogCollectorDown",
        f"max by (instance) ({up}) == 0 {on_a_ready_node}",
        "5m",
        "A Windows node's log collector cannot be scraped.",
        "The Node {{ $labels.instance }} is ready, but its fluentd does not answer Prometheus.",
        f"If fluentd has stopped, no logs leave the node. {_IN_FILES}",
        f"{_VERIFY} It tells a stopped service from a firewall. {_LOG}",
        f"Run {_RECONCILE}, which starts the service and follows a new address.",
        joins_platform=True,
    )
    not_collected = Alert(
        "WindowsNodeLogsNotCollected",
        f"{node_series.windows_nodes(site, unwatched)} unless on (instance) {up} {on_a_ready_node}",
        "30m",
        "A Windows node has no log collector.",
        "The Node {{ $labels.instance }} is ready, but windows_logging is not installed on it.",
        "None of the node's logs reach the store, and they are lost when they are rotated or the node goes.",
        f"{_VERIFY} The node is probably new, or has replaced another.",
        f"Add the node to the inventory, and run {_RECONCILE}. To leave it out on purpose, also set "
        "`windows_logging_state: absent` for it.",
        joins_platform=True,
    )
    return [down, *_OF_A_COLLECTOR, not_collected, *node_series.alerts(site)]
