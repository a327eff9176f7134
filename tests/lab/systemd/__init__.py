"""Real systemd, D-Bus and node_exporter on the Linux nodes, and the operator that keeps node-exporter as it made it."""

import shutil
import sys

from lab import cluster, monitoring, pods, toolchain
from lab.api import Api, manifest, role_for
from lab.systemd import hosts
from lab.systemd.hosts import Host
from lab.world import wait_for

NAMESPACE = monitoring.NAMESPACE
OPERATOR = "cluster-monitoring-operator"
OVERRIDE = {"group": "apps", "kind": "Deployment", "namespace": NAMESPACE, "name": OPERATOR, "unmanaged": True}
CRASHING_NODE = "worker-0"
UPSTREAM = "registry.example/systemd-exporter"  # with the tags v0.2.0, v0.4.0 and v0.7.0
LABELS = {"app.kubernetes.io/name": "node-exporter"}


def provision():
    hosts.provision()
    return toolchain.unpacked("prometheus-node-exporter=1.5*") / "usr/bin/prometheus-node-exporter"


def _workload(kind, name, pod):
    labels = {"app.kubernetes.io/name": name}
    pod = {"nodeSelector": {"kubernetes.io/os": "linux"}, "tolerations": [{"operator": "Exists"}], **pod}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    return manifest(kind, name, NAMESPACE, labels=labels, spec=spec)


def node_exporter():
    """OpenShift's DaemonSet, cut down to the textfile collector, and without its TLS proxy."""
    folder = "/var/node_exporter/textfile"
    flags = ["--collector.disable-defaults", "--collector.textfile", f"--collector.textfile.directory={folder}"]
    container = {
        "name": "node-exporter",
        "image": "registry.example/node-exporter",
        "args": ["--web.listen-address=$(IP):9100", "--web.disable-exporter-metrics", *flags],
        "env": [{"name": "IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}],
        "ports": [{"name": "metrics", "containerPort": 9100}],
        "securityContext": {"runAsUser": 65534},
        "volumeMounts": [{"name": "node-exporter-textfile", "mountPath": folder, "readOnly": True}],
    }
    volumes = [{"name": "node-exporter-textfile", "emptyDir": {}}]
    pod = {"serviceAccountName": "node-exporter", "hostNetwork": True, "containers": [container], "volumes": volumes}
    item = _workload("DaemonSet", "node-exporter", pod)
    item["spec"]["template"]["metadata"]["annotations"] = {"openshift.io/required-scc": "node-exporter"}
    item["spec"]["updateStrategy"] = {"rollingUpdate": {"maxUnavailable": "10%"}}
    return item


def node_exporter_monitor(name="node-exporter", **endpoint):
    node = {"action": "replace", "sourceLabels": ["__meta_kubernetes_pod_node_name"], "targetLabel": "instance"}
    spec = {"selector": {"matchLabels": LABELS}, "endpoints": [{"port": "metrics", "relabelings": [node], **endpoint}]}
    return manifest("ServiceMonitor", name, NAMESPACE, labels=LABELS, spec=spec)


def _add_upstream_images(world):
    """A real `systemd_exporter` on PATH serves as the newest version."""
    folder = world.path("images")
    stand_in = shutil.copy(toolchain.ROOT / "tests/lab/systemd/upstream.py", folder / "systemd_exporter.py")
    programs = {version: [sys.executable, stand_in, version] for version in ("0.2.0", "0.4.0", "0.7.0")}
    if real := shutil.which("systemd_exporter"):
        programs["0.7.0"] = [shutil.copy(real, folder)]
    for version, program in programs.items():
        pods.add_image(f"{UPSTREAM}:v{version}", program)


def start(world):
    api = Api()
    pods.add_image("registry.example/node-exporter", [provision()])
    pods.add_image(f"registry.example/{OPERATOR}", ["sleep", "infinity"])
    _add_upstream_images(world)
    operator = {"containers": [{"name": OPERATOR, "image": f"registry.example/{OPERATOR}"}]}
    service = {"clusterIP": "None", "selector": LABELS, "ports": [{"name": "metrics", "port": 9100}]}
    account = {"kind": "ServiceAccount", "name": "node-exporter", "namespace": NAMESPACE}
    use = ("security.openshift.io", "securitycontextconstraints", "use", "node-exporter")
    api.apply(
        manifest("ServiceAccount", "node-exporter", NAMESPACE),
        *role_for(account, "node-exporter", None, [use]),
        _workload("Deployment", OPERATOR, operator),
        node_exporter(),
        manifest("Service", "node-exporter", NAMESPACE, labels=LABELS, spec=service),
        node_exporter_monitor(),
    )
    world.spawn("systemd-operators", sys.executable, "-m", "lab.systemd")
    for name in pods.NODES:
        Host(name).boot(world, f"{hosts.CORE} {hosts.OTHERS}".split(), broker=name != cluster.MASTER)


def crash(unit):
    try:
        Host(CRASHING_NODE).crash(unit)
    except OSError as error:
        sys.exit(str(error))


def demo():
    query = f'systemd_service_restart_total{{name="kubelet.service", instance="{CRASHING_NODE}"}}'
    before = int(Host(CRASHING_NODE).show("kubelet", "NRestarts"))
    for _ in range(3):
        crash("kubelet")
    ((_, after),) = wait_for(lambda: monitoring.query(f"{query} >= {before + 3}"), "the restarts")
    print(f"The kubelet crashed three times on {CRASHING_NODE}:\n  {query} {before} -> {after:.0f}")
