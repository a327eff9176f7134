"""Asks what the console asks about a Windows pod, its Deployment, its project and its node.

The selectors are those of openshift/console, where release-4.16 and release-4.22 have the same ones. The samples have
the names and labels of windows_exporter 0.31.8's container collector. Only its main branch has the writable layer.
"""

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._kube import stacks
from support import reference, windows_rules

pytestmark = pytest.mark.lab("prometheus_tools")
CORES, MEMORY, DISK = 0.25, 100, 4096
# Each container of a pod reports the counters of the pod's interface, so these are the pod's rates.
RATES = {
    "receive_bytes": 100,
    "transmit_bytes": 50,
    "receive_packets": 10,
    "transmit_packets": 5,
    "receive_packets_dropped": 2,
    "transmit_packets_dropped": 1,
}
NODE = 'instance="n",job="windows-exporter"'
POD, PROJECT = '{namespace="shop",pod="web"}', '{namespace="shop"}'
OWNER = "namespace_workload_pod:kube_pod_owner:relabel"


def samples(stack, containers=(("iis", 6, 70), ("agent", 9, 30))):
    is_platform = stack is stacks.OF_PLATFORM
    place = 'namespace="shop"' if is_platform else 'namespace="blindspot-windows",exported_namespace="shop"'
    source = "" if is_platform else ',prometheus="openshift-monitoring/k8s"'
    series = {
        f'kube_node_info{{node="n",internal_ip="10.0.0.7"{source}}}': "1x10",
        f'{OWNER}{{namespace="shop",pod="web",workload="shop",workload_type="deployment"{source}}}': "1x10",
        f"windows_memory_physical_total_bytes{{{NODE}}}": "8000x10",
        f"windows_memory_available_bytes{{{NODE}}}": "1x10",
    }
    for name, cpu, memory in containers:
        names = f'container_id="containerd://{name}",pod="web",container="{name}"'
        figures = {
            "cpu_usage_seconds_total{": f"0+{cpu}x10",
            "memory_usage_private_working_set_bytes{": f"{memory}x10",
            "storage_writable_layer_usage_bytes{": f"{DISK // len(containers)}x10",
            **{f'network_{what}_total{{interface="eth",': f"0+{rate * 60}x10" for what, rate in RATES.items()},
        }
        series |= {f"windows_container_{start}{names},{place},{NODE}}}": values for start, values in figures.items()}
        series[f'kube_pod_container_info{{{names},namespace="shop"{source}}}'] = "1x10"
    return series


def of_a_pod():
    return {
        'sum by (pod) (container_memory_working_set_bytes{pod="web",container=""})': {'{pod="web"}': MEMORY},
        'pod:container_cpu_usage:sum{pod="web"}': {POD: CORES},
        'pod:container_fs_usage_bytes:sum{pod="web"}': {POD: DISK},
        'pod_interface_network:container_network_receive_bytes:irate5m{pod="web"}': {POD: 100},
        'pod_interface_network:container_network_transmit_bytes_total:irate5m{pod="web"}': {POD: 50},
    }


def of_a_deployment():
    join = f'* on (pod) group_left (workload, workload_type) {OWNER}{{workload="shop",workload_type="deployment"}}'
    figures = {
        'container_memory_working_set_bytes{container!=""}': MEMORY,
        "node_namespace_pod_container:container_cpu_usage_seconds_total:sum_irate": CORES,
        "pod:container_fs_usage_bytes:sum": DISK,
        **{f"irate(container_network_{what}_total[5m])": rate for what, rate in RATES.items()},
    }
    return {f"sum by (pod) ({figure} {join})": {'{pod="web"}': value} for figure, value in figures.items()}


def totals_and_top_consumers(figures):
    return {
        f"topk(25, sum by ({by}) ({figure}))": {labels: value}
        for figure, value in figures.items()
        for by, labels in (("namespace, pod", POD), ("namespace", PROJECT))
    }


