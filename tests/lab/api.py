"""A small Kubernetes client for the stand-ins and the tests. It shares no code with the product."""

import json
import os
import threading
import time
import traceback

import requests
import yaml

API_VERSIONS = {
    "coordination.k8s.io/v1": "Lease",
    "v1": "ConfigMap Endpoints Namespace Node Pod Secret Service ServiceAccount",
    "admissionregistration.k8s.io/v1": "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
    "ValidatingWebhookConfiguration",
    "admissionregistration.k8s.io/v1beta1": "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding",
    "apiextensions.k8s.io/v1": "CustomResourceDefinition",
    "apps/v1": "DaemonSet Deployment StatefulSet",
    "config.openshift.io/v1": "ClusterOperator ClusterVersion Network",
    "discovery.k8s.io/v1": "EndpointSlice",
    "image.openshift.io/v1": "ImageStream",
    "loki.grafana.com/v1": "LokiStack",
    "monitoring.coreos.com/v1": "PodMonitor Probe Prometheus PrometheusRule ServiceMonitor",
    "networking.k8s.io/v1": "NetworkPolicy",
    "observability.openshift.io/v1": "ClusterLogForwarder",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "route.openshift.io/v1": "Route",
}


def api_version(kind):
    return next(version for version, kinds in API_VERSIONS.items() if kind in kinds.split())


def plural(kind):
    name = kind.lower()
    irregular = {"endpoints": name, "hardwaredata": name, "prometheus": "prometheuses"}
    return irregular.get(name, name[:-1] + "ies" if name.endswith("y") else name + "s")


def manifest(kind, name, namespace=None, *, labels=None, annotations=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version(kind), "kind": kind, "metadata": metadata, **fields}


def _rule(group, resources, verbs, *names):
    rule = {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split()}
    return {**rule, "resourceNames": list(names)} if names else rule


def role_for(subject, name, namespace, rules):
    """A Role, or without a namespace a ClusterRole, and its binding. Rules are (group, resources, verbs, *names)."""
    kind = "Role" if namespace else "ClusterRole"
    rules = [_rule(*rule) for rule in rules]
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": name}
    return [
        manifest(kind, name, namespace, rules=rules),
        manifest(kind + "Binding", name, namespace, roleRef=reference, subjects=[subject]),
    ]


class Api:
    def __init__(self, kubeconfig=None):
        with open(kubeconfig or os.environ["LAB_KUBECONFIG"]) as file:
            config = yaml.safe_load(file)
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        self.server = cluster["server"]
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.verify = cluster["certificate-authority"]
        self.http.cert = (user["client-certificate"], user["client-key"])

    def url(self, kind, name=None, namespace=None, version=None):
        version = version or api_version(kind)
        parts = ["api" if version == "v1" else "apis", version, namespace and f"namespaces/{namespace}", plural(kind)]
        return "/".join([self.server, *filter(None, [*parts, name])])

    def call(self, method, url, missing_ok=False, **options):
        response = self.http.request(method, url, timeout=60, **options)
        if missing_ok and response.status_code == 404:
            return None
        if not response.ok:
            raise requests.HTTPError(f"{method} {url}: {response.status_code} {response.text}", response=response)
        return response.json()

    def get(self, kind, name, namespace=None):
        return self.call("GET", self.url(kind, name, namespace), missing_ok=True)

    def list(self, kind, namespace=None, labels=None):
        return self.call("GET", self.url(kind, None, namespace), params={"labelSelector": labels})["items"]

    def apply(self, *objects, manager="lab"):
        """Server-side apply. An object's `status`, if it has one, is stored too."""
        for item in objects:
            metadata = item["metadata"]
            url = self.url(item["kind"], metadata["name"], metadata.get("namespace"), item["apiVersion"])
            headers = {"Content-Type": "application/apply-patch+yaml"}
            parameters = {"fieldManager": manager, "force": "true"}
            result = self.call("PATCH", url, data=json.dumps(item), headers=headers, params=parameters)
            if "status" in item:
                result = self._merge(url + "/status", {"status": item["status"]}) or result
        return result

    def patch(self, kind, name, namespace, change, subresource=""):
        return self._merge(self.url(kind, name, namespace) + subresource, change)

    def _merge(self, url, change):
        headers = {"Content-Type": "application/merge-patch+json"}
        return self.call("PATCH", url, missing_ok=True, data=json.dumps(change), headers=headers)

    def delete(self, kind, name, namespace=None, **options):
        return self.call("DELETE", self.url(kind, name, namespace), missing_ok=True, params=options)

    def token(self, account, namespace, pod=None):
        """As the kubelet's do, the token of a `pod` names it and its Node."""
        url = self.url("ServiceAccount", account, namespace) + "/token"
        bound = {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": pod}} if pod else {}
        return self.call("POST", url, json={"spec": {"expirationSeconds": 86400, **bound}})["status"]["token"]


class Cache:
    """The cluster's objects of some kinds, kept fresh by watches."""

    def __init__(self, *kinds, kubeconfig=None):
        self._objects = {}
        self._listeners = []
        for kind in kinds:
            threading.Thread(target=self._follow, args=(Api(kubeconfig), kind), daemon=True).start()
        while len(self._objects) < len(kinds):
            time.sleep(0.05)

    def list(self, kind):
        return [item for _, item in sorted(self._objects[kind].copy().items())]

    def get(self, kind, name, namespace=None):
        return self._objects[kind].get((namespace or "", name))

    def run(self, reconcile):
        """Call `reconcile` in a thread: now, after every change, and again after a failure."""
        changed = threading.Event()
        self._listeners.append(changed)

        def loop():
            while True:
                changed.clear()
                try:
                    reconcile()
                except Exception:
                    traceback.print_exc()
                    changed.set()
                time.sleep(0.3)
                changed.wait()

        threading.Thread(target=loop, daemon=True).start()

    def _notify(self):
        for listener in self._listeners:
            listener.set()

    def _follow(self, api, kind):
        def key(item):
            return item["metadata"].get("namespace", ""), item["metadata"]["name"]

        while True:
            try:
                listing = api.call("GET", api.url(kind))
                objects = self._objects[kind] = {key(item): item for item in listing["items"]}
                self._notify()
                parameters = {"watch": "1", "resourceVersion": listing["metadata"]["resourceVersion"]}
                events = api.http.get(api.url(kind), params=parameters, stream=True)
                events.raise_for_status()
                for line in events.iter_lines(chunk_size=None):
                    event = json.loads(line)
                    if event["type"] == "ERROR":
                        break
                    if event["type"] == "DELETED":
                        objects.pop(key(event["object"]), None)
                    else:
                        objects[key(event["object"])] = event["object"]
                    self._notify()
            except (OSError, ValueError):
                time.sleep(0.5)
