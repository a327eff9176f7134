"""A node with 2 cores: 30 s of every minute busy on one, and 15 s on the other."""

import re

import pytest

from support import reference, windows_rules

pytestmark = pytest.mark.lab("prometheus_tools")
NODE = 'instance="n",job="windows-exporter"'
SECONDS_A_MINUTE = {
    "0": {"idle": 30, "user": 20, "privileged": 10, "dpc": 3, "interrupt": 2},
    "1": {"idle": 45, "user": 9, "privileged": 6, "dpc": 1, "interrupt": 0},
}
COMMON = {
    **{
        f'cpu_time_total{{core="{core}",mode="{mode}",NODE}}': f"0+{step}x10"
        for core, modes in SECONDS_A_MINUTE.items()
        for mode, step in modes.items()
    },
    'net_bytes_received_total{nic="a",NODE}': "0+600x10",
    'net_bytes_sent_total{nic="a",NODE}': "0+60x10",
}
OLD = {
    "cs_physical_memory_bytes{NODE}": "8000x10",
    "os_physical_memory_free_bytes{NODE}": "3000x10",
    'container_cpu_usage_seconds_total{container_id="c1",namespace="openshift-windows",NODE}': "0+6x10",
    'container_cpu_usage_seconds_total{container_id="c2",namespace="openshift-windows",NODE}': "0+9x10",
    'container_memory_usage_private_working_set_bytes{container_id="c1",namespace="openshift-windows",NODE}': "70x10",
    'container_memory_usage_private_working_set_bytes{container_id="c2",namespace="openshift-windows",NODE}': "30x10",
}
NEW = {
    "memory_physical_total_bytes{NODE}": "8000x10",
    "memory_available_bytes{NODE}": "3000x10",
    **{
        name.replace('"openshift-windows"', f'"shop",pod="web",container={name.partition("=")[2][:4]}'): values
        for name, values in OLD.items()
        if "container" in name
    },
}
# It reads a container's pod from containerd's files once, and keeps empty labels if that fails.
PARTLY_NAMED = {
    **{name: values for name, values in NEW.items() if '"c2"' not in name},
    **{name: values for name, values in OLD.items() if '"c2"' in name},
}
SERIES = {
    "0.12": ("wmi", {**COMMON, **OLD}),
    "0.25": ("windows", {**COMMON, **OLD}),
    "0.25 with memory": ("windows", {**COMMON, **OLD, "memory_available_bytes{NODE}": "3000x10"}),
    "0.30": ("windows", {**COMMON, **OLD, "memory_physical_total_bytes{NODE}": "8000x10"}),
    "0.31": ("windows", {**COMMON, **NEW}),
    "0.31, one container unnamed": ("windows", {**COMMON, **PARTLY_NAMED}),
}
EXPECTED = {
    "round(instance:node_cpu:rate:sum, 0.001)": ('{instance="n"}', 0.75),
    "instance:node_num_cpu:sum + 0": ('{instance="n"}', 2),
    "node_memory_MemTotal_bytes - node_memory_MemAvailable_bytes": (f"{{{NODE}}}", 5000),
    "round(sum by (instance) (rate(node_network_receive_bytes_total[3m])))": ('{instance="n"}', 10),
    "round(sum by (instance) (rate(node_network_transmit_bytes_total[3m])))": ('{instance="n"}', 1),
    'round(sum by (pod) (rate(container_cpu_usage_seconds_total{container=""}[3m])), 0.001)': ('{pod="web"}', 0.25),
    'sum by (namespace, pod) (container_memory_working_set_bytes{container=""})': ('{namespace="shop",pod="web"}', 100),
}

OF_PODS = [expression for expression in EXPECTED if "container" in expression]
# The collection profile `minimal` drops these.
CONTAINER_INFO = {
    f'kube_pod_container_info{{container_id="{one}",namespace="shop",pod="web",container="{one}",from="{by}"}}': "1x10"
    for one, by in (("c1", "a"), ("c1", "b"), ("c2", "a"))
}


def scraped(version):
    prefix, series = SERIES[version]
    return {f"{prefix}_{name.replace('NODE', NODE)}": values for name, values in series.items()}


@pytest.mark.parametrize("version", SERIES)
def test_the_consoles_series(version, tmp_path):
    assert_recorded({**scraped(version), **CONTAINER_INFO}, tmp_path)


def test_under_the_profile_minimal_the_exporter_names_the_pods(tmp_path):
    assert_recorded(scraped("0.31"), tmp_path)


def test_under_the_profile_minimal_an_old_exporter_has_its_node_graphs_and_invents_no_pod(tmp_path):
    assert_recorded(scraped("0.25"), tmp_path, absent=OF_PODS)


def assert_recorded(inputs, tmp_path, absent=()):
    expected = {query: {} if query in absent else dict([sample]) for query, sample in EXPECTED.items()}
    windows_rules.assert_answers(windows_rules.ours(), inputs, expected, tmp_path)


@pytest.mark.parametrize(("version", "release"), [("0.25", "0.25.1"), ("0.31", "0.31.8")])
def test_the_real_exporter_has_the_names_used_above(version, release):
    real = reference(f"windows/windows_exporter-{release}-e2e-output.txt").read_text()
    names = {name.partition("{")[0] for name in SERIES[version][1] if not name.startswith("container")}
    assert names <= set(re.findall(r"# TYPE windows_(\w+)", real))
