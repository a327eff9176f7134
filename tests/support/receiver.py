"""An HTTP server that keeps what it is sent. It also answers as the proxy for any http:// URL."""

import contextlib
import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.status_for(body)
        if status == 200:
            plain = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
            self.server.requests.append((self.path, self.headers, plain))
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self, host):
        super().__init__((host, 0), Handler)
        self.url, self.requests, self.status_for = f"http://{host}:{self.server_port}", [], lambda body: 200

    def messages(self, path):
        """Those of pods, from an output of the type http."""
        records = [record for sent_to, _, body in self.requests if sent_to == path for record in json.loads(body)]
        return [record["message"] for record in records if record["log_source"] == "container"]


@contextlib.contextmanager
def receiver(host="127.0.0.1"):
    with Receiver(host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
