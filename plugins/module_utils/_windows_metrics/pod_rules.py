"""Gives Windows pods the series that cAdvisor gives Linux pods, with the labels by which the console picks them.

As there, a figure comes once with its container's name and once without, and a pod's network has the container "POD".
"""

from __future__ import annotations

from .._core.run import PLATFORM
from .._kube.stacks import Site
from .series import JOB, either
from .settings import DEFAULT_PORT

CONTAINERS = "kube_pod_container_info"  # dropped by the collection profile `minimal`
NAMES = "container_id:windows_container:info"
_CPU, _MEMORY = "cpu_usage_seconds_total", "memory_usage_private_working_set_bytes"
_NETWORK = [
    f"network_{way}_{what}_total" for way in ("receive", "transmit") for what in ("bytes", "packets", "packets_dropped")
]
_IRATES = {
    "network_receive_bytes_total": "pod_interface_network:container_network_receive_bytes:irate5m",
    "network_transmit_bytes_total": "pod_interface_network:container_network_transmit_bytes_total:irate5m",
}
Rules = list[tuple[str, str]]


def _exported(site: Site, name: str, around: str = "%s", *matchers: str) -> str:
    return either(around % site.own(f"PREFIX_container_{name}", f'job="{JOB}"', *matchers))


def _copied(expression: str, target: str, source: str, text: str = "$1") -> str:
    return f'label_replace({expression}, "{target}", "{text}", "{source}", "(.*)")'


def _names(site: Site) -> str:
    """From 0.31 the exporter names a container's pod. Where it does not, only kube-state-metrics can."""
    pod = "container_id, namespace, pod, container"
    own = _copied(_exported(site, _CPU, "%s", 'pod!=""'), "namespace", site.stack.exported_namespace)
    containers, nodes = (
        site.platforms(CONTAINERS, 'container_id!=""'),
        site.platforms("kube_node_info", 'internal_ip!=""'),
    )
    listed = f"max by ({pod}) ({containers})"
    joined = f"({_exported(site, _CPU)}) * on (container_id) group_left (namespace, pod, container) {_one(listed)}"
    named = _copied(f"min by ({pod}, instance) (({own} or on (container_id) {joined}) >= bool 0)", "node", "instance")
    # A node's page finds its pods by an `instance` that starts with the node's address.
    addresses = _one(
        _copied(f"max by (node, internal_ip) ({nodes})", "instance", "internal_ip", f"$1:{DEFAULT_PORT}"), "node"
    )
    return f"{named} * on (node) group_left (instance) {addresses} or on (container_id) {named}"


def _one(expression: str, by: str = "container_id") -> str:
    """Keeps a join one-to-one while two series overlap."""
    return f"topk by ({by}) (1, {expression})"


def _named(site: Site, name: str, around: str = "%s") -> str:
    figures = f"max by (container_id, interface) ({_exported(site, name, around)})"
    names = _one(NAMES if site.stack.name == PLATFORM else f'{NAMES}{{prometheus=""}}')
    return f"{figures} * on (container_id) group_left (namespace, pod, container, node, instance) {names}"


def _of_interface(site: Site, name: str, around: str = "%s") -> str:
    """Each container of a pod repeats the counters of the pod's interface."""
    return f"max by (namespace, pod, node, instance, interface) ({_named(site, name, around)})"


def of_containers(site: Site) -> Rules:
    """No other rule makes these."""
    cpu, irate = _named(site, _CPU), _named(site, _CPU, "irate(%s[5m])")
    return [
        (NAMES, _names(site)),
        ("container_cpu_usage_seconds_total", cpu),
        ("container_cpu_usage_seconds_total", f"max without (container) ({cpu})"),
        (
            "node_namespace_pod_container:container_cpu_usage_seconds_total:sum_irate",
            f"sum by (namespace, pod, container, node) ({irate})",
        ),
        ("container_memory_working_set_bytes", _named(site, _MEMORY)),
        ("container_fs_usage_bytes", _named(site, "storage_writable_layer_usage_bytes")),
        *((f"container_{name}", _copied(_of_interface(site, name), "container", "pod", "POD")) for name in _NETWORK),
    ]


def of_pods(site: Site) -> Rules:
    """The Windows Machine Config Operator may make these too."""
    rules = [("container_memory_working_set_bytes", f"max without (container) ({_named(site, _MEMORY)})")]
    rules += [
        (record, f"sum by (namespace, pod) ({_of_interface(site, name, 'irate(%s[5m])')})")
        for name, record in _IRATES.items()
    ]
    return rules if site.stack.name == PLATFORM else [*rules, *_as_the_platform_would(site)]


def _as_the_platform_would(site: Site) -> Rules:
    """Its own rules make these from the series above, but only from those in its own Prometheus."""
    cpu, of_project = _named(site, _CPU, "rate(%s[5m])"), "namespace:container_cpu_usage:sum"
    disk = _named(site, "storage_writable_layer_usage_bytes")
    return [
        ("pod:container_cpu_usage:sum", f"sum by (namespace, pod) ({cpu})"),
        ("pod:container_fs_usage_bytes:sum", f"sum by (namespace, pod) ({disk})"),
        (of_project, f"sum by (namespace) ({cpu}) unless on (namespace) {site.platforms(of_project)}"),
    ]
