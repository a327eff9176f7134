"""Each alert through promtool: it fires for its fault, and stays quiet during a rollout. A step is one minute."""

import re
import subprocess

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import alerts as hypershift
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.mirror import objects as mirror
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import node_series
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.alerts import objects
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.stacks import (
    OF_PLATFORM,
    OF_USER_WORKLOAD,
    Site,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import alerts as systemd
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import scrape_login
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import alerts as logs
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics import alerts as metrics

pytestmark = pytest.mark.lab("prometheus_tools")
MINUTES = 75
UP, DOWN, ALWAYS_0 = "1x80", "1x5 0x75", "0x80"
RESTART = "1x10 0x3 1x70"  # down for four minutes
PLANES = {"planes": {"clusters-old": {"id": "old"}, "clusters-late": {"id": "late", "waits": "x"}}, "layouts": {"a": 1}}
ADOPTING = {"adoption": PLANES, "telemetry": {"selectors": []}}
SITE = Site(OF_PLATFORM, "openshift-windows")
ALERTS = {
    "": [
        *(*metrics.always(SITE, ["left.out"]), *metrics.ON_REQUEST, *logs.of(SITE, ["left.out"])),
        *systemd.of({"mode": "daemonset", "given": {"alerts": True}}, SITE),
        *hypershift.of(SITE, {"given": {"fleet_alerts": True}, "features": {**ADOPTING, "fleet": {}}}),
        *node_series.alerts(Site(OF_USER_WORKLOAD, "blindspot-windows", sees_platform=False)),
    ],
    "otherwise": [
        *systemd.of({"mode": "sidecar", "given": {}}, SITE),
        *hypershift.of(SITE, {"given": {"clusters": ["new"]}, "features": {"adoption": PLANES}}),
    ],
    "managed": hypershift.of_agent(SITE),
}
EXPORTER = 'up{job="windows-exporter",namespace="openshift-windows",instance="n"}'
COLLECTOR, OUTPUT = 'up{job="windows-logging",instance="n"}', '{instance="n",output="store"}'
NOT_READY = {'kube_node_status_condition{condition="Ready",status="true",node="n"}': ALWAYS_0}
WINDOWS = {'kube_node_info{node="n",os_image="Windows Server 2022"}': UP}
DISK, NODE = '{job="windows-exporter",instance="n",volume="C:"}', '{job="windows-exporter",instance="n"}'
QUEUE = '{namespace="openshift-user-workload-monitoring",remote_name="blindspot-telemetry"}'
SENT = f"prometheus_remote_storage_queue_highest_sent_timestamp_seconds{QUEUE}"
FAILING = 'hypershift_fleet_failing_condition{{kind="{}",condition="{}",namespace="clusters",name="a"}}'
UNAVAILABLE, UNREADY = FAILING.format("HostedCluster", "Available"), FAILING.format("NodePool", "Ready")
COLLECTING = {'systemd_exporter_last_success_timestamp_seconds{instance="n"}': "0+60x80"}
SUCCESS, EXPIRY = (
    'systemd_exporter_collection_success{instance="n"}',
    "blindspot_logs_credential_expiry_timestamp_seconds",
)
MIRROR = f'{{job="{mirror.PROGRAM}"}}'
TOKEN = 'blindspot_logs_token_state{{instance="n",state="{}"}}'
FLEET, DISCOVERY = "hypershift_fleet_api_up", "blindspot_agent_discovery_up"
REFUSED = 'blindspot_agent_keys_refused{plane="clusters-new"}'


def cluster(cluster_id, version="4.21.0"):
    return (
        f'hypershift_fleet_hostedcluster_info{{namespace="clusters",name="a",_id="{cluster_id}",version="{version}"}}'
    )


def plane(name):
    return f'kube_deployment_spec_replicas{{namespace="{name}",deployment="control-plane-operator"}}'


def buffered(values):
    return {f"blindspot_logs_buffer_bytes{OUTPUT}": values, f"blindspot_logs_buffer_limit_bytes{OUTPUT}": "100x80"}


def disk(free):
    return {f"windows_logical_disk_free_bytes{DISK}": free, f"windows_logical_disk_size_bytes{DISK}": "1000x80"}


def expiring(job):
    series = f'{scrape_login.EXPIRY}{{job="{job}"}}'
    return [{series: "864000x80"}], [{series: "864000x20 8640000x60"}]


def memory(available):
    return {f"node_memory_MemAvailable_bytes{NODE}": available, f"node_memory_MemTotal_bytes{NODE}": "100x80"}


# For each alert: the series for which it fires, and those for which it never does.
CASES = {
    "WindowsExporterDown": ([{EXPORTER: DOWN}], [{EXPORTER: RESTART}, {EXPORTER: DOWN, **NOT_READY}]),
    "WindowsNodeNotMonitored": (
        [WINDOWS, {**WINDOWS, EXPORTER.replace("openshift-windows", "kube-system"): ALWAYS_0}],
        [
            {**WINDOWS, EXPORTER: "_x20 0x60"},
            {**WINDOWS, EXPORTER.replace("openshift-windows", "kube-system"): RESTART},
        ],
    ),
    "WindowsNodeLogsNotCollected": (
        [WINDOWS, {name.replace('"n"', '"left-out"'): UP for name in WINDOWS}],
        [
            {**WINDOWS, COLLECTOR: "_x20 0x60"},
            {**WINDOWS, **NOT_READY},
            {name.replace('"n"', '"left.out"'): UP for name in WINDOWS},
        ],
    ),
    "WindowsNodeDiskFillingUp": ([disk("40x80"), disk("140-1x80")], [disk("140x80"), disk("500x9 40x9 500x62")]),
    "WindowsNodeMemoryHighUtilization": ([memory("5x80")], [memory("50x9 5x9 50x62")]),
    "WindowsLogCollectorDown": ([{COLLECTOR: DOWN}], [{COLLECTOR: RESTART}, {COLLECTOR: DOWN, **NOT_READY}]),
    "WindowsLogDeliveryFailing": (
        [{f"blindspot_logs_failing{OUTPUT}": UP}],
        [{f"blindspot_logs_failing{OUTPUT}": "0x9 1x3 0x70"}],
    ),
    "WindowsLogStreamsRefused": (
        [{f"blindspot_logs_refused_streams{OUTPUT}": UP}],
        [
            {f"blindspot_logs_refused_streams{OUTPUT}": "0x9 1x3 0x70"},
            {f"blindspot_logs_refused_streams{OUTPUT}": UP, f"blindspot_logs_failing{OUTPUT}": UP},
        ],
    ),
    "WindowsLogBufferFilling": ([buffered("0+1x80")], [buffered("0x9 90x5 0x70")]),
    "WindowsLogReadingPaused": ([{"blindspot_logs_paused": UP}], [{"blindspot_logs_paused": "0x9 1x3 0x70"}]),
    "WindowsLogFileUnreadable": (
        [{"blindspot_logs_unreadable_files": UP}],
        [{"blindspot_logs_unreadable_files": "0x9 1x3 0x70"}],
    ),
    "WindowsLogRecordsLost": (
        [{f"blindspot_logs_lost_total{OUTPUT}": "0x70 3x10"}],
        [{f"blindspot_logs_lost_total{OUTPUT}": "3x10 _x2 0x70"}],
    ),
    "WindowsLogCredentialExpiring": ([{EXPIRY: "864000x80"}], [{EXPIRY: "864000x20 8640000x60"}]),
    "WindowsLogTokenInvalid": (
        [{TOKEN.format(state): UP} for state in ("expired", "refused", "missing")],
        [{TOKEN.format("ok"): UP, TOKEN.format("refused"): "0x9 1x3 0x70"}],
    ),
    "WindowsLogTokenNotRenewed": ([{TOKEN.format("failing"): UP}], [{TOKEN.format("failing"): "0x9 1x30 0x40"}]),
    "WindowsExporterCertificateExpiring": expiring("windows-exporter"),
    "WindowsLogMetricsCertificateExpiring": expiring("windows-logging"),
    "NodeListDown": ([{}, {"blindspot_node_list_up": DOWN}], [{"blindspot_node_list_up": RESTART}]),
    "SystemdExporterDown": (
        [{}, {'up{job="systemd-exporter",instance="n"}': UP, SUCCESS: DOWN, **COLLECTING}],
        [{'up{job="systemd-exporter",instance="n"}': RESTART, SUCCESS: RESTART, **COLLECTING}],
    ),
    "SystemdExporterDown otherwise": (
        [{'up{job="node-exporter",instance="n"}': UP, SUCCESS: UP, **dict.fromkeys(COLLECTING, ALWAYS_0)}],
        [{'up{job="node-exporter",instance="n"}': UP, SUCCESS: RESTART, **COLLECTING}],
    ),
    "SystemdUnitCrashLooping": (
        [{"systemd_service_restart_total": "0+1x80"}],
        [{"systemd_service_restart_total": "0x20 1x60"}],
    ),
    "ControlPlaneNotAdopted": (
        [{cluster("new"): UP}, {cluster("late"): UP}],
        [{cluster("old"): UP}, {cluster("new"): UP, UNAVAILABLE: UP}],
    ),
    "ControlPlaneNotAdopted otherwise": (
        [{plane("clusters-new"): UP}],
        [{plane("clusters-old"): UP, plane("clusters-unwanted"): UP}],
    ),
    "ControlPlaneNotAdopted managed": ([{REFUSED: UP}], [{REFUSED: "0x9 1x5 0x70"}]),
    "ControlPlaneDiscoveryStale managed": ([{DISCOVERY: DOWN}], [{DISCOVERY: RESTART}]),
    "HostedClusterMetricsStale": ([{}, {FLEET: DOWN}], [{FLEET: RESTART}]),
    "ControlPlaneMirrorDown": ([{}], [{f"up{MIRROR}": RESTART}]),
    "ControlPlaneMirrorStale": (
        [{f"hypershift_mirror_in_sync{MIRROR}": DOWN}],
        [{f"hypershift_mirror_in_sync{MIRROR}": RESTART}],
    ),
    "ControlPlaneTelemetryFailing": (
        [
            {},  # someone has turned user workload monitoring off
            {SENT: ALWAYS_0},
            {
                SENT: "0+60x80",
                **{f"prometheus_remote_storage_samples{part}_total{QUEUE}": "0+9x80" for part in ("", "_failed")},
            },
        ],
        [{SENT: "0+60x20 0x3 1500+60x60"}],
    ),
    "ControlPlaneTelemetryFailing managed": (
        [{}, {"blindspot_agent_delivering": DOWN, "blindspot_agent_targets": UP}],
        [{"blindspot_agent_delivering": RESTART, "blindspot_agent_targets": UP}, {"blindspot_agent_delivering": DOWN}],
    ),
    "HostedClusterUnavailable": (
        [{cluster("a"): UP, UNAVAILABLE: UP}],
        [{cluster("a", ""): UP, UNAVAILABLE: UP}, {cluster("a"): UP, UNAVAILABLE: "1x3 stale"}],
    ),
    "NodePoolNotReady": ([{UNREADY: UP}], [{UNREADY: UP, FAILING.format("NodePool", "UpdatingVersion"): UP}]),
}


def test_every_alert_has_a_case():
    assert {alert.name for alerts in ALERTS.values() for alert in alerts} == {name.split()[0] for name in CASES}


@pytest.mark.parametrize("case", CASES)
def test_an_alert(case, tmp_path):
    name, _, variant = case.partition(" ")
    (alert,) = [one for one in ALERTS[variant] if one.name == name]
    rules, runbooks = objects("own", Site(OF_PLATFORM, "ours"), [alert], "https://console.example")
    (rule,) = rules["spec"]["groups"][0]["rules"]
    assert re.fullmatch(r"([A-Z][a-z]+)+", name) and rule["labels"] == {"severity": "warning", "namespace": "ours"}
    assert rule["annotations"]["runbook_url"].endswith(f"/ns/ours/configmaps/{runbooks['metadata']['name']}")
    assert "## Mitigation" in runbooks["data"][f"{name}.md"]

    def scenario(series, expression, expected):
        check = {"expr": expression, "eval_time": f"{MINUTES}m", "exp_samples": [{"labels": "{}", "value": expected}]}
        given = [{"series": key, "values": values} for key, values in series.items()]
        return {"interval": "1m", "input_series": given, "promql_expr_test": [check]}

    firing, (faults, rollouts) = 'ALERTS{alertstate="firing"}', CASES[case]
    tests = [scenario(series, f"count({firing}) or vector(0)", 1) for series in faults]
    tests += [scenario(series, f"count(last_over_time({firing}[2h])) or vector(0)", 0) for series in rollouts]
    promtool(rules, tests, tmp_path)


def test_only_the_description_names_the_instances_of_a_unit(tmp_path):
    alert = next(one for one in ALERTS[""] if one.name == "SystemdUnitCrashLooping")
    rules, _runbooks = objects("own", Site(OF_PLATFORM, "ours"), [alert], "")
    units = ("kubelet.service", "dbus-org.a.b.service", "probe@192.0.2.7.service", "dhcp@a.service", "dhcp@b.service")
    given = [
        {"series": f'systemd_service_restart_total{{instance="n",name="{one}"}}', "values": "0+1x30"} for one in units
    ]

    def expected(name, more=""):
        description = f"{name} on n has restarted more than twice in 15 minutes.{more} The runbook is in the ConfigMap"
        return {
            "exp_labels": {"instance": "n", "name": name, "namespace": "ours", "severity": "warning"},
            "exp_annotations": {"summary": alert.summary, "description": f"{description} ours/own-runbooks."},
        }

    alerts = [
        *map(expected, units[:2]),
        expected("probe@.service", " Its instances: probe@192.0.2.7.service."),
        expected("dhcp@.service", " Its instances: dhcp@a.service dhcp@b.service."),
    ]
    check = {"eval_time": "30m", "alertname": alert.name, "exp_alerts": alerts}
    promtool(rules, [{"interval": "1m", "input_series": given, "alert_rule_test": [check]}], tmp_path)


def promtool(rules, tests, tmp_path):
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(rules["spec"]))
    (tmp_path / "test.yml").write_text(yaml.safe_dump({"rule_files": ["rules.yml"], "tests": tests}))
    done = subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
