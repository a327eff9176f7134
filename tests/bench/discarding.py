"""Receivers that count the benchmark's lines and keep nothing."""

import gzip
import re
import socketserver
import threading
import time
from http.server import BaseHTTPRequestHandler

from support.serving import Server

MARK = "benchline"  # once in each record
_WRITTEN = re.compile(MARK.encode() + rb" at (\d+\.\d+)")
# One answer that Elasticsearch's, Splunk's and OTLP's clients all take for a yes.
_STORED = b'{"errors":false,"text":"Success","code":0}'


class _Http(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.count(gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body)
        status, answer = (204, b"") if self.path.endswith("/push") else (200, _STORED)
        self.send_response(status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


class _Syslog(socketserver.StreamRequestHandler):
    def handle(self):
        while text := self.rfile.read1(1 << 20):
            self.server.count(text if text.endswith(b"\n") else text + self.rfile.readline())


class Discarding(Server):
    """`slowest` is the longest way, in seconds, of a line that says when it was written."""

    def __init__(self, kind):
        super().__init__(_Syslog if kind == "syslog" else _Http)
        self.url = f"{'tcp' if kind == 'syslog' else 'http'}://127.0.0.1:{self.port}"
        self.lines = self.requests = self.slowest = 0
        self._lock = threading.Lock()

    def count(self, body):
        written = min(map(float, _WRITTEN.findall(body)), default=time.time())
        with self._lock:
            self.lines += body.count(MARK.encode())
            self.requests += 1
            self.slowest = max(self.slowest, time.time() - written)
