"""Looks at an installation under user workload monitoring from outside the product."""

import os
from contextlib import contextmanager

import requests

from lab import monitoring
from support.hypershift import SETTINGS, SWITCH

USER_WORKLOAD = {"blindspot_stack": "user_workload"}


def trespasses(before, after):
    """What differs in the platform's namespaces, beyond the exceptions that the manual lists."""

    def is_allowed(kind, namespace, name):
        item = after.get((kind, namespace, name), {"metadata": {}})
        return (
            (kind == "ConfigMap" and (name, namespace) in (SWITCH, SETTINGS))
            or (kind, namespace, name) == ("Secret", SETTINGS[1], "blindspot-telemetry")
            or "console.openshift.io/dashboard" in item["metadata"].get("labels", {})
            or (namespace, name) == ("openshift-machine-api", "baremetal-hw-collector-hosts")
        )

    def is_platforms(kind, namespace, name):
        labels = after.get((kind, namespace, name), {"metadata": {}})["metadata"].get("labels", {})
        place = name if kind == "Namespace" else namespace
        return place.startswith(("openshift-", "kube-")) or "openshift.io/cluster-monitoring" in labels

    changed = [key for key in {*before, *after} if before.get(key) != after.get(key)]
    return sorted(key for key in changed if is_platforms(*key) and not is_allowed(*key))


def query(expression):
    """As the console asks."""
    return monitoring.query(expression, os.environ["THANOS_URL"])


def rules():
    """All that both evaluators have loaded from our namespaces."""
    answers = (requests.get(f"{os.environ[url]}/api/v1/rules", timeout=30).json() for url in ("UWM_URL", "THANOS_URL"))
    groups = [group for answer in answers for group in answer["data"]["groups"]]
    return [rule for group in groups if "/blindspot-" in group["file"] for rule in group["rules"]]


def restless():
    """Each rule that is not evaluated without an error, and each alert that is not inactive."""
    states = {rule["name"]: (rule["health"], rule.get("state", "inactive")) for rule in rules()}
    return {name: state for name, state in states.items() if state != ("ok", "inactive")}


def pending():
    return {(one["name"], alert["labels"].get("instance")) for one in rules() for alert in one.get("alerts", ())}


@contextmanager
def openshift(api, version):
    usual = api.get("ClusterVersion", "version")["status"]
    api.patch("ClusterVersion", "version", None, {"status": {"desired": {"version": version}}}, "/status")
    try:
        yield
    finally:
        api.patch("ClusterVersion", "version", None, {"status": usual}, "/status")
