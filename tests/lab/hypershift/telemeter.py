"""Stands in for Telemeter: refuses what it refuses, and hands the rest to a real Prometheus.

It applies no allow-list of its own, so that a series which should not have been sent shows.
"""

import base64
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

from lab import cluster, prometheus_tools
from lab.hypershift import remote_write

ADDRESS, PORT, PATH = "192.0.2.31", 8080, "/metrics/v1/receive"
URL = f"http://{ADDRESS}:{PORT}{PATH}"
STORE = f"http://{ADDRESS}:9090"
CREDENTIAL = "bGFiOnRlbGVtZXRyeS1jcmVkZW50aWFs"
MAX_BODY = 128 * 1024


def start_store(world):
    folder = world.path("telemeter")
    (folder / "prometheus.yml").write_text("{}")
    flags = (f"--web.listen-address={ADDRESS}:9090", "--web.enable-remote-write-receiver")
    world.spawn("telemeter-store", prometheus_tools.provision()["prometheus"], *flags, cwd=folder)
    world.wait_until_ready("telemeter-store", lambda: requests.get(f"{STORE}/-/ready", timeout=5).ok)
    return STORE


def _claims(authorization):
    try:
        return json.loads(base64.b64decode(authorization.removeprefix("Bearer ")))
    except ValueError:
        return None


class Handler(BaseHTTPRequestHandler):
    def _status(self, body):
        if self.path != PATH:
            return 404
        expected = {"cluster_id": cluster.CLUSTER_ID, "authorization_token": CREDENTIAL}
        if _claims(self.headers.get("Authorization", "")) != expected:
            return 401
        if len(body) >= MAX_BODY:
            return 413
        if not all(labels.get("_id") for labels in remote_write.label_sets(body)):
            return 400
        return requests.post(f"{STORE}/api/v1/write", body, timeout=30).status_code

    def do_POST(self):
        self.send_response(self._status(self.rfile.read(int(self.headers["Content-Length"]))))
        self.end_headers()

    def log_request(self, code="-", size="-"):
        if code >= 300:
            super().log_request(code, size)


def serve():
    ThreadingHTTPServer((ADDRESS, PORT), Handler).serve_forever()
