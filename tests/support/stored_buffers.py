"""Keeps a buffer of each kind of output. `support.stored` runs this with a release's own code on the path."""

import json
import shutil
import sys
import tempfile
from itertools import chain
from pathlib import Path

from support import forwarding
from support.log_node import Node, pod_log

NOWHERE = "127.0.0.1:9"
STACK = {"target": {"name": "logging-loki", "namespace": "openshift-logging"}}
OUTPUTS = {
    "stack": ("lokiStack", STACK),
    "stack-otel": ("lokiStack", {**STACK, "dataModel": "Otel"}),
    "loki": ("loki", {"url": f"http://{NOWHERE}/loki", "tenantKey": '{.kubernetes.namespace_name||"nodes"}'}),
    "search": ("elasticsearch", {"url": f"http://{NOWHERE}/search", "index": 'own-{.log_type||"x"}', "version": 8}),
    "otlp": ("otlp", {"url": f"http://{NOWHERE}/otlp"}),
    "hook": ("http", {"url": f"http://{NOWHERE}/hook"}),
    "siem": ("splunk", {"url": f"http://{NOWHERE}", "authentication": {"token": {"secretName": "siem", "key": "hec"}}}),
    "relay": ("syslog", {"url": f"tcp://{NOWHERE}", "rfc": "RFC5424"}),
}
SPEC = {
    "outputs": [{"name": name, "type": kind, kind: fields} for name, (kind, fields) in OUTPUTS.items()],
    "pipelines": [{"name": "all", "inputRefs": ["application", "infrastructure"], "outputRefs": list(OUTPUTS)}],
}
# By namespace, so that each tenant of a LokiStack has some.
MESSAGES = {"shop": ["buffered plain", 'buffered\t"µ" \\ 日本'], "openshift-dns": ["buffered infrastructure"]}
STAMP = "2100-01-01T00:00:00.5Z"  # Loki takes no line that is a week old, and these files are kept for years


def keep(folder):
    forwarding.ROUTE["spec"]["host"] = NOWHERE
    settings = {"hostname": "win-a", "forwarder": SPEC, "secrets": {"siem": {"hec": "any"}}}
    with Node(tempfile.mkdtemp(), **settings) as node:
        for namespace, messages in MESSAGES.items():
            node.append(pod_log(namespace), "".join(f"{STAMP} stdout F {message}\n" for message in messages))
        outputs = node.folder / "state/v1/outputs"

        def lines_in(name):
            return sum(chunk.read_bytes().count(b"buffered") for chunk in outputs.glob(f"{name}.*/*.log"))

        node.start()
        node.wait(lambda: all(lines_in(name) == sum(map(len, MESSAGES.values())) for name in OUTPUTS), "the lines")
        node.wait_for_status(lambda status: all(one["failing"] for one in status["outputs"].values()))
    shutil.copytree(outputs, folder / "state/v1/outputs")
    described = {"settings": settings, "address": NOWHERE, "messages": [*chain(*MESSAGES.values())]}
    (folder / "contents.json").write_text(json.dumps(described, indent=1) + "\n")


if __name__ == "__main__":
    keep(Path(sys.argv[1]))
