"""Logging 6: a LokiStack behind its gateway and Route, and a ClusterLogForwarder that leads there.

Loki is the real one if it is on PATH. Beside the part `logging`, the cluster has Logging 5 until `move_in` is called.
"""

import contextlib
import json
import os
import shutil
import sys
import time
from pathlib import Path

import requests

from lab import crds, fluentd
from lab.api import Api, manifest, role_for
from lab.pki import Authority
from lab.world import listening, wait_for

NAMESPACE, STACK = "openshift-logging", "logging-loki"
HOST, ADDRESS = f"{STACK}-{NAMESPACE}.apps.lab.example", "192.0.2.3"
PLAIN_PORT = 3100
PLAIN_URL = f"http://127.0.0.1:{PLAIN_PORT}"
# Those of the size 1x.small.
LIMITS = {"ingestion_rate_mb": 15, "ingestion_burst_size_mb": 20}
OTLP_LABELS = [
    *("log_type", "log_source", "kubernetes.namespace_name", "k8s.namespace.name"),
    *("openshift.log.type", "openshift.log.source", "openshift.cluster.uid"),
]
CONSOLE_LABELS = [
    *("k8s.container.name", "k8s.node.name", "k8s.pod.name", "service.name"),
    *("kubernetes.container_name", "kubernetes.host", "kubernetes.pod_name"),
]
OUTPUT = {
    "name": "store",
    "type": "lokiStack",
    "lokiStack": {
        "target": {"name": STACK, "namespace": NAMESPACE},
        "authentication": {"token": {"from": "serviceAccount"}},
    },
    "tls": {"ca": {"configMapName": "openshift-service-ca.crt", "key": "service-ca.crt"}},
}
SPEC = {
    "serviceAccount": {"name": "collector"},
    "outputs": [OUTPUT],
    "pipelines": [{"name": "all", "inputRefs": ["application", "infrastructure"], "outputRefs": ["store"]}],
}


def provision():
    fluentd.install_ruby()


def _configuration(folder):
    labels = {"action": "index_label", "attributes": OTLP_LABELS + CONSOLE_LABELS}
    limits = {
        **LIMITS,
        "per_stream_rate_limit": "5MB",
        "per_stream_rate_limit_burst": "15MB",
        "max_line_size": 256_000,
        "max_global_streams_per_user": 10_000,
        "max_label_names_per_series": 30,
        "discover_log_levels": False,
        "discover_service_name": [],
        "shard_streams": {"enabled": True, "desired_rate": "3MB", "time_sharding_enabled": True},
        "otlp_config": {"resource_attributes": {"ignore_defaults": True, "attributes_config": [labels]}},
    }
    schema = {"from": "2024-01-01", "schema": "v13", "store": "tsdb", "object_store": "filesystem"}
    return {
        "analytics": {"reporting_enabled": False},
        "server": {
            "http_listen_address": "127.0.0.1",
            "http_listen_port": PLAIN_PORT,
            "log_level": "warn",
            "grpc_listen_address": "127.0.0.1",
            "grpc_listen_port": 3101,
            **dict.fromkeys(("grpc_server_max_recv_msg_size", "grpc_server_max_send_msg_size"), 100 * 2**20),
        },
        "memberlist": {"bind_addr": ["127.0.0.1"]},
        "common": {
            "path_prefix": str(folder),
            "instance_addr": "127.0.0.1",
            "replication_factor": 1,
            "ring": {"kvstore": {"store": "inmemory"}},
            "storage": {"filesystem": {"chunks_directory": f"{folder}/chunks", "rules_directory": f"{folder}/rules"}},
        },
        "schema_config": {"configs": [{**schema, "index": {"prefix": "index_", "period": "24h"}}]},
        "ingester": {"lifecycler": {"min_ready_duration": "0s"}, "chunk_encoding": "snappy"},
        "limits_config": limits,
        "runtime_config": {"file": str(folder / "overrides.yaml"), "period": "1s"},
    }


def start(world):
    folder = world.path("loki")
    if shutil.which("loki"):
        (folder / "loki.yaml").write_text(json.dumps(_configuration(folder)))
        set_limits()
        world.spawn("loki", "loki", f"-config.file={folder}/loki.yaml", cwd=folder)  # it flushes there too
    else:
        world.spawn("loki", sys.executable, "-m", "lab.loki.stand_in")
    ingress = Authority("ingress", world.path("pki"))
    world.export(LOKI_URL=PLAIN_URL, LAB_INGRESS_CA=ingress.cert)
    if "LAB_KUBECONFIG" in os.environ:
        world.add_address(ADDRESS)
        with open("/etc/hosts", "a") as hosts:
            hosts.write(f"{ADDRESS} {HOST}\n")
        world.spawn("gateway", sys.executable, "-m", "lab.loki.gateway", *ingress.issue("apps", "*.apps.lab.example"))
        crds.install(
            api := Api(),
            crds.real_or_open("ClusterLogForwarder", "logging/crd-clusterlogforwarder-6.6.yaml"),
            crds.real_or_open("LokiStack", "logging/crd-lokistack-6.6.yaml.gz"),
            crds.open_schema("Route"),
        )
        if "logging" not in os.environ["LAB_PARTS"].split(","):
            move_in(api)
        world.wait_until_ready("gateway", lambda: listening(ADDRESS, 443))
    world.wait_until_ready("loki", lambda: requests.get(f"{PLAIN_URL}/ready", timeout=5).ok)


