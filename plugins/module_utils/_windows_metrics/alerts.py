"""The alerts of the role windows_monitoring."""

from __future__ import annotations

from collections.abc import Collection

from .._kube import node_series
from .._kube.alerts import Alert, verify
from .._kube.stacks import Site
from .._windows.alerts import certificate_expiring
from .series import JOB
from .settings import ROLE

_ALL = f'job="{JOB}"'
_FREE, _SIZE = (f'windows_logical_disk_{name}_bytes{{{_ALL},volume=~"[A-Z]:"}}' for name in ("free", "size"))
_NO_GRAPHS = "The console has no graphs for the node and its pods, and no alert about it can fire."

ON_REQUEST = [
    Alert(
        "WindowsNodeDiskFillingUp",
        f"min by (instance, volume) ({_FREE} / {_SIZE} < 0.05 "
        f"or {_FREE} / {_SIZE} < 0.15 and predict_linear({_FREE}[6h], 24 * 3600) < 0)",
        "30m",
        "A Windows node's disk is nearly full.",
        "{{ $labels.volume }} on {{ $labels.instance }} has {{ $value | humanizePercentage }} left.",
        "The kubelet evicts pods from a full disk, and logs can no longer be buffered.",
        "It fires below 5%, or below 15% if the last six hours' trend fills the disk within a day. On the node, "
        "look at the container images and at `C:\\var\\log`.",
        "Delete what is not needed, or enlarge the disk.",
    ),
    Alert(
        "WindowsNodeMemoryHighUtilization",
        f"max by (instance) (1 - node_memory_MemAvailable_bytes{{{_ALL}}} "
        f"/ node_memory_MemTotal_bytes{{{_ALL}}}) > 0.9",
        "15m",
        "A Windows node is short of memory.",
        "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its memory.",
        "Windows pages to its disk instead of ending a process, so all pods on the node slow down.",
        "Find the largest pods with `oc adm top pods -A --sort-by=memory`.",
        "Give the pods memory requests and limits, move some, or add memory.",
    ),
]


def always(site: Site, left_out: Collection[str]) -> list[Alert]:
    ours, on_a_ready_node = f'up{{{_ALL},namespace="{site.namespace}"}}', node_series.on_a_ready_node(site)
    # Rules that cannot see the operator's exporter leave its nodes to the platform's alert TargetDown.
    expected = node_series.windows_nodes(site, left_out, 'wmco="false"')
    down = Alert(
        "WindowsExporterDown",
        f"max by (instance) ({ours}) == 0 {on_a_ready_node}",
        "10m",
        "A Windows node's exporter cannot be scraped.",
        "The Node {{ $labels.instance }} is ready, but its exporter does not answer Prometheus.",
        _NO_GRAPHS,
        f"{verify(ROLE)} It tells a stopped service from a firewall, a changed address and an expired certificate.",
        "Run `ansible-playbook blindspot.openshift.reconcile`, which starts the service and follows a new address.",
        joins_platform=True,
    )
    not_monitored = Alert(
        "WindowsNodeNotMonitored",
        f"{expected} unless on (instance) ({ours} or {site.platforms('up', _ALL)} == 1) {on_a_ready_node}",
        "30m",
        "A Windows node sends no metrics.",
        "The Node {{ $labels.instance }} has neither our exporter nor a working one of its operator.",
        _NO_GRAPHS,
        f"{verify(ROLE)} That also follows the exporter of the Windows Machine Config Operator.",
        "Add the node to the inventory, and run `ansible-playbook blindspot.openshift.reconcile`.",
        joins_platform=True,
    )
    expiring = certificate_expiring("WindowsExporterCertificateExpiring", ROLE, JOB)
    return [down, expiring, not_monitored, *node_series.alerts(site)]
