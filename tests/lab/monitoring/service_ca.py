"""Stands in for OpenShift's service CA: gives annotated Services a certificate, and namespaces its own."""

import base64
import os
from pathlib import Path

from lab.api import manifest
from lab.pki import Authority

BUNDLE = "openshift-service-ca.crt"


def authority():
    return Authority("service-ca", Path(os.environ["LAB_DIR"], "pki"))


def _publish(api, cache):
    """The real one does so in every namespace, which would only slow the tests that have a thousand."""
    for namespace in cache.list("Namespace"):
        name, is_active = namespace["metadata"]["name"], "deletionTimestamp" not in namespace["metadata"]
        if name.startswith("blindspot") and is_active and not cache.get("ConfigMap", BUNDLE, name):
            api.apply(manifest("ConfigMap", BUNDLE, name, data={"service-ca.crt": authority().cert.read_text()}))


def reconcile(api, cache):
    _publish(api, cache)
    for service in cache.list("Service"):
        metadata = service["metadata"]
        secret = metadata.get("annotations", {}).get("service.beta.openshift.io/serving-cert-secret-name")
        if secret and not cache.get("Secret", secret, metadata["namespace"]):
            if api.get("Secret", secret, metadata["namespace"]):  # the cache is behind
                continue
            name = f"{metadata['name']}.{metadata['namespace']}.svc"
            pair = authority().issue(metadata["name"], name, f"{name}.cluster.local", days=730, file=name)
            data = {"tls.crt": pair.cert.read_bytes(), "tls.key": pair.key.read_bytes()}
            data = {key: base64.b64encode(value).decode() for key, value in data.items()}
            item = manifest("Secret", secret, metadata["namespace"], type="kubernetes.io/tls", data=data)
            owner = {"apiVersion": "v1", "kind": "Service", "name": metadata["name"], "uid": metadata["uid"]}
            item["metadata"]["ownerReferences"] = [owner]
            api.apply(item)
