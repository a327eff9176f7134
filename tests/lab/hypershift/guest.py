"""One hosted cluster's guest: a second real API server, with controllers, a node and a Prometheus of its own."""

import base64
import os
import sys
from pathlib import Path

import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.pins import PUSHGATEWAY_IMAGE
from lab import cluster, crds, monitoring, pods, toolchain
from lab.api import Api, Cache, manifest, plural, role_for
from lab.monitoring import port_forward, reloader, service_ca
from lab.world import listening

ADDRESS = "192.0.2.101"
SERVER = f"https://{ADDRESS}:6443"
POD_RANGE = "110 130"
NODE = "worker-1"  # a machine that it shares with the management cluster
CONTROLLERS = "namespace,garbagecollector,serviceaccount,serviceaccount-token,root-ca-cert-publisher,endpoint,"
CONTROLLERS += "deployment,replicaset"


def provision():
    return toolchain.unpacked("prometheus-pushgateway=1.5.1*") / "usr/bin/prometheus-pushgateway"


def api():
    return Api(os.environ["GUEST_KUBECONFIG"])


def kubeconfig_secret(name, namespace, server=SERVER):
    """A Secret as HyperShift leaves one in a control plane's namespace."""

    def encoded(path):
        return base64.b64encode(Path(path).read_bytes()).decode()

    config = yaml.safe_load(Path(os.environ["LAB_DIR"], "guest-admin.kubeconfig").read_text())
    place, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    place["server"] = server
    for entry, key in ((place, "certificate-authority"), (user, "client-certificate"), (user, "client-key")):
        entry[f"{key}-data"] = encoded(entry.pop(key))
    data = {"kubeconfig": base64.b64encode(yaml.safe_dump(config).encode()).decode()}
    return manifest("Secret", name, namespace, data=data)


def publish(namespace, server=SERVER):
    """Make this the guest of the control plane in `namespace`."""
    names = ("admin-kubeconfig", "service-network-admin-kubeconfig")
    Api().apply(*(kubeconfig_secret(name, namespace, server) for name in names))


def start(world):
    world.add_address(ADDRESS)
    pods.add_image(PUSHGATEWAY_IMAGE, entrypoint=[provision(), "--persistence.file="])  # Debian's default has a file
    signing = cluster.start_api_server(world, "guest-apiserver", ADDRESS, "/guest")
    cluster.kubeconfig("guest-admin", "system:masters", SERVER)
    kubeconfig = cluster.kubeconfig("guest-lab", "system:masters", SERVER)
    world.export(GUEST_KUBECONFIG=kubeconfig, GUEST_AUDIT_LOG=world.path("logs") / "guest-apiserver-audit.jsonl")
    guest = api()
    cluster.wait_for_api_server(world, "guest-apiserver", guest)
    world.spawn(
        "guest-controller-manager",
        cluster.provision() / "kube-controller-manager",
        f"--kubeconfig={kubeconfig}",
        f"--controllers={CONTROLLERS}",
        f"--service-account-private-key-file={signing.key}",
        f"--root-ca-file={world.authority.cert}",
        "--leader-elect=false",
        "--secure-port=0",
    )
    kinds = ("ServiceMonitor", "PodMonitor", "PrometheusRule")
    definitions = [crds.real_or_open(kind, f"crds/monitoring.coreos.com_{plural(kind)}.yaml") for kind in kinds]
    crds.install(guest, crds.open_schema("Prometheus"), *definitions)
    account = {"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": monitoring.NAMESPACE}
    guest.apply(
        manifest("Namespace", "openshift-config"),
        manifest("Namespace", "openshift-config-managed"),
        manifest("Namespace", monitoring.NAMESPACE, labels=monitoring.MONITORED),
        manifest("ServiceAccount", "prometheus-k8s", monitoring.NAMESPACE),
        *role_for(account, "prometheus-k8s", None, [("", "namespaces", "get")]),
        cluster.node(NODE, pods.NODES[NODE]),
        cluster.node("monitoring-0", ADDRESS),
    )
    url = monitoring.spawn_prometheus(
        world, guest, "guest", monitoring.NAMESPACE, ADDRESS, account=account["name"], api_address=ADDRESS
    )
    world.export(GUEST_PROMETHEUS_URL=url)
    pod = monitoring.prometheus_pod("k8s", monitoring.NAMESPACE, ADDRESS)
    pod["spec"]["nodeName"] = "monitoring-0"
    selector = {"matchLabels": monitoring.MONITORED}
    prometheus = monitoring.prometheus_object("guest", monitoring.NAMESPACE, ADDRESS, selector)
    del prometheus["spec"]["additionalAlertManagerConfigs"]  # the lab's Alertmanager is the management cluster's
    guest.apply(prometheus, pod)
    # Without the real operator on the path: that one serves the management cluster alone.
    inside = {**os.environ, "LAB_KUBECONFIG": str(kubeconfig), "LAB_POD_RANGE": POD_RANGE}
    world.spawn("guest-kubelet", sys.executable, "-m", "lab.pods", env=inside)
    world.spawn("guest-monitoring", sys.executable, "-m", __name__, env={**inside, "PATH": ""})
    world.wait_until_ready("guest-monitoring", lambda: listening(ADDRESS, 10250))
    world.inventory["vars"]["hypershift_metrics_guest_push_interval"] = 5


if __name__ == "__main__":
    guest, cache = Api(), Cache(*monitoring.WATCHED)
    cache.run(reloader.Reloader(cache))
    cache.run(lambda: service_ca.reconcile(guest, cache))
    port_forward.serve(guest, ADDRESS)