def network(where):
    counter = 'rate(container_network_%s_total{container="POD",pod!="",%s}[5m])'
    return {counter % (what, where): RATES[what] for what in ("receive_bytes", "transmit_bytes")}


def of_a_project():
    pods = 'container="",pod!="",namespace="shop"'
    figures = {
        f"avg_over_time(pod:container_cpu_usage:sum{{{pods}}}[5m])": CORES,
        f"avg_over_time(container_memory_working_set_bytes{{{pods}}}[5m])": MEMORY,
        f"pod:container_fs_usage_bytes:sum{{{pods}}}": DISK,
        **network('namespace="shop"'),
    }
    return {'namespace:container_cpu_usage:sum{namespace="shop"}': {PROJECT: CORES}} | totals_and_top_consumers(figures)


def of_a_node():
    here = 'instance=~"10.0.0.7:.*"'
    figures = {
        f'rate(container_cpu_usage_seconds_total{{container="",pod!="",{here}}}[5m])': CORES,
        f'avg_over_time(container_memory_working_set_bytes{{container="",pod!="",{here}}}[5m])': MEMORY,
        f"container_fs_usage_bytes{{{here}}}": DISK,
        **network(here),
    }
    return totals_and_top_consumers(figures)


def assert_graphs(in_force, inputs, expected, folder):
    """A rate's first points come from half-filled windows, so only its steady part is compared."""
    steady = {f"round({query.replace('}[5m])', '}[2m])')}, 0.001)": answer for query, answer in expected.items()}
    windows_rules.assert_answers(in_force, inputs, steady, folder)


def rules_in(name):
    return [rule for group in yaml.safe_load(reference(name).read_text())["spec"]["groups"] for rule in group["rules"]]


ALL = of_a_pod() | of_a_deployment() | of_a_project() | of_a_node()
PLATFORMS, OPERATORS = "hypershift/rules/cmo-prometheus-rule-main.yaml", "windows/wmco-10.22.1-prometheusrule.yaml"


def test_under_user_workload_monitoring_our_rules_alone_fill_every_graph(tmp_path):
    stack = stacks.OF_USER_WORKLOAD
    assert_graphs(windows_rules.ours(stack=stack), samples(stack), ALL, tmp_path)


def test_with_the_platforms_rules_every_graph_is_filled_and_nothing_counts_twice(tmp_path):
    assert_graphs([*windows_rules.ours(), *rules_in(PLATFORMS)], samples(stacks.OF_PLATFORM), ALL, tmp_path)


def test_nothing_counts_twice_with_the_operators_rules_either(tmp_path):
    """Its own rule for a pod's memory fails for a pod with two containers, and leaves out the node's address."""
    theirs = rules_in(OPERATORS)
    expected = {query: answer for query, answer in ALL.items() if not ("memory" in query and "instance=~" in query)}
    inputs = samples(stacks.OF_PLATFORM, [("iis", 15, 100)])
    assert_graphs([*windows_rules.ours(theirs), *theirs, *rules_in(PLATFORMS)], inputs, expected, tmp_path)


def test_we_stand_in_for_the_operators_pod_rules_while_they_find_nothing(tmp_path):
    theirs = rules_in(OPERATORS)
    minimal = {name: one for name, one in samples(stacks.OF_PLATFORM).items() if "kube_pod_container_info" not in name}
    assert_graphs([*windows_rules.ours(theirs), *theirs, *rules_in(PLATFORMS)], minimal, ALL, tmp_path)


def test_our_series_start_no_alert_of_the_platform_and_pass_for_none_of_its_exporters(tmp_path):
    """Its alerts about nodes and containers select these two jobs. The node's memory is full."""
    platform = rules_in(PLATFORMS)
    expected = {
        'count by (alertname) (ALERTS{alertname!="Watchdog"})': {},
        '{job=~"node-exporter|kubelet"}': {},
        'count(ALERTS{alertname="Watchdog"})': {"{}": 1},
    }
    windows_rules.assert_answers([*windows_rules.ours(), *platform], samples(stacks.OF_PLATFORM), expected, tmp_path)
