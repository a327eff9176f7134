"""Stands in for the cluster monitoring operator: its allow-list and rules, and user workload monitoring."""

import base64
import json

import yaml

from lab import monitoring
from lab.api import manifest, role_for
from lab.hypershift import telemeter

NAMESPACE = "openshift-user-workload-monitoring"
NAME = "user-workload"
ADDRESS = "192.0.2.30"
INTERVAL = "5s"
REMOTE_WRITE_FIELDS = """url name authorization basicAuth bearerTokenFile oauth2 sigv4 tlsConfig headers proxyUrl
remoteTimeout queueConfig metadataConfig sendExemplars messageVersion writeRelabelConfigs"""
DISCOVERY = [("", "services endpoints pods", "get list watch"), ("discovery.k8s.io", "endpointslices", "list watch")]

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


def start(world, api):
    """The process runs from the start, but has no configuration and no pod until it is enabled."""
    account = {"kind": "ServiceAccount", "name": f"prometheus-{NAME}", "namespace": NAMESPACE}
    group = {"name": "telemetry", "rules": [{"record": name, "expr": text} for name, text in RULES.items()]}
    api.apply(
        manifest("Namespace", NAMESPACE, labels=monitoring.MONITORED),
        *role_for(account, f"prometheus-{NAME}", None, DISCOVERY),
        *_scraped_by_the_platform(),
        allow_list(ALLOW_LIST),
        manifest("PrometheusRule", "telemetry", monitoring.NAMESPACE, spec={"groups": [group]}),
        pull_secret({"cloud.openshift.com": {"auth": telemeter.CREDENTIAL}}),
    )
    monitoring.start_operator(world, f"prometheus-operator-{NAME}", NAMESPACE)
    return monitoring.start_prometheus(world, api, NAME, NAMESPACE, ADDRESS)


def prometheus(remote_writes=()):
    def excludes(label, value):
        return {"key": f"openshift.io/{label}", "operator": "NotIn", "values": [value]}

    opted_in = excludes("user-monitoring", "false")
    leaf = {"key": "openshift.io/prometheus-rule-evaluation-scope", "operator": "In", "values": ["leaf-prometheus"]}
    return monitoring.prometheus_object(
        NAME,
        NAMESPACE,
        ADDRESS,
        {"matchExpressions": [excludes("cluster-monitoring", "true"), opted_in]},
        serviceMonitorSelector={"matchExpressions": [opted_in]},
        podMonitorSelector={"matchExpressions": [opted_in]},
        ruleSelector={"matchExpressions": [opted_in, leaf]},
        scrapeInterval=INTERVAL,
        evaluationInterval=INTERVAL,
        arbitraryFSAccessThroughSMs={"deny": True},
        enforcedNamespaceLabel="namespace",
        ignoreNamespaceSelectors=True,
        overrideHonorLabels=True,
        scrapeClasses=[{"name": "global-config", "default": True, "fallbackScrapeProtocol": "PrometheusText1.0.0"}],
        remoteWrite=list(remote_writes),
    )


class Operator:
    """Like the real one, it keeps the last good configuration when it cannot read the present one."""

    def __init__(self, api, cache):
        self.api, self.cache, self.applied = api, cache, []

    def _config(self, name, namespace):
        data = (self.cache.get("ConfigMap", name, namespace) or {}).get("data") or {}
        return yaml.safe_load(data.get("config.yaml", "")) or {}

    def _wanted(self):
        if self._config("cluster-monitoring-config", monitoring.NAMESPACE).get("enableUserWorkload") is not True:
            return []
        config = self._config("user-workload-monitoring-config", NAMESPACE)
        entries = (config.get("prometheus") or {}).get("remoteWrite") or []
        if unknown := {key for entry in entries for key in entry} - set(REMOTE_WRITE_FIELDS.split()):
            raise ValueError(f"unknown fields {unknown}")
        return [prometheus(entries), monitoring.prometheus_pod(NAME, NAMESPACE, ADDRESS)]

    def __call__(self):
        try:
            wanted = self._wanted()
        except (yaml.YAMLError, ValueError, AttributeError) as error:
            print(f"Invalid monitoring configuration: {error}", flush=True)
            return
        if wanted == self.applied:
            return
        uid = self.api.get("Namespace", NAMESPACE)["metadata"]["uid"]
        owners = [{"apiVersion": "v1", "kind": "Namespace", "name": NAMESPACE, "uid": uid}]  # marks them as derived
        for item in wanted:
            self.api.apply({**item, "metadata": {**item["metadata"], "ownerReferences": owners}})
        if not wanted:
            self.api.delete("Prometheus", NAME, NAMESPACE)
            self.api.delete("Pod", f"prometheus-{NAME}-0", NAMESPACE, gracePeriodSeconds=0)
        self.applied = wanted
