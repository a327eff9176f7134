"""The stand-ins for prometheus-operator and Telemeter do what the real ones do."""

import base64
import json

import pytest
import requests
import yaml

from lab import cluster, monitoring
from lab.api import manifest
from lab.hypershift import telemeter
from lab.monitoring import operator, user_workload
from support import reference


class Objects:
    def __init__(self, items):
        self.items = sorted(items, key=lambda item: (item["metadata"].get("namespace", ""), item["metadata"]["name"]))

    def list(self, kind):
        return [item for item in self.items if item["kind"] == kind]

    def get(self, kind, name, namespace):
        wanted = {"name": name, "namespace": namespace}
        return next((item for item in self.list(kind) if item["metadata"] == wanted), None)


def without_spaces(rules):
    """The two print PromQL with different ones."""
    return json.dumps(rules, sort_keys=True).replace(" ", "")


@pytest.mark.parametrize("settings", ["platform", "user-workload"])
def test_the_operators_stand_in_writes_what_the_real_one_wrote(settings):
    items = list(yaml.safe_load_all(reference("operator/input.yaml").read_text()))
    for namespace in ("platform", "tenant"):
        items.append(manifest("ConfigMap", "root-ca", namespace, data={"ca.crt": "x"}))
        items.append(manifest("Secret", "client", namespace, data={"tls.crt": "eA==", "tls.key": "eA=="}))
    platform = monitoring.prometheus_object("k8s", monitoring.NAMESPACE, "", {"matchLabels": monitoring.MONITORED})
    prometheus = platform if settings == "platform" else user_workload.prometheus()
    prometheus["metadata"]["name"] = "k8s"
    del prometheus["spec"]["additionalAlertManagerConfigs"]
    prometheus["spec"].update(version="v2.34.0", scrapeInterval="30s", evaluationInterval="30s")

    rendering = operator.Rendering(prometheus, Objects(items))

    assert rendering.config == yaml.safe_load(reference(f"operator/{settings}-prometheus.yaml").read_text())
    rules = [yaml.safe_load(text) for path, text in sorted(rendering.files.items()) if path.startswith(operator.RULES)]
    real = list(yaml.safe_load_all(reference(f"operator/{settings}-rules.yaml").read_text()))
    assert without_spaces(rules) == without_spaces(real)


def write_request(*series):
    """Series without samples, each with one label, in a single Snappy literal."""

    def field(number, content):
        return bytes([number << 3 | 2, len(content)]) + content

    message = b"".join(field(1, field(1, field(1, label) + field(2, b"x"))) for label in series)
    return bytes([len(message), (len(message) - 1) << 2]) + message


@pytest.mark.lab("hypershift")
def test_telemeters_stand_in_refuses_what_telemeter_refuses():
    def status(body, cluster_id=cluster.CLUSTER_ID):
        claims = json.dumps({"cluster_id": cluster_id, "authorization_token": telemeter.CREDENTIAL})
        headers = {"Authorization": f"Bearer {base64.b64encode(claims.encode()).decode()}"}
        return requests.post(telemeter.URL, body, headers=headers, timeout=30).status_code

    assert status(write_request(b"_id")) == 204
    assert status(write_request(b"_id"), cluster_id="another") == 401
    assert status(write_request(b"_id", b"job")) == 400
    assert status(bytes(128 * 1024)) == 413
