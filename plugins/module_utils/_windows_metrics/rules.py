"""Recording rules that give Windows nodes the series behind the console's graphs."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.objects import Object
from .._core.run import PLATFORM
from .._kube.stacks import Site
from . import pod_rules
from .series import JOB, either

_OURS = f'job="{JOB}"'
_OLD_MEMORY = "windows_cs_physical_memory_bytes"  # gone in 0.31


def _of_nodes(site: Site) -> list[tuple[str, str]]:
    # Windows counts interrupt and DPC time inside privileged time too, so adding all modes would overstate.
    busy = either(f'rate(PREFIX_cpu_time_total{{{_OURS},mode=~"user|privileged"}}[3m])')
    cores = either(f'PREFIX_cpu_time_total{{{_OURS},mode="idle"}}')
    expressions = {
        "instance:node_cpu:rate:sum": f"sum by (instance) ({busy})",
        "instance:node_num_cpu:sum": f"count by (instance) ({cores})",
        "node_memory_MemTotal_bytes": f"windows_memory_physical_total_bytes{{{_OURS}}} or "
        + either(f"PREFIX_cs_physical_memory_bytes{{{_OURS}}}"),
        "node_memory_MemAvailable_bytes": either(f"PREFIX_memory_available_bytes{{{_OURS}}}")
        + " or "
        + either(f"PREFIX_os_physical_memory_free_bytes{{{_OURS}}}"),
        # The console reads the disks under today's names.
        "windows_logical_disk_size_bytes": f"wmi_logical_disk_size_bytes{{{_OURS}}}",
        "windows_logical_disk_free_bytes": f"wmi_logical_disk_free_bytes{{{_OURS}}}",
    }
    for way, word in (("receive", "received"), ("transmit", "sent")):
        counter = f"node_network_{way}_bytes_total"
        expressions[counter] = either(f"PREFIX_net_bytes_{word}_total{{{_OURS}}}")
        if site.stack.name != PLATFORM:  # there, the platform's own rules take the rate
            rate = f"sum by (instance) (rate({counter}{{{_OURS}}}[3m]))"
            expressions[f"instance:node_network_{way}_bytes:rate:sum"] = rate
    return list(expressions.items())


def objects(site: Site, recorded_elsewhere: Mapping[str, str]) -> list[Object]:
    """`recorded_elsewhere` has the expressions of others' rules, whose series ours must not repeat."""

    def without_repeats(expressions: list[tuple[str, str]]) -> list[Object]:
        rules = []
        for name, expression in expressions:
            theirs = recorded_elsewhere.get(name)
            if theirs is None:
                rules.append({"record": name, "expr": expression})
            elif _OLD_MEMORY in theirs:
                rules.append({"record": name, "expr": f"({expression}) unless on (instance) {_OLD_MEMORY}"})
            elif pod_rules.CONTAINERS in theirs:
                unless = f"unless on (namespace, pod) {pod_rules.CONTAINERS}"
                rules.append({"record": name, "expr": f"({expression}) {unless}"})
        return rules

    of_pods = []
    if site.sees_platform:
        beside = [{"record": name, "expr": expression} for name, expression in pod_rules.of_containers(site)]
        of_pods = [*beside, *without_repeats(pod_rules.of_pods(site))]
    return site.rules(JOB, f"{JOB}.rules", without_repeats(_of_nodes(site)), of_pods)
