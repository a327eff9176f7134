"""Stands in for kube-state-metrics, with only such series as the collection profile `minimal` keeps."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from lab.api import Api, manifest
from lab.monitoring import NAMESPACE, query
from lab.world import HOST, wait_for

NAME = "kube-state-metrics"
_SYSTEMS = {"linux": "Red Hat Enterprise Linux CoreOS", "windows": "Windows Server 2022 Datacenter"}


def _samples(api):
    for node in api.list("Node"):
        name, status = node["metadata"]["name"], node["status"]
        address = next((one["address"] for one in status.get("addresses", []) if one["type"] == "InternalIP"), "")
        system = _SYSTEMS[node["metadata"]["labels"]["kubernetes.io/os"]]
        yield "kube_node_info", {"node": name, "os_image": system, "internal_ip": address}, 1
        for condition in status.get("conditions", []):
            for word in ("true", "false", "unknown"):
                labels = {"node": name, "condition": condition["type"], "status": word}
                yield "kube_node_status_condition", labels, int(condition["status"].lower() == word)
    for item in api.list("Deployment"):
        labels = {"namespace": item["metadata"]["namespace"], "deployment": item["metadata"]["name"]}
        yield "kube_deployment_spec_replicas", labels, item["spec"]["replicas"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        lines = (
            f"{name}{{{','.join(f'{key}={json.dumps(text)}' for key, text in labels.items())}}} {value}\n"
            for name, labels, value in _samples(self.server.api)
        )
        body = "".join(sorted(lines)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running(api):
    with HTTPServer((HOST, 0), _Handler) as server:
        server.api = Api()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        labels, ports = {"app": NAME}, [{"name": "metrics", "port": server.server_port}]
        unlabel = {"action": "labeldrop", "regex": "instance"}
        endpoint = {"port": "metrics", "honorLabels": True, "metricRelabelings": [unlabel]}
        objects = (
            manifest("Service", NAME, NAMESPACE, labels=labels, spec={"clusterIP": "None", "ports": ports}),
            manifest("Endpoints", NAME, NAMESPACE, subsets=[{"addresses": [{"ip": HOST}], "ports": ports}]),
            manifest(
                "ServiceMonitor", NAME, NAMESPACE, spec={"selector": {"matchLabels": labels}, "endpoints": [endpoint]}
            ),
        )
        api.apply(*objects)
        try:
            wait_for(lambda: query("time() - timestamp(kube_node_info) < 5"), f"the series of {NAME}", 120)
            yield
        finally:
            server.shutdown()
            server.server_close()
            # Only a failed scrape ends the series at once.
            wait_for(lambda: not query("kube_node_info"), f"the series of {NAME} to end")
            for item in objects:
                api.delete(item["kind"], NAME, NAMESPACE)
