"""As much of the Kubernetes API as a log collector asks for, with a switch for outages."""

import json
import re
import ssl
from http.server import BaseHTTPRequestHandler

from lab.pki import Authority
from support.serving import Server

_PATH = re.compile(r"/api/v1/namespaces/([^/]+)(?:/pods/([^/?]+))?")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # as in Go; with it, each answer takes 40 ms

    def do_GET(self):
        namespace, pod = _PATH.match(self.path).groups()
        found = self.server.pods.get((namespace, pod)) if pod else {"metadata": {"uid": f"uid-{namespace}"}}
        status = 503 if self.server.is_down else 200 if found else 404
        body = json.dumps(found if status == 200 else {"kind": "Status", "code": status}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class PodApi(Server):
    def __init__(self, folder):
        super().__init__(_Handler)
        self.authority = Authority("api-ca", folder)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.authority.issue("api", "127.0.0.1"))
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url, self.pods, self.is_down = f"https://127.0.0.1:{self.port}", {}, False

    @property
    def settings(self):
        """Those that make a node ask this API."""
        return {"api_url": self.url, "api_ca_cert": self.authority.cert.read_text(), "api_token": "token"}

    def add(self, namespace, name, uid="uid-1", **labels):
        image = "registry.example/shop/web"
        status = {"name": "app", "restartCount": 0, "imageID": f"{image}@sha256:{'a' * 64}"}
        self.pods[namespace, name] = {
            "metadata": {"name": name, "namespace": namespace, "uid": uid, "labels": labels},
            "spec": {"nodeName": "win-a", "containers": [{"name": "app", "image": f"{image}:1.0"}]},
            "status": {
                "podIP": "10.132.0.7",
                "containerStatuses": [{**status, "containerID": f"containerd://{'c' * 64}"}],
            },
        }
