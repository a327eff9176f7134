"""Real etcd, API server and controller manager, holding what every OpenShift cluster has."""

import json
import os
import signal
import subprocess
from pathlib import Path

import yaml

from lab import admission, crds, toolchain
from lab.api import Api, manifest
from lab.pki import Authority
from lab.world import HOST, listening, wait_for

SERVER = f"https://{HOST}:6443"
MASTER = "master-0"
CLUSTER_ID = "00000000-0000-4000-8000-00000000c1d0"
POD_NETWORK = "10.128.0.0/14"  # only named in the cluster's configuration: every real address is in 192.0.2.0/24
SERVICE_NETWORK = "172.30.0.0/16"
CONTROLLERS = "namespace garbagecollector serviceaccount serviceaccount-token root-ca-cert-publisher "
CONTROLLERS += "clusterrole-aggregation endpoint endpointslice endpointslicemirroring deployment replicaset daemonset"
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived", "ResponseStarted"],
    "rules": [{"level": "None", "users": ["lab", "system:apiserver"]}, {"level": "Metadata"}],
}


def provision():
    packages = ("etcd=3.4.16", "kubernetes-server=1.34.3", "kubernetes-client=1.34.3")
    return toolchain.conda("cluster", *packages) / "bin"


def kubeconfig(user, group=None, server=SERVER):
    """Write a kubeconfig for a user of the running lab, and return its path."""
    folder = Path(os.environ["LAB_DIR"])
    authority = Authority("lab-ca", folder / "pki")
    pair = authority.issue(user, organisation=group)
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "lab", "cluster": {"server": server, "certificate-authority": str(authority.cert)}}],
        "users": [{"name": user, "user": {"client-certificate": str(pair.cert), "client-key": str(pair.key)}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        "current-context": "lab",
    }
    path = folder / f"{user}.kubeconfig"
    path.write_text(yaml.safe_dump(config))
    return path


def node(name, address, system="linux", role="worker"):
    labels = {"kubernetes.io/os": system, "kubernetes.io/hostname": name, f"node-role.kubernetes.io/{role}": ""}
    status = {
        "addresses": [{"type": "InternalIP", "address": address}, {"type": "Hostname", "address": name}],
        "conditions": [{"type": "Ready", "status": "True"}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
    }
    return manifest("Node", name, labels=labels, status=status)


def start_api_server(world, name, address, etcd_prefix):
    pki = world.authority
    serving, signing = pki.issue(name, address, "kubernetes.default.svc"), pki.issue(f"{name}-accounts")
    policy = world.folder / "audit-policy.json"
    policy.write_text(json.dumps(AUDIT_POLICY))
    world.spawn(
        name,
        provision() / "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        f"--etcd-prefix={etcd_prefix}",
        f"--bind-address={address}",
        f"--advertise-address={address}",
        f"--tls-cert-file={serving.cert}",
        f"--tls-private-key-file={serving.key}",
        f"--client-ca-file={pki.cert}",
        "--authorization-mode=RBAC",
        "--allow-privileged",
        "--service-account-issuer=https://kubernetes.default.svc",
        f"--service-account-key-file={signing.cert}",
        f"--service-account-signing-key-file={signing.key}",
        f"--service-cluster-ip-range={SERVICE_NETWORK}",
        "--kubelet-preferred-address-types=InternalIP",
        "--disable-admission-plugins=TaintNodesByCondition",
        *admission.flags(world.path(name)),
        # With this etcd, it counts objects from a cache that is often behind, and then reports -1.
        "--feature-gates=SizeBasedListCostEstimate=false",
        f"--audit-policy-file={policy}",
        f"--audit-log-path={world.path('logs') / f'{name}-audit.jsonl'}",
    )
    return signing


def wait_for_api_server(world, name, api):
    """Until it answers, and admits only what OpenShift's admits."""
    world.wait_until_ready(name, lambda: api.http.get(f"{api.server}/readyz", timeout=5).ok)
    admission.install(api, [POD_NETWORK, SERVICE_NETWORK])


def restart_api_server():
    """Kills it, and starts it again with the same command line."""
    for process in Path("/proc").glob("[0-9]*"):
        words = (process / "cmdline").read_text().split("\0")[:-1] if process.exists() else []
        if words and words[0].endswith("kube-apiserver") and f"--bind-address={HOST}" in words:
            os.kill(int(process.name), signal.SIGKILL)
            wait_for(lambda: not listening(HOST, 6443), "the API server to end")
            subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
            return wait_for(lambda: Api().http.get(f"{SERVER}/readyz", timeout=5).ok, "the API server")
    raise LookupError("No API server runs.")


def start(world):
    programs = provision()
    (world.path("bin") / "kubectl").symlink_to(programs / "kubectl")
    world.spawn("etcd", programs / "etcd", f"--data-dir={world.path('etcd')}", "--logger=zap")
    world.wait_until_ready("etcd", lambda: listening("127.0.0.1", 2379))
    signing = start_api_server(world, "kube-apiserver", HOST, "/registry")
    world.export(
        KUBECONFIG=kubeconfig("admin", "system:masters"),
        LAB_KUBECONFIG=kubeconfig("lab", "system:masters"),  # for stand-ins and tests: not in the audit log
        LAB_AUDIT_LOG=world.path("logs") / "kube-apiserver-audit.jsonl",
        KUBECACHEDIR=world.path("kubectl"),
    )
    api = Api()
    wait_for_api_server(world, "kube-apiserver", api)
    world.spawn(
        "kube-controller-manager",
        programs / "kube-controller-manager",
        f"--kubeconfig={os.environ['LAB_KUBECONFIG']}",
        f"--controllers={','.join(CONTROLLERS.split())}",
        f"--service-account-private-key-file={signing.key}",
        f"--root-ca-file={world.authority.cert}",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=200",
    )
    crds.install(
        api,
        crds.open_schema("ClusterVersion", False),
        crds.open_schema("Network", False),
        crds.open_schema("ImageStream"),
    )
    install_config = yaml.safe_dump({"networking": {"machineNetwork": [{"cidr": "192.0.2.0/24"}]}})
    networks = {"clusterNetwork": [{"cidr": POD_NETWORK}], "serviceNetwork": [SERVICE_NETWORK]}
    api.apply(
        manifest("Namespace", "openshift"),
        manifest("Namespace", "openshift-config"),
        manifest("Namespace", "openshift-config-managed"),
        manifest("ConfigMap", "cluster-config-v1", "kube-system", data={"install-config": install_config}),
        manifest(
            "ClusterVersion", "version", spec={"clusterID": CLUSTER_ID}, status={"desired": {"version": "4.21.0"}}
        ),
        manifest("Network", "cluster", spec=networks, status=networks),
        node(MASTER, HOST, role="master"),
    )
