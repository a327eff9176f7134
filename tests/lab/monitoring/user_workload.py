"""User workload monitoring, and a stand-in for the cluster monitoring operator that configures it.

A Prometheus that reads both servers stands in for Thanos Ruler and Thanos Querier.
"""

from concurrent.futures import ThreadPoolExecutor

import yaml

from lab import monitoring
from lab.api import manifest, role_for
from lab.monitoring import alertmanager
from lab.world import HOST

NAMESPACE = "openshift-user-workload-monitoring"
NAME, THANOS = "user-workload", "thanos"
ADDRESS, THANOS_ADDRESS = "192.0.2.30", "192.0.2.133"
INTERVAL = "5s"
REMOTE_WRITE_FIELDS = """url name authorization basicAuth bearerTokenFile oauth2 sigv4 tlsConfig headers proxyUrl
remoteTimeout queueConfig metadataConfig sendExemplars messageVersion writeRelabelConfigs"""
DISCOVERY = [("", "services endpoints pods", "get list watch"), ("discovery.k8s.io", "endpointslices", "list watch")]
_EXEMPT = "namespacesWithoutLabelEnforcement"


def start(world, api):
    """The processes run from the start, but have no configuration and no pod until it is enabled."""
    account = {"kind": "ServiceAccount", "name": f"prometheus-{NAME}", "namespace": NAMESPACE}
    api.apply(
        manifest("Namespace", NAMESPACE, labels=monitoring.MONITORED),
        *role_for(account, f"prometheus-{NAME}", None, DISCOVERY),
        alertmanager.targets_in(NAMESPACE),
    )
    monitoring.start_operator(world, f"prometheus-operator-{NAME}", NAMESPACE)

    def serve(name, address):
        world.add_address(address)
        return monitoring.start_prometheus(world, api, name, NAMESPACE, address)

    with ThreadPoolExecutor() as pool:
        own, thanos = pool.map(serve, (NAME, THANOS), (ADDRESS, THANOS_ADDRESS))
    world.export(UWM_URL=own, THANOS_URL=thanos)


def _excludes(label, value):
    return {"key": f"openshift.io/{label}", "operator": "NotIn", "values": [value]}


_OPTED_IN = _excludes("user-monitoring", "false")


def _server(name, address, scope, exempt, **spec):
    leaf = {"key": "openshift.io/prometheus-rule-evaluation-scope", "operator": scope, "values": ["leaf-prometheus"]}
    excluded = [{"group": "monitoring.coreos.com", "resource": "prometheusrules", "namespace": one} for one in exempt]
    return monitoring.prometheus_object(
        name,
        NAMESPACE,
        address,
        {"matchExpressions": [_excludes("cluster-monitoring", "true"), _OPTED_IN]},
        ruleSelector={"matchExpressions": [_OPTED_IN, leaf]},
        scrapeInterval=INTERVAL,
        evaluationInterval=INTERVAL,
        enforcedNamespaceLabel="namespace",
        excludedFromEnforcement=excluded,
        **spec,
    )


def prometheus(remote_writes=(), exempt=(), **limits):
    return _server(
        NAME,
        ADDRESS,
        "In",
        exempt,
        serviceMonitorSelector={"matchExpressions": [_OPTED_IN]},
        podMonitorSelector={"matchExpressions": [_OPTED_IN]},
        arbitraryFSAccessThroughSMs={"deny": True},
        ignoreNamespaceSelectors=True,
        overrideHonorLabels=True,
        scrapeClasses=[{"name": "global-config", "default": True, "fallbackScrapeProtocol": "PrometheusText1.0.0"}],
        remoteWrite=list(remote_writes),
        **limits,
    )


def _thanos(exempt):
    reads = [{"url": f"http://{address}:9090/api/v1/read", "readRecent": True} for address in (HOST, ADDRESS)]
    unlabelled = {"prometheusExternalLabelName": "", "replicaExternalLabelName": ""}
    none = {"matchLabels": {"lab": "none"}}  # without any selector, the operator writes no configuration
    item = _server(THANOS, THANOS_ADDRESS, "NotIn", exempt, remoteRead=reads, serviceMonitorSelector=none, **unlabelled)
    del item["spec"]["podMonitorSelector"]
    return item


class Operator:
    """Like the real one, it keeps the last good configuration when it cannot read the present one."""

    def __init__(self, api, cache):
        self.api, self.cache, self.applied = api, cache, []

    def _config(self, name, namespace):
        data = (self.cache.get("ConfigMap", name, namespace) or {}).get("data") or {}
        return yaml.safe_load(data.get("config.yaml", "")) or {}

    def _wanted(self):
        platform = self._config("cluster-monitoring-config", monitoring.NAMESPACE)
        if platform.get("enableUserWorkload") is not True:
            return []
        config = self._config("user-workload-monitoring-config", NAMESPACE)
        own = config.get("prometheus") or {}
        entries = own.get("remoteWrite") or []
        version = self.cache.get("ClusterVersion", "version")["status"]["desired"]["version"]
        unknown = {key for entry in entries for key in entry} - set(REMOTE_WRITE_FIELDS.split())
        if unknown := unknown | (config.keys() & {_EXEMPT} if int(version.split(".")[1]) < 18 else set()):
            raise ValueError(f"unknown fields {unknown}")
        is_allowed = (platform.get("userWorkload") or {}).get("rulesWithoutLabelEnforcementAllowed", True)
        exempt = config.get(_EXEMPT) or () if is_allowed else ()
        limits = {key: own[key] for key in own.keys() & {"enforcedSampleLimit"}}
        pod = monitoring.prometheus_pod(NAME, NAMESPACE, ADDRESS)
        return [prometheus(entries, exempt, **limits), _thanos(exempt), pod]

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
            for name in (NAME, THANOS):
                self.api.delete("Prometheus", name, NAMESPACE)
            self.api.delete("Pod", f"prometheus-{NAME}-0", NAMESPACE, gracePeriodSeconds=0)
        self.applied = wanted
