"""An Observatorium tenant: a gateway that checks the path and the credentials, in front of a real Prometheus."""

import base64
import contextlib
import json
import os
import secrets
import ssl
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

import requests

from lab import pods, prometheus_tools
from lab.pki import Authority
from lab.world import listening

ADDRESS, PORT = "192.0.2.100", 8443
SERVER, STORE = f"https://{ADDRESS}:{PORT}", f"http://{ADDRESS}:9090"
TENANT = "fleet"
RECEIVE = f"/api/metrics/v1/{TENANT}/api/v1/receive"
CLIENT_ID, CLIENT_SECRET, BEARER_TOKEN = "lab-agent", "lab-oauth2-secret", "lab-bearer-token"


def folder():
    """Holds `requests.jsonl`, any `*.rules` for the store, and during an outage the file `down`."""
    return Path(os.environ["LAB_DIR"], "observatorium")


def authority():
    """Signs the gateway's certificate, and the tenant's, whose alternative name is the tenant."""
    return Authority("observatorium-ca", folder())


@contextlib.contextmanager
def outage():
    (folder() / "down").touch()
    try:
        yield
    finally:
        (folder() / "down").unlink()


class Gateway(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    issued = set()  # noqa: RUF012

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if (folder() / "down").exists():
            self.close_connection = True
        elif self.path == "/token":
            self._issue(parse_qs(body.decode()))
        elif self.path != RECEIVE:
            self._answer(404, b"no such tenant")
        elif not self._credential():
            # The real one's answers: for a token that it cannot verify, and for a certificate without a user.
            self._answer(500 if "Authorization" in self.headers else 400, b"not authenticated")
        else:
            headers = {name: self.headers[name] for name in ("Content-Encoding", "Content-Type")}
            stored = requests.post(f"{STORE}/api/v1/write", body, headers=headers, timeout=60)
            self._answer(200 if stored.ok else stored.status_code, stored.content)

    def _issue(self, form):
        basic = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if self.headers.get("Authorization") != f"Basic {basic}" or form.get("grant_type") != ["client_credentials"]:
            return self._answer(401, b'{"error": "invalid_client"}')
        self.issued.add(token := secrets.token_hex())
        return self._answer(200, json.dumps({"access_token": token, "token_type": "Bearer", "expires_in": 60}).encode())

    def _credential(self):
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        names = (self.connection.getpeercert() or {}).get("subjectAltName", ())
        ways = {
            "oauth2": token in self.issued,
            "bearer": token == BEARER_TOKEN,
            "certificate": ("DNS", TENANT) in names,
        }
        return next((way for way, is_valid in ways.items() if is_valid), None)

    def _answer(self, status, body):
        with open(folder() / "requests.jsonl", "a") as log:
            print(json.dumps({"path": self.path, "status": status, "credential": self._credential()}), file=log)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def start(world):
    world.add_address(ADDRESS)
    pods.add_image("prometheus", path=[prometheus_tools.provision()["prometheus"].parent])  # for the agent
    config = world.path("observatorium") / "prometheus.yml"
    config.write_text(json.dumps({"global": {"evaluation_interval": "2s"}, "rule_files": ["*.rules"]}))
    (folder() / "requests.jsonl").touch()
    ca = authority().cert.read_text()
    world.spawn(
        "observatorium-store",
        prometheus_tools.provision()["prometheus"],
        f"--config.file={config}",
        f"--storage.tsdb.path={folder() / 'data'}",
        f"--web.listen-address={ADDRESS}:9090",
        "--web.enable-remote-write-receiver",
        "--web.enable-lifecycle",
    )
    world.spawn("observatorium", sys.executable, "-m", __name__)
    world.wait_until_ready("observatorium-store", lambda: requests.get(f"{STORE}/-/ready", timeout=5).ok)
    world.wait_until_ready("observatorium", lambda: listening(ADDRESS, PORT))
    world.export(OBSERVATORIUM_URL=STORE)
    settings = {
        "url": SERVER + RECEIVE,
        "ca_cert": ca,
        "token_url": f"{SERVER}/token",
        "client_id": CLIENT_ID,
        "client_secret": CLIENT_SECRET,
    }
    world.inventory["vars"].update(
        {f"hypershift_metrics_observatorium_{key}": value for key, value in settings.items()}
    )
    world.inventory["vars"]["hypershift_metrics_agent_interval"] = 5


if __name__ == "__main__":
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority().issue("gateway", ADDRESS))
    context.load_verify_locations(authority().cert)
    context.verify_mode = ssl.CERT_OPTIONAL
    server = ThreadingHTTPServer((ADDRESS, PORT), Gateway)
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.serve_forever()
