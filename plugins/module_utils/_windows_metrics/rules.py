"""Recording rules that give Windows nodes the series behind the console's graphs."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.objects import Object

JOB = "windows-exporter"
_OURS = f'job="{JOB}"'
_OLD_MEMORY = "windows_cs_physical_memory_bytes"  # gone in 0.31
_CONTAINERS = "kube_pod_container_info"  # dropped by the collection profile `minimal`


def _either(template: str) -> str:
    """An expression for today's metric prefix, and for the one of versions before 0.13."""
    return " or ".join(template.replace("PREFIX", prefix) for prefix in ("windows", "wmi"))


def _per_pod(template: str) -> str:
    """From 0.31 the exporter names a container's pod. Where it does not, only kube-state-metrics can."""
    named = template.replace("PREFIX", "windows").replace(_OURS, f'{_OURS},pod!=""')
    # `max` keeps the join one-to-one while two series overlap.
    pods = f'max by (container_id, namespace, pod) ({_CONTAINERS}{{container_id!=""}})'
    joined = f"sum by (container_id) ({_either(template)}) * on (container_id) group_left (namespace, pod) {pods}"
    return f"sum by (namespace, pod) ({named} or on (container_id) {joined})"


def _expressions() -> dict[str, str]:
    # Windows counts interrupt and DPC time inside privileged time too, so adding all modes would overstate.
    busy = _either(f'rate(PREFIX_cpu_time_total{{{_OURS},mode=~"user|privileged"}}[3m])')
    cores = _either(f'PREFIX_cpu_time_total{{{_OURS},mode="idle"}}')
    return {
        "instance:node_cpu:rate:sum": f"sum by (instance) ({busy})",
        "instance:node_num_cpu:sum": f"count by (instance) ({cores})",
        "node_memory_MemTotal_bytes": f"windows_memory_physical_total_bytes{{{_OURS}}} or "
        + _either(f"PREFIX_cs_physical_memory_bytes{{{_OURS}}}"),
        "node_memory_MemAvailable_bytes": _either(f"PREFIX_memory_available_bytes{{{_OURS}}}")
        + " or "
        + _either(f"PREFIX_os_physical_memory_free_bytes{{{_OURS}}}"),
        # Counters as they are: the platform's own rules take the rate.
        "node_network_receive_bytes_total": _either(f"PREFIX_net_bytes_received_total{{{_OURS}}}"),
        "node_network_transmit_bytes_total": _either(f"PREFIX_net_bytes_sent_total{{{_OURS}}}"),
        # The console reads the disks under today's names.
        "windows_logical_disk_size_bytes": f"wmi_logical_disk_size_bytes{{{_OURS}}}",
        "windows_logical_disk_free_bytes": f"wmi_logical_disk_free_bytes{{{_OURS}}}",
        "pod:container_cpu_usage:sum": _per_pod(f"rate(PREFIX_container_cpu_usage_seconds_total{{{_OURS}}}[5m])"),
        "container_memory_working_set_bytes": _per_pod(
            f"PREFIX_container_memory_usage_private_working_set_bytes{{{_OURS}}}"
        ),
    }


def group(recorded_elsewhere: Mapping[str, str] | None = None) -> Object:
    """`recorded_elsewhere` has the expressions of others' rules. Two rules must not make one series."""
    rules = []
    for name, expression in _expressions().items():
        theirs = (recorded_elsewhere or {}).get(name)
        if theirs is None:
            rules.append({"record": name, "expr": expression})
        elif _OLD_MEMORY in theirs:
            rules.append({"record": name, "expr": f"({expression}) unless on (instance) {_OLD_MEMORY}"})
        elif _CONTAINERS in theirs:
            rules.append({"record": name, "expr": f"({expression}) unless on (namespace, pod) {_CONTAINERS}"})
    return {"name": "windows-exporter.rules", "rules": rules}
