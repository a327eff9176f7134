"""What the tests of hypershift_metrics in mode self_managed share."""

import os
import subprocess
from contextlib import contextmanager

import requests

from lab import monitoring
from lab.api import manifest
from lab.hypershift import cmo
from lab.world import wait_for
from support import playbooks

ROLE = {"blindspot_roles": "hypershift_metrics"}
DEFAULTS = {**ROLE, "hypershift_metrics_fleet": False, "blindspot_wait_timeout": 120}
OPT_OUT = "openshift.io/user-monitoring"
PROGRAMS = "openshift-hypershift-metrics"
SWITCH = ("cluster-monitoring-config", monitoring.NAMESPACE)
SETTINGS = ("user-workload-monitoring-config", cmo.NAMESPACE)


def install(*arguments, **variables):
    return playbooks.play("install", *arguments, **{**DEFAULTS, **variables})


def apply(*arguments, **variables):
    """Without waiting for data."""
    return install(*arguments, blindspot_wait=False, **variables)


def uninstall(**variables):
    return playbooks.play("uninstall", **ROLE, **variables)


def verify(**options):
    return playbooks.verify(**ROLE, **options)


def targets(plane):
    found = requests.get(f"{os.environ['UWM_URL']}/api/v1/targets?state=active", timeout=30).json()
    return [one for one in found["data"]["activeTargets"] if one["labels"].get("_id") == plane.cluster_id]


def await_scraped_once(api, plane, timeout=60):
    """Every pod is one target, and that is up."""
    pods = sorted((pod["metadata"]["name"], "up") for pod in plane.pods(api))

    def seen():
        return sorted((one["labels"].get("pod"), one["health"]) for one in targets(plane)) == pods

    wait_for(seen, f"one target for each pod of {plane.cluster}", timeout, 1)


def mirror_namespace(api, plane):
    found = api.list("Namespace", labels=f"blindspot.openshift/mirror={plane.namespace}")
    return found[0]["metadata"]["name"] if found else None


def opted_out(api, plane):
    return api.get("Namespace", plane.namespace)["metadata"]["labels"].get(OPT_OUT) == "false"


def mirror_pod(api):
    return api.list("Pod", PROGRAMS, "app.kubernetes.io/name=control-plane-mirror")[0]


def may(account, namespace, *request):
    """`account` is NAMESPACE:NAME."""
    command = ["kubectl", "auth", "can-i", "-q", f"--as=system:serviceaccount:{account}", "-n", namespace, *request]
    return not subprocess.run(command).returncode


def may_read(account, namespace, secret):
    return any(may(account, namespace, verb, f"secrets/{secret}") for verb in ("get", "list", "watch"))


def config(where, text):
    return manifest("ConfigMap", *where, data={} if text is None else {"config.yaml": text})


def text_of(api, where):
    return (api.get("ConfigMap", *where) or {}).get("data", {}).get("config.yaml")


def others_rule(namespace):
    groups = [{"name": "theirs", "rules": [{"alert": "Theirs", "expr": "up == 0"}]}]
    return manifest("PrometheusRule", "theirs", namespace, spec={"groups": groups})


@contextmanager
def present(api, *objects):
    api.apply(*objects)
    try:
        yield
    finally:
        for item in objects:
            api.delete(item["kind"], item["metadata"]["name"], item["metadata"].get("namespace"))


@contextmanager
def replaced(api, item, original):
    api.apply(item)
    try:
        yield
    finally:
        api.apply(original)
