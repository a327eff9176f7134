"""Finds the installed alerts, panels and runbooks, and holds them against the lab's Prometheus and API server."""

import json
import os
import re
import shlex
import subprocess

import requests

from ansible_collections.blindspot.openshift.plugins.module_utils._kube.record import PART_OF
from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus import promql
from lab import monitoring
from support import ROOT, advice

# An IPv4 address, a MAC or an IPv6 address.
_ADDRESS = re.compile(r"\d+(\.\d+){3}|([0-9a-f]{0,4}:){3}[0-9a-f]", re.I)
_OF_HARDWARE = {"serial", "wwn", "mac", "addresses", "part", "old", "new"}


def _ours(api, kind):
    return api.list(kind, labels=PART_OF)


def alerts(api):
    """The platform's. Those in a mirror namespace are the network operator's."""
    watched = {item["metadata"]["name"] for item in api.list("Namespace", labels="openshift.io/cluster-monitoring")}
    items = [item for item in _ours(api, "PrometheusRule") if item["metadata"]["namespace"] in watched]
    return [rule for item in items for group in item["spec"]["groups"] for rule in group["rules"] if "alert" in rule]


def restless(api):
    """The state of each alert that is not both evaluated and inactive."""
    groups = requests.get(f"{os.environ['PROMETHEUS_URL']}/api/v1/rules?type=alert", timeout=30).json()["data"]
    loaded = {one["name"]: (one["health"], one["state"]) for group in groups["groups"] for one in group["rules"]}
    states = {rule["alert"]: loaded.get(rule["alert"], "not loaded") for rule in alerts(api)}
    return {name: state for name, state in states.items() if state != ("ok", "inactive")}


def panel_queries(api):
    for item in _ours(api, "ConfigMap"):
        if "console.openshift.io/dashboard" in item["metadata"]["labels"]:
            (text,) = item["data"].values()
            for panel in (panel for row in json.loads(text)["rows"] for panel in row["panels"]):
                yield from (re.sub(r"\$[a-z]+", ".+", target["expr"]) for target in panel["targets"])


def _selectors(query, node, kept):
    """Each selector, with those of its labels that can reach the result. None stands for all."""
    kind = promql.kind(node)
    if kind == "VectorSelector":
        yield f"{{{','.join(map(str, query.selector(node).matchers))}}}", kept
    elif kind == "BinaryExpr":
        yield from _selectors(query, node.lhs, kept)
        yield from _selectors(query, node.rhs, set() if str(node.op) in ("and", "unless") else kept)
    elif kind == "Call":
        if node.func.name == "absent":
            kept = set()
        elif node.func.name.startswith("label_") and kept is not None:
            target, *sources = (query.string(one.val) for one in node.args[1:])
            kept = (kept - {target}) | set(sources) if target in kept else kept
        for argument in node.args:
            yield from _selectors(query, argument, kept)
    elif kind == "AggregateExpr" and "Without" not in str(node.modifier and node.modifier.type):
        by = set(node.modifier.labels) if node.modifier else set()
        yield from _selectors(query, node.expr, by if kept is None else by & kept)
    elif inner := getattr(node, "vector_selector", None) or getattr(node, "expr", None):
        yield from _selectors(query, inner, kept)


def selectors(expression):
    query = promql.parse(expression)
    return list(_selectors(query, query.root, None))


def unmatched(expressions):
    found = {selector for expression in expressions for selector, _kept in selectors(expression)}
    return sorted(selector for selector in found if not monitoring.query(selector))


def telling_labels(api):
    """The labels that an alert would take from today's series, and that identify a machine or a part of one."""
    return {
        f"{rule['alert']}: {name}"
        for rule in alerts(api)
        for selector, kept in selectors(rule["expr"])
        for labels, _value in monitoring.query(selector)
        for name, text in labels.items()
        if (kept is None or name in kept) and (name in _OF_HARDWARE or _ADDRESS.search(text))
    }


def follow_runbooks(api, **placeholders):
    """Asserts that all exists which a runbook or a description names. Returns the number of commands that ran."""
    texts = [text for item in _ours(api, "ConfigMap") for key, text in item.get("data", {}).items() if ".md" in key]
    runbooks = "\n".join(texts)
    text = "\n".join([runbooks, *(rule["annotations"]["description"] for rule in alerts(api))])
    for rule in alerts(api):
        assert re.search(rf"^#+ {rule['alert']}$", runbooks, re.M), f"{rule['alert']} has no runbook"
    for playbook in re.findall(r"blindspot\.openshift\.(\w+)", text):
        assert (ROOT / "playbooks" / f"{playbook}.yml").exists(), playbook
    assert set(re.findall(r"Deployment ([a-z0-9-]+)", text)) <= {
        item["metadata"]["name"] for item in _ours(api, "Deployment")
    }
    for namespace, name in re.findall(r"ConfigMap ([a-z0-9-]+)/([a-z0-9-]+)", text):
        assert api.get("ConfigMap", name, namespace), name
    commands = {*re.findall(r"`oc ([^`]+)`", text), *re.findall(r"^ +oc (.+)$", text, re.M)}
    commands = [one for one in commands if not one.startswith("adm ")]  # kubectl lacks these, and they name no object
    for command in commands:
        words = [placeholders.get(word, word) for word in shlex.split(command)]
        advice.run(words)
        if "-l" in words:  # an empty list is no error
            namespace, labels = (words[words.index(flag) + 1] for flag in ("-n", "-l"))
            assert subprocess.check_output(["kubectl", "get", "pods", "-n", namespace, "-l", labels]), command
    return len(commands)
