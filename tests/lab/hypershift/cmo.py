"""What the cluster monitoring operator makes for telemetry: its allow-list and rules, and the sender's monitor."""

import base64
import json

import yaml

from lab import monitoring
from lab.api import manifest, role_for
from lab.hypershift import telemeter
from lab.monitoring.user_workload import ADDRESS, DISCOVERY, NAME, NAMESPACE

ALLOW_LIST = [
    '{__name__=~"cluster:usage:.*"}',
    '{__name__="count:up1"}',
    '{__name__="cluster_version"}',
    '{__name__="cluster_version_capability"}',
    '{__name__="cluster_operator_up", name!="console"}',
    '{__name__="cluster_infrastructure_provider"}',
    '{__name__="csv_succeeded"}',
    '{__name__="code:apiserver_request_total:rate:sum"}',
    '{__name__="instance:etcd_mvcc_db_total_size_in_bytes:sum"}',
    '{__name__="cluster:etcd_keys:max"}',
    '{__name__="cluster:capacity_cpu_cores:sum"}',
]
RULES = {
    "instance:etcd_keys:sum": 'sum by (instance) (etcd_debugging_mvcc_keys_total{job="etcd"})',
    "cluster:etcd_keys:max": "max(instance:etcd_keys:sum)",
    "cluster:capacity_cpu_cores:sum": "sum(machine_cpu_cores)",
}


def allow_list(selectors):
    data = {"metrics.yaml": yaml.safe_dump({"matches": selectors})}
    return manifest("ConfigMap", "telemetry-config", monitoring.NAMESPACE, data=data)


def pull_secret(auths):
    data = {".dockerconfigjson": base64.b64encode(json.dumps({"auths": auths}).encode()).decode()}
    return manifest("Secret", "pull-secret", "openshift-config", type="kubernetes.io/dockerconfigjson", data=data)


def _scraped_by_the_platform():
    """Only these series of it: they tell how its remote writes are doing."""
    name, labels, ports = f"prometheus-{NAME}", {"prometheus": NAME}, [{"name": "metrics", "port": 9090}]
    keep = {"action": "keep", "sourceLabels": ["__name__"], "regex": "prometheus_remote_storage_.+"}
    monitor = {"selector": {"matchLabels": labels}, "endpoints": [{"port": "metrics", "metricRelabelings": [keep]}]}
    platform = {"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": monitoring.NAMESPACE}
    return [
        manifest("Service", name, NAMESPACE, labels=labels, spec={"clusterIP": "None", "ports": ports}),
        manifest("Endpoints", name, NAMESPACE, subsets=[{"addresses": [{"ip": ADDRESS}], "ports": ports}]),
        manifest("ServiceMonitor", name, NAMESPACE, spec=monitor),
        *role_for(platform, "prometheus-k8s", NAMESPACE, DISCOVERY),
    ]


def install(api):
    group = {"name": "telemetry", "rules": [{"record": name, "expr": text} for name, text in RULES.items()]}
    api.apply(
        *_scraped_by_the_platform(),
        allow_list(ALLOW_LIST),
        manifest("PrometheusRule", "telemetry", monitoring.NAMESPACE, spec={"groups": [group]}),
        pull_secret({"cloud.openshift.com": {"auth": telemeter.CREDENTIAL}}),
    )
