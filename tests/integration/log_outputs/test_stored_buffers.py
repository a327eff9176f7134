"""Real fluentd delivers the buffer of each kind of output after an upgrade from a release, and after a rollback."""

import gzip
import json
import os
import re
import shutil
import socketserver
import ssl
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest

from lab.api import manifest
from lab.pki import Authority
from support import forwarding, log_node, releases, stored

pytestmark = [
    pytest.mark.lab("prometheus_tools"),  # any lab, for its private network
    pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd IS NOT ON PATH: no stored buffer was delivered"),
]
# Each output's part of the path, and what its receiver says when it has stored a request.
PATHS = {
    "stack": (r"/api/logs/v1/\w+/loki/", {}),
    "stack-otel": (r"/api/logs/v1/\w+/otlp/", {}),
    "loki": ("/loki", {}),
    "search": ("/search", {"errors": False}),
    "otlp": ("/otlp", {}),
    "hook": ("/hook", {}),
    "siem": ("/services/collector", {"text": "Success", "code": 0}),
}
CONFIGURE = """
import json, sys
from support import forwarding, log_node
folder, settings, objects = sys.argv[1], *map(json.loads, sys.argv[2:])
log_node.routing = lambda spec, secrets, _get: forwarding.routing(spec, secrets, forwarding.cluster_with(*objects))
log_node.Node(folder, **settings)
"""


class Web(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        name = next(name for name, (path, _) in PATHS.items() if re.match(path, self.path))
        self.server.received.append((name, gzip.decompress(body) if self.headers["Content-Encoding"] else body))
        answer = json.dumps(PATHS[name][1]).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Syslog(socketserver.StreamRequestHandler):
    def handle(self):
        while data := self.request.recv(2**16):
            self.server.received.append(("relay", data))


@contextmanager
def serving(handler, received, pair=None):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.received, server.daemon_threads = received, True
        if pair:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*pair)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def messages_in(text):
    """In whatever shape: each format has the message as a JSON string, and Loki's has that inside another."""
    strings = [json.loads(found) for found in re.findall(r'"(?:[^"\\]|\\.)*"', text)]
    inner = [message for string in strings if string.startswith("{") for message in messages_in(string)]
    return inner + [string for string in strings if string.startswith("buffered")]


@pytest.mark.parametrize("release", stored.SINCE_0_2_0, ids=lambda folder: folder.name)
@pytest.mark.parametrize("way", ["up", "back"])
def test_each_output_gets_its_own_records_once(release, way, tmp_path, monkeypatch):
    writer = release
    if way == "back":
        stored.keep_buffers(writer := tmp_path / "this", os.environ)
    contents, received = json.loads((writer / "buffers/contents.json").read_text()), []
    shutil.copytree(writer / "buffers/state", tmp_path / "state")
    authority, text = Authority("ingress", tmp_path), json.dumps(contents["settings"])
    expected = {output["name"]: sorted(contents["messages"]) for output in contents["settings"]["forwarder"]["outputs"]}

    def arrived():
        texts = {name: b"".join(body for to, body in received if to == name).decode() for name in expected}
        return {name: sorted(messages_in(text)) for name, text in texts.items()}

    with (
        serving(Web, received) as web,
        serving(Web, received, authority.issue("gateway", "127.0.0.1")) as gateway,
        serving(Syslog, received) as syslog,
    ):
        for scheme, address in (("http", web), ("tcp", syslog)):
            text = text.replace(f"{scheme}://{contents['address']}", f"{scheme}://{address}")
        bundle = {"ca-bundle.crt": authority.cert.read_text()}
        ca = manifest("ConfigMap", "default-ingress-cert", "openshift-config-managed", data=bundle)
        objects = [forwarding.STACK, {**forwarding.ROUTE, "spec": {"host": gateway}}, ca]
        get = forwarding.cluster_with(*objects)
        monkeypatch.setattr(log_node, "routing", lambda spec, secrets, *_: forwarding.routing(spec, secrets, get))
        with log_node.Node(tmp_path, **json.loads(text)) as node:
            if way == "back":
                earlier = stored.with_own_code(releases.released(release.name, tmp_path / "release"))
                releases.run(sys.executable, "-c", CONFIGURE, tmp_path, text, json.dumps(objects), env=earlier)
            node.start()
            node.wait(lambda: all(len(found) >= len(contents["messages"]) for found in arrived().values()), "records")
            status = node.wait_for_status(lambda status: not status["buffered_bytes"])
    assert arrived() == expected
    assert (status["lost"], status["stranded_bytes"]) == (0, 0)
    assert [chunk for chunk in tmp_path.glob("state/**/*.log") if b"buffered " in chunk.read_bytes()] == []
