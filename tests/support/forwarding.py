"""A forwarder's spec through the controller's translation and our Ruby, up to the requests that would be sent."""

import json
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.references import References
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.translation import Translation
from support.ruby import ruby

NOW = time.time_ns()
HOOK = {"name": "out", "type": "http", "http": {"url": "http://hook.example"}}
STACK = {
    "apiVersion": "loki.grafana.com/v1",
    "kind": "LokiStack",
    "metadata": {"name": "logging-loki", "namespace": "openshift-logging"},
    "spec": {"tenants": {"mode": "openshift-logging"}, "storage": {"schemas": [{"version": "v13"}]}},
    "status": {"conditions": [{"type": "Ready", "status": "True"}]},
}
ROUTE = {**STACK, "apiVersion": "route.openshift.io/v1", "kind": "Route", "spec": {"host": "loki.apps.example"}}
RIG = Path(__file__).with_name("log_rig.rb")
SEND = """
    waits = given['entries'].count { |entry| rig.offer(entry).any? }
    rig.clock += 5
    rig.run(1, step: 0.5)
    waits
"""
WRITER_TOKEN = "token"


def spec_with(output=HOOK, inputs=(), filters=(), refs=("application", "infrastructure")):
    named = [{"name": f"filter{number}", **one} for number, one in enumerate(filters)]
    pipeline = {
        "name": "all",
        "inputRefs": [one["name"] for one in inputs] or list(refs),
        "filterRefs": [one["name"] for one in named],
        "outputRefs": [output["name"]],
    }
    return {"inputs": list(inputs), "filters": named, "outputs": [output], "pipelines": [pipeline]}


def output(kind, **fields):
    return {"name": "out", "type": kind, kind: {"url": "https://store.example", **fields}}


def cluster_with(*objects):
    return {Ref.of(item): item for item in objects}.get


def translated(spec, secrets=None, get=None, has_audit=False, **options):
    """The routing, and the warnings."""
    translation = Translation("forwarder", spec, ["all"], asks_api=True, has_audit=has_audit)
    references = References(
        get or cluster_with(STACK, ROUTE), secrets=secrets or {}, **{"writer_token": WRITER_TOKEN, **options}
    )
    return translation.routing(references), translation.warnings


def routing(spec, secrets=None, get=None, has_audit=False):
    return translated(spec, secrets, get, has_audit)[0]


def pod_line(message="hello", namespace="shop", name="web", container="app", **fields):
    pod = {"namespace": namespace, "name": name, "uid": "uid-1", "container": container}
    return {"message": message, "time": NOW, "pod": pod, "stream": "stdout", "path": f"{namespace}/{name}", **fields}


def node_line(message="hello", **fields):
    return {"message": message, "time": NOW, "identifier": "kubelet", "unit": "kubelet.service", "pid": "4", **fields}


def play(routings, script, pods=None, answers=(), limit=2**29, **given):
    """Runs Ruby that drives a `rig`. By output: its `requests`, its figures, and the script's `value`."""
    given["routings"] = [
        {
            "routes": list(map(asdict, one.routes)),
            "outputs": [{**asdict(it), "buffer": it.buffer} for it in one.outputs],
        }
        for one in (routings if isinstance(routings, list) else [routings])
    ]
    answers = [(code, body if isinstance(body, str) else json.dumps(body), *rest) for code, body, *rest in answers]
    code = f"load given['rig']; rig = Rig.new(given); [begin\n{script}\nend, rig.report]"
    with tempfile.TemporaryDirectory() as folder:
        given.update(pods=pods or {}, answers=answers, limit=limit, folder=folder, rig=str(RIG))
        value, outputs = ruby(code, given)
    assert {one["unaccounted"] for one in outputs.values()} == {0}, "each record has one fate"
    return {name: {**one, "value": value} for name, one in outputs.items()}


def send(routing, entries, pods=None, answers=(), ip=None):
    """One attempt to deliver each entry. `waits` counts those that were not taken."""
    outputs = play(routing, SEND, pods, answers, entries=entries, ip=ip)
    return {name: {**one, "waits": one["value"]} for name, one in outputs.items()}


def bodies(result):
    return [json.loads(request["body"]) for request in result["requests"]]


def records(spec, entries, pods=None):
    """Those that the output HOOK gets."""
    return [record for body in bodies(send(routing(spec), entries, pods)["out"]) for record in body]
