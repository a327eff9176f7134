"""Hosted clusters as HyperShift lays them out, and what its operator does about them."""

import base64
import os
import secrets
import shutil
import sys
import uuid
from pathlib import Path
from typing import NamedTuple

import yaml

from lab import cluster
from lab.api import API_VERSIONS, manifest
from lab.hypershift.components import BY_APP, CLIENTS, COMPONENTS
from lab.pki import Authority

KINDS = ("HostedCluster", "HostedControlPlane", "NodePool")
API_VERSIONS["hypershift.openshift.io/v1beta1"] = " ".join(KINDS)
ADDRESSES = [f"192.0.2.{number}" for number in range(32, 100)]
POD_LABEL = "hypershift.openshift.io/hosted-control-plane"
VERSION = "4.21.0"
MULTUS_MONITOR, MULTUS_SECRET = "monitor-multus-admission-controller", "multus-admission-controller-secret"
_OF_THE_NETWORK = {"network.operator.openshift.io/cluster-name": "management"}


def operator(*flags, **variables):
    """No replica: `Operator` does its work."""
    labels = {"name": "operator"}
    container = {"name": "operator", "image": "hypershift", "args": ["run", *flags]}
    if variables:
        container["env"] = [{"name": name, "value": value} for name, value in variables.items()]
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": template}
    return manifest("Deployment", "operator", "hypershift", spec=spec)


def control_plane_operator(namespace):
    """Each plane has one. No replica: `Operator` does its work too."""
    return {**operator(), "metadata": {"name": "control-plane-operator", "namespace": namespace}}


def pki_folder(namespace, ca):
    """Holds the CA's files, and server.crt, client.crt and their keys."""
    return Path(os.environ["LAB_DIR"], "hypershift", "pki", namespace, ca)


class Plane(NamedTuple):
    cluster_namespace: str
    name: str

    @property
    def cluster(self):
        return f"{self.cluster_namespace}/{self.name}"

    @property
    def namespace(self):
        return f"{self.cluster_namespace}-{self.name}".replace(".", "-")

    @property
    def cluster_id(self):
        return str(uuid.uuid5(uuid.NAMESPACE_URL, self.cluster))

    def create(self, api):
        spec = {"clusterID": self.cluster_id, "platform": {"type": "None"}}
        status = {
            "version": {"desired": {"version": VERSION}, "history": [{"state": "Completed", "version": VERSION}]},
            "conditions": [{"type": "Available", "status": "True"}],
        }
        labels = {POD_LABEL: "true", "hypershift.openshift.io/monitoring": "true"}
        annotations = {"hypershift.openshift.io/cluster": self.cluster}
        owner = api.apply(
            manifest("Namespace", self.cluster_namespace),
            manifest("HostedCluster", self.name, self.cluster_namespace, spec=spec, status=status),
            manifest("Namespace", self.namespace, labels=labels),
            manifest("ServiceAccount", "default", self.namespace),
            manifest("HostedControlPlane", self.name, self.namespace, annotations=annotations, spec=spec),
        )
        self.issue_certificates(api)
        addresses = _free_addresses(api)
        for component in COMPONENTS:
            api.apply(*(self._pod(component, addresses.pop(0)) for _ in range(component.replicas)))
        api.apply(*(self._service(component, component.service) for component in COMPONENTS if component.service))
        for extra in ("kube-apiserver-private", "kube-apiserver-external"):
            api.apply(self._service(BY_APP["kube-apiserver"], extra))
        api.apply(*(_monitor(component, owner, _filter("Telemetry", {}, component)) for component in COMPONENTS))
        api.apply(self.network_rules())

    def network_rules(self):
        """As the network operator leaves them: without an owner, and naming the namespace."""
        expression = f'absent(up{{job="ignition-server", namespace="{self.namespace}"}} == 1)'
        alert = {"alert": "NoRunningComponent", "expr": expression, "labels": {"namespace": self.namespace}}
        spec = {"groups": [{"name": "network", "rules": [alert]}]}
        return manifest("PrometheusRule", "master-rules", self.namespace, annotations=_OF_THE_NETWORK, spec=spec)

    def network_monitor(self):
        """The Secret and the monitor that the network operator adds later. OLM's pod answers in place of Multus."""
        component, folder = BY_APP["olm-operator"], pki_folder(self.namespace, "root-ca")
        data = {
            f"tls.{end}": base64.b64encode((folder / f"client.{end}").read_bytes()).decode() for end in ("crt", "key")
        }
        tls = {
            "ca": {"configMap": {"name": "root-ca", "key": "ca.crt"}},
            "cert": {"secret": {"name": MULTUS_SECRET, "key": "tls.crt"}},
            "keySecret": {"name": MULTUS_SECRET, "key": "tls.key"},
            "serverName": component.service,
        }
        endpoint = {"port": component.port_name, "scheme": "https", "tlsConfig": tls}
        spec = {"selector": {"matchLabels": {"app": component.app}}, "endpoints": [endpoint]}
        return (
            manifest("Secret", MULTUS_SECRET, self.namespace, data=data),
            manifest("ServiceMonitor", MULTUS_MONITOR, self.namespace, annotations=_OF_THE_NETWORK, spec=spec),
        )

    def delete(self, api):
        api.delete("HostedCluster", self.name, self.cluster_namespace)

    def issue_certificates(self, api):
        """From new CAs, so that the earlier ones stop working."""
        for ca, (secret, stem) in CLIENTS.items():
            shutil.rmtree(pki_folder(self.namespace, ca), ignore_errors=True)
            pki_folder(self.namespace, ca).mkdir(parents=True)
            authority = Authority("ca", pki_folder(self.namespace, ca))
            authority.issue("server", *(one.service for one in COMPONENTS if one.service and one.ca == ca))
            pair = authority.issue("client")
            data = {f"{stem}{path.suffix}": base64.b64encode(path.read_bytes()).decode() for path in pair}
            api.apply(
                manifest("ConfigMap", ca, self.namespace, data={"ca.crt": authority.cert.read_text()}),
                manifest("Secret", secret, self.namespace, data=data),
            )

    def pods(self, api, app=None):
        return api.list("Pod", self.namespace, f"app={app}" if app else POD_LABEL)

    def replace_pod(self, api, app):
        if app not in BY_APP:
            sys.exit(f"No component is called {app}; choose from {', '.join(BY_APP)}.")
        old = self.pods(api, app)[0]
        new = api.apply(self._pod(BY_APP[app], secrets.choice(_free_addresses(api))))
        api.delete("Pod", old["metadata"]["name"], self.namespace, gracePeriodSeconds=0)
        return old, new

    def _pod(self, component, address):
        """With a nodeName, so that the kubelet's stand-in leaves it to `servers`."""
        ports = [{"name": component.port_name, "containerPort": component.port}]
        spec = {"nodeName": cluster.MASTER, "containers": [{"name": component.app, "image": "lab", "ports": ports}]}
        status = {"phase": "Running", "podIP": address, "conditions": [{"type": "Ready", "status": "True"}]}
        name, labels = f"{component.app}-{secrets.token_hex(3)}", {"app": component.app, POD_LABEL: self.namespace}
        return manifest("Pod", name, self.namespace, labels=labels, spec=spec, status=status)

    def _service(self, component, name):
        labels = {"app": component.app}
        port = {"port": component.port, "targetPort": component.port_name}
        port.update({} if component.app == "kube-apiserver" else {"name": component.port_name})
        return manifest("Service", name, self.namespace, labels=labels, spec={"selector": labels, "ports": [port]})


