"""Stands in for two operators, which act at once here and within minutes on a cluster.

The cluster version operator scales the monitoring operator up unless an override forbids it, and a running
monitoring operator puts node-exporter's spec back.
"""

import threading

from lab.api import Api, Cache
from lab.systemd import NAMESPACE, OPERATOR, OVERRIDE

api = Api()
original = api.get("DaemonSet", "node-exporter", NAMESPACE)["spec"]


def reconcile():
    # Read afresh, and in the reverse order of unmanaging, so that no stale view undoes a correct one.
    daemon_set = api.get("DaemonSet", "node-exporter", NAMESPACE)
    operator = api.get("Deployment", OPERATOR, NAMESPACE)
    unmanaged = OVERRIDE in api.get("ClusterVersion", "version")["spec"].get("overrides", [])
    if not operator["spec"]["replicas"] and not unmanaged:
        api.patch("Deployment", OPERATOR, NAMESPACE, {"spec": {"replicas": 1}})
    if operator["spec"]["replicas"] and daemon_set and daemon_set["spec"] != original:
        api.call("PUT", api.url("DaemonSet", "node-exporter", NAMESPACE), json={**daemon_set, "spec": original})


Cache("ClusterVersion", "DaemonSet", "Deployment").run(reconcile)
threading.Event().wait()