def set_limits(**by_tenant):
    """Only the real Loki follows these."""
    Path(os.environ["LAB_DIR"], "loki/overrides.yaml").write_text(json.dumps({"overrides": by_tenant}))


def _ready(status="True", message="All is well"):
    condition = {"type": "Ready", "status": status, "reason": "Checked", "message": message}
    return {"conditions": [{**condition, "lastTransitionTime": "2026-01-01T00:00:00Z"}]}


def forwarder(spec=SPEC, name="collector", ready="True"):
    return manifest("ClusterLogForwarder", name, NAMESPACE, spec=spec, status=_ready(ready))


def objects():
    storage = {
        "secret": {"name": "bucket", "type": "s3"},
        "schemas": [{"version": "v13", "effectiveDate": "2024-01-01"}],
    }
    stack = {
        "size": "1x.small",
        "storageClassName": "disk",
        "storage": storage,
        "tenants": {"mode": "openshift-logging"},
    }
    route = {
        "host": HOST,
        "to": {"kind": "Service", "name": f"{STACK}-gateway-http"},
        "tls": {"termination": "reencrypt"},
    }
    ca = {"ca-bundle.crt": Path(os.environ["LAB_INGRESS_CA"]).read_text()}
    return [
        manifest("ConfigMap", "default-ingress-cert", "openshift-config-managed", data=ca),
        manifest("LokiStack", STACK, NAMESPACE, spec=stack, status=_ready()),
        manifest("Route", STACK, NAMESPACE, spec=route),
        forwarder(),
    ]


def move_in(api):
    api.apply(manifest("Namespace", NAMESPACE), *objects())


def move_out(api):
    for item in objects():
        api.delete(item["kind"], item["metadata"]["name"], item["metadata"]["namespace"])


def outage_file():
    return Path(os.environ["LAB_DIR"], "gateway-outage")


@contextlib.contextmanager
def outage(status=502):
    """Meanwhile the gateway answers with this status."""
    outage_file().write_text(str(status))
    try:
        yield
    finally:
        outage_file().unlink()


def ask(query, tenant="application", token=None, start=None, minutes=30):
    """With a `token`, through the gateway, as the console does."""
    now = time.time_ns()
    times = {"start": start or now - minutes * 60 * 10**9, "end": now + 10 * 60 * 10**9}
    base, headers = PLAIN_URL, {"X-Scope-OrgID": tenant}
    if token:
        base, headers = f"https://{HOST}/api/logs/v1/{tenant}", {"Authorization": f"Bearer {token}"}
    parameters = {"query": query, "limit": 5000, "direction": "forward", **times}
    options = {"headers": headers, "verify": os.environ["LAB_INGRESS_CA"], "allow_redirects": False, "timeout": 60}
    return requests.get(f"{base}/loki/api/v1/query_range", parameters, **options)


def entries(query, tenant="application", token=None):
    """Each is (nanoseconds, labels, line), oldest first."""
    found, start = {}, None
    while True:
        response = ask(query, tenant, token, start)
        assert response.status_code == 200, response.text
        streams = response.json()["data"]["result"]
        page = [(int(time), stream["stream"], line) for stream in streams for time, line in stream["values"]]
        found.update({(time, str(labels), line): (time, labels, line) for time, labels, line in page})
        if len(page) < 5000:
            return [found[key] for key in sorted(found)]
        start = max(entry[0] for entry in page)


def records(query, tenant="application", token=None):
    return [json.loads(line) for _, _, line in entries(query, tenant, token)]


def pod_tab(pod, namespace):
    return f'{{ kubernetes_pod_name = "{pod}", kubernetes_namespace_name="{namespace}" }} | json'


def reader(api, name, namespace):
    """The token of an account that may read one namespace's logs."""
    subject = {"kind": "ServiceAccount", "name": name, "namespace": namespace}
    rule = ("loki.grafana.com", "application", "get", "logs")
    api.apply(manifest("Namespace", namespace), manifest("ServiceAccount", name, namespace))
    api.apply(*role_for(subject, name, namespace, [rule]))
    return api.token(name, namespace)


def demo():
    from lab import windows  # a lab with the store alone does without it

    line = time.strftime("%Y-%m-%dT%H:%M:%SZ stdout F info: Shop.Web[0] Hello from a Windows pod\n", time.gmtime())
    windows.append("win-b", "var/log/pods/shop_web_0001/iis/0.log", line)
    query, token = pod_tab("web", "shop"), reader(Api(), "developer", "shop")
    print(f"  The pod tab's query, as a reader of that namespace: {query}")
    for record in wait_for(lambda: records(query, token=token), "the pod's line"):
        print(f"  {record['hostname']}  {record['level']}  {record['message']}")
