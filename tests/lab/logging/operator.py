"""What the cluster logging operator of Logging 5 leaves in the cluster, and the event router's image."""

import base64
import os
from pathlib import Path

from lab import cluster, pods
from lab.api import manifest

NAMESPACE = "openshift-logging"
EVENT_ROUTER_IMAGE = "registry.example/eventrouter:lab"
# Like the real one, it needs its configuration and prints the cluster's events with its own token.
EVENT_ROUTER = """
import json, os, ssl, urllib.request
assert json.load(open("/etc/eventrouter/config.json"))["sink"] == "stdout"
account = "/var/run/secrets/kubernetes.io/serviceaccount/"
url = "https://{KUBERNETES_SERVICE_HOST}:{KUBERNETES_SERVICE_PORT}/api/v1/events?watch=1".format(**os.environ)
request = urllib.request.Request(url, headers={"Authorization": "Bearer " + open(account + "token").read()})
for line in urllib.request.urlopen(request, context=ssl.create_default_context(cafile=account + "ca.crt")):
    change = json.loads(line)
    print(json.dumps({"verb": change["type"], "event": change["object"]}), flush=True)
"""


def collector_secret(cert=None, key=None, name="collector", keys=("ca-bundle.crt", "tls.crt", "tls.key")):
    files = (os.environ["LAB_STORE_CA"], cert or os.environ["LAB_STORE_CERT"], key or os.environ["LAB_STORE_KEY"])
    data = {key: base64.b64encode(Path(file).read_bytes()).decode() for key, file in zip(keys, files)}
    return manifest("Secret", name, NAMESPACE, data=data)


def service(address, port):
    spec = {"ports": [{"name": "restapi", "port": port}], "externalIPs": [address]}
    return manifest("Service", "elasticsearch", NAMESPACE, spec=spec)


def install(api, address, port):
    pods.add_image(EVENT_ROUTER_IMAGE, ["python3", "-c", EVENT_ROUTER], [pods.provision()])
    pod = {
        "nodeName": cluster.MASTER,
        "containers": [{"name": "proxy", "image": "proxy"}],
        "serviceAccountName": "elasticsearch",
    }
    target = {"ip": address, "targetRef": {"kind": "Pod", "name": "elasticsearch-cdm-1", "namespace": NAMESPACE}}
    subset = {"addresses": [target], "ports": [{"name": "restapi", "port": port}]}
    api.apply(
        manifest("Namespace", NAMESPACE),
        manifest("ServiceAccount", "elasticsearch", NAMESPACE),
        manifest("Pod", "elasticsearch-cdm-1", NAMESPACE, spec=pod, status={"phase": "Running", "podIP": address}),
        service(address, port),
        manifest("Endpoints", "elasticsearch", NAMESPACE, subsets=[subset]),
        collector_secret(),
    )
