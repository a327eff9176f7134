"""The platform's Prometheus. It discovers targets with its own ServiceAccount's rights and no more."""

import os
import shutil
import sys

import requests

from lab import cluster, crds, prometheus_tools, sandbox
from lab.api import Api, manifest, plural, role_for
from lab.monitoring import alertmanager, openshift, reloader, service_ca, user_workload
from lab.world import HOST, listening

NAMESPACE = openshift.PLATFORM
WATCHED = [
    "Namespace",
    "Service",
    "Secret",
    "ConfigMap",
    "Prometheus",
    "ServiceMonitor",
    "PodMonitor",
    "PrometheusRule",
]
MONITORED = {"openshift.io/cluster-monitoring": "true"}
INTERVAL = "2s"  # OpenShift's is 30s


def provision():
    sandbox.provision()
    alertmanager.provision()


def query(expression, url=None):
    """The result of an instant query, as (labels, value) pairs."""
    answer = requests.post(f"{url or os.environ['PROMETHEUS_URL']}/api/v1/query", {"query": expression}, timeout=30)
    assert answer.ok, answer.text
    return [(series["metric"], float(series["value"][1])) for series in answer.json()["data"]["result"]]


def prometheus_object(name, namespace, address, namespace_selector, **spec):
    selectors = {}
    for prefix in ("serviceMonitor", "podMonitor", "rule"):
        selectors.update({f"{prefix}Selector": {}, f"{prefix}NamespaceSelector": namespace_selector})
    version = f"v{prometheus_tools.version()}"
    spec = {"version": version, "scrapeInterval": INTERVAL, "evaluationInterval": INTERVAL, **selectors, **spec}
    spec["additionalAlertManagerConfigs"] = alertmanager.TARGETS
    annotations = {
        reloader.URL_ANNOTATION: f"http://{address}:9090",
        openshift.CONTROLLER_ID: openshift.controller_id(namespace),
    }
    # No replica: the lab starts the process itself.
    return manifest("Prometheus", name, namespace, annotations=annotations, spec={"replicas": 0, **spec})


def prometheus_pod(name, namespace, address):
    labels = {"app.kubernetes.io/name": "prometheus", "prometheus": name}
    spec = {
        "nodeName": cluster.MASTER,
        "serviceAccountName": f"prometheus-{name}",
        "containers": [{"name": "prometheus", "image": "prometheus"}],
    }
    status = {"phase": "Running", "podIP": address, "conditions": [{"type": "Ready", "status": "True"}]}
    return manifest("Pod", f"prometheus-{name}-0", namespace, labels=labels, spec=spec, status=status)


def start_prometheus(world, api, name, namespace, address):
    """One of the management cluster's, with its account and its client certificate."""
    account, certificates = f"prometheus-{name}", reloader.folder_of(name) / "secrets/metrics-client-certs"
    certificates.mkdir(parents=True)
    client = world.authority.issue(f"system:serviceaccount:{namespace}:{account}"[:64])
    shutil.copy(client.cert, certificates / "tls.crt")
    shutil.copy(client.key, certificates / "tls.key")
    api.apply(manifest("ServiceAccount", account, namespace))
    return spawn_prometheus(world, api, name, namespace, address, account=account, api_address=HOST)


def spawn_prometheus(world, api, name, namespace, address, *, account, api_address):
    """Start the process, with an empty configuration until a Prometheus object of that name exists."""
    etc = reloader.folder_of(name)
    for folder in ("config_out", "configmaps/serving-certs-ca-bundle"):
        (etc / folder).mkdir(parents=True)
    (etc / "config_out/prometheus.env.yaml").write_text("{}")
    shutil.copy(service_ca.authority().cert, etc / "configmaps/serving-certs-ca-bundle/service-ca.crt")
    mounts = [
        (etc, "/etc/prometheus", False),
        (world.path(f"prometheus-{name}/data"), "/prometheus", True),
        (sandbox.write_account(etc.parent / "account", api, account, namespace), sandbox.TOKEN_FOLDER, False),
    ]
    program = sandbox.command(
        mounts,
        prometheus_tools.provision()["prometheus"],
        f"--config.file={reloader.CONFIG}",
        "--storage.tsdb.path=/prometheus",
        f"--web.listen-address={address}:9090",
        "--web.enable-lifecycle",
        *openshift.prometheus_flags(namespace),
    )
    world.spawn(
        f"prometheus-{name}", *program, env={"KUBERNETES_SERVICE_HOST": api_address, "KUBERNETES_SERVICE_PORT": "6443"}
    )
    world.wait_until_ready(f"prometheus-{name}", lambda: requests.get(f"http://{address}:9090/-/ready", timeout=5).ok)
    return f"http://{address}:9090"


def start_operator(world, name, namespace):
    """The real one, where it is on the path. Otherwise the process `monitoring` does its work."""
    if shutil.which("prometheus-operator"):
        environment = {**os.environ, "KUBECONFIG": os.environ["LAB_KUBECONFIG"]}
        world.spawn(name, "prometheus-operator", *openshift.operator_flags(namespace), env=environment)


def start(world):
    api = Api()
    crds.install(
        api,
        crds.open_schema("Prometheus"),
        *(
            crds.real_or_open(kind, f"crds/monitoring.coreos.com_{plural(kind)}.yaml")
            for kind in ("ServiceMonitor", "PodMonitor", "Probe", "PrometheusRule")
        ),
    )
    account = {"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": NAMESPACE}
    api.apply(
        manifest("Namespace", NAMESPACE, labels=MONITORED),
        alertmanager.targets_in(NAMESPACE),
        *role_for(account, "prometheus-k8s", None, [("", "namespaces", "get"), ("", "nodes/metrics", "get")]),
        *role_for(account, "prometheus-k8s", NAMESPACE, [("", "services endpoints pods", "get list watch")]),
    )
    world.export(PROMETHEUS_URL=start_prometheus(world, api, "k8s", NAMESPACE, HOST))
    api.apply(
        prometheus_object("k8s", NAMESPACE, HOST, {"matchLabels": MONITORED}), prometheus_pod("k8s", NAMESPACE, HOST)
    )
    start_operator(world, "prometheus-operator", NAMESPACE)
    alertmanager.start(world)
    user_workload.start(world, api)
    world.spawn("monitoring", sys.executable, "-m", "lab.monitoring")
    world.wait_until_ready("monitoring", lambda: listening(HOST, 10250))