def _free_addresses(api):
    taken = {pod["status"].get("podIP") for pod in api.list("Pod", labels=POD_LABEL)}
    return [address for address in ADDRESSES if address not in taken]


def _filter(metrics_set, sre_config, component):
    if metrics_set.lower() == "telemetry" and component.telemetry:
        return [{"action": "keep", "sourceLabels": ["__name__"], "regex": "|".join(component.telemetry.split())}]
    return sre_config.get(component.key, []) if metrics_set.lower() == "sre" else []


def _monitor(component, owner, steps):
    namespace = owner["metadata"]["namespace"]
    stamp = {"action": "replace", "targetLabel": "_id", "replacement": owner["spec"]["clusterID"]}
    by_name = component.app == "etcd" or not component.service
    endpoint = {"port" if by_name else "targetPort": component.port_name}
    endpoint.update(relabelings=[stamp], metricRelabelings=[*steps, stamp])
    if component.service:
        tls = {"ca": {"configMap": {"name": component.ca, "key": "ca.crt"}}, "serverName": component.service}
        secret, stem = CLIENTS[component.ca]
        if component.wants_client:
            tls["cert"] = {"secret": {"name": secret, "key": f"{stem}.crt"}}
            tls["keySecret"] = {"name": secret, "key": f"{stem}.key"}
        endpoint.update(scheme="https", tlsConfig=tls)
    kind, field = ("ServiceMonitor", "endpoints") if component.service else ("PodMonitor", "podMetricsEndpoints")
    spec = {"selector": {"matchLabels": {"app": component.app}}, "namespaceSelector": {"matchNames": [namespace]}}
    monitor = manifest(kind, component.app, namespace, spec={**spec, field: [endpoint]})
    reference = {"apiVersion": "hypershift.openshift.io/v1beta1", "kind": "HostedControlPlane", "controller": True}
    monitor["metadata"]["ownerReferences"] = [{**reference, **{key: owner["metadata"][key] for key in ("name", "uid")}}]
    return monitor


class Operator:
    """Keeps the monitors on METRICS_SET, and deletes the namespace of a hosted cluster that is gone."""

    def __init__(self, api, cache):
        self.api, self.cache, self.applied = api, cache, {}

    def __call__(self):
        container = self.cache.get("Deployment", "operator", "hypershift")["spec"]["template"]["spec"]["containers"][0]
        metrics_set = {one["name"]: one["value"] for one in container.get("env", [])}.get("METRICS_SET", "Telemetry")
        sre = (self.cache.get("ConfigMap", "sre-metric-set", "hypershift") or {}).get("data", {}).get("config", "")
        for owner in self.cache.list("HostedControlPlane"):
            metadata = owner["metadata"]
            namespace, name = metadata["annotations"]["hypershift.openshift.io/cluster"].split("/")
            if not (self.cache.get("HostedCluster", name, namespace) or self.api.get("HostedCluster", name, namespace)):
                self.api.delete("Namespace", metadata["namespace"])
                self.api.call("DELETE", self.api.url("Pod", None, metadata["namespace"]) + "?gracePeriodSeconds=0")
            elif self.applied.setdefault(metadata["uid"], ("Telemetry", "")) != (metrics_set, sre):
                config = yaml.safe_load(sre) or {}
                self.api.apply(*(_monitor(one, owner, _filter(metrics_set, config, one)) for one in COMPONENTS))
                self.applied[metadata["uid"]] = (metrics_set, sre)
