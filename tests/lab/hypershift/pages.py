"""What the planes' pods serve. The API servers and etcd pass on the metrics of the lab's real ones."""

import contextlib
import os
import re
import threading
import time
from pathlib import Path

import requests

from lab.api import Api

MAX_AGE = 20
PROCESS = "go_goroutines 42\ngo_threads 9\nprocess_resident_memory_bytes 5e7\n"
WRITTEN = {
    "kube-controller-manager": """\
pv_collector_total_pv_count{plugin_name="kubernetes.io/csi",volume_mode="Filesystem"} 4
workqueue_depth{name="deployment"} 0
node_collector_zone_size{zone="a"} 2
etcd_request_duration_seconds_count 1
""",
    "cluster-version-operator": """\
cluster_version{type="current",version="4.21.0"} 1.7e9
cluster_version_capability{name="Console"} 1
cluster_version_payload{type="applied",version="4.21.0"} 700
cluster_operator_up{name="dns",version="4.21.0"} 1
cluster_operator_up{name="console",version="4.21.0"} 1
cluster_operator_conditions{name="dns",condition="Available"} 1
cluster_operator_condition_transitions{name="dns",condition="Available"} 2
cluster_installer{type="other",invoker="hypershift"} 1
""",
    "olm-operator": 'csv_succeeded{name="packageserver",namespace="openshift-olm"} 1\ncsv_count 1\n',
    "hosted-cluster-config-operator": 'cluster_infrastructure_provider{type="None"} 1\ncluster_feature_set 1\n',
    "ignition-server": "ign_server_get_request 3\n",
}
# A whole page of the API server is costly to scrape from twelve pods, so most resources and work queues are left out.
_BULK = re.compile(
    r'\bresource="(?!pods"|secrets")'
    r"|^(# HELP|workqueue_|kubernetes_(feature|healthcheck)|apiserver_(admiss|flowcontrol_[pr].*_bucket))"
)
_lock, _cache = threading.Lock(), {}


def override(app, namespace="all"):
    """While this file exists, the component's pods serve it instead, in one plane or in all."""
    return Path(os.environ["LAB_DIR"], "hypershift", f"{namespace}-{app}.prom")


def real(server):
    """The whole page of the lab's own `etcd` or `apiserver`."""
    if server == "etcd":
        return requests.get("http://127.0.0.1:2379/metrics", timeout=30).text
    api = Api()
    answer = api.http.get(f"{api.server}/metrics", timeout=30)
    answer.raise_for_status()
    return answer.text


def page(app, namespace=""):
    for file in (override(app, namespace), override(app)):
        if file.exists():
            return file.read_bytes()
    if app in WRITTEN:
        return (WRITTEN[app] + PROCESS).encode()
    server = "etcd" if app == "etcd" else "apiserver"
    with _lock:
        if server not in _cache:
            _cache[server] = _trimmed(server)
            threading.Thread(target=_keep_fresh, args=(server,), daemon=True).start()
    return _cache[server]


def _trimmed(server):
    return "".join(line for line in real(server).splitlines(keepends=True) if not _BULK.search(line)).encode()


def _keep_fresh(server):
    """Apart from the scrapes, which would all time out behind a slow one."""
    while True:
        time.sleep(MAX_AGE)
        with contextlib.suppress(OSError):
            _cache[server] = _trimmed(server)
