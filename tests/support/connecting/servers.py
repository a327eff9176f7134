"""Stand-ins on the lab's address that add each visit to one list."""

import base64
import contextlib
import http.server
import json
import select
import socket
import ssl
import threading
from urllib.parse import urlsplit

from lab.world import HOST

NAME = "api.example.test"  # only the proxies can resolve it
VERSION = {"major": "1", "minor": "34", "gitVersion": "v1.34.3"}


class Server(http.server.ThreadingHTTPServer):
    def __init__(self, handler, name, visits, pair=None, client_ca=None, address=HOST):
        super().__init__((address, 0), handler)
        self.name, self.visits, self.tls = name, visits, None
        self.answer = (200, {"Content-Type": "application/json"}, json.dumps(VERSION))
        self.login = None
        if pair:
            self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.tls.load_cert_chain(*pair)
            self.tls.sni_callback = lambda connection, name, _: setattr(connection, "asked_for", name)
        if client_ca:
            self.tls.load_verify_locations(client_ca)
            self.tls.verify_mode = ssl.CERT_OPTIONAL
        self.port = self.server_address[1]
        self.url = f"{'https' if pair else 'http'}://{address}:{self.port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finish_request(self, request, address):
        with contextlib.suppress(OSError), self.tls.wrap_socket(request, True) if self.tls else request as connection:
            super().finish_request(connection, address)


class _Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body.encode())}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())


class ApiServer(_Handler):
    def do_GET(self):
        visit = {"server": self.server.name}
        if self.server.tls:
            subject = (self.connection.getpeercert() or {}).get("subject", ())
            visit.update(certificate=[part[0][1] for part in subject], tls_name=self.connection.asked_for)
        for name in {name.lower() for name in self.headers}:
            if name.startswith("impersonate-") or name.endswith("authorization"):
                visit[name] = self.headers.get_all(name)
        visit["prefix"] = self.path.partition("/version")[0].partition("/api/v1")[0]
        self.server.visits.append(visit)
        self.reply(*self.server.answer)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()


@contextlib.contextmanager
def _piped(client, host, port):
    with socket.create_connection(({NAME: HOST, HOST: HOST}[host], port)) as server:
        yield server
        while True:
            for source in select.select([client, server], [], [])[0]:
                data = source.recv(1 << 16)
                if not data:
                    return
                (server if source is client else client).sendall(data)


class HttpProxy(_Handler):
    def _admits(self):
        given = base64.b64decode(self.headers.get("Proxy-Authorization", "").removeprefix("Basic ")).decode()
        self.server.visits.append({"proxy": self.server.name, "login": given, "method": self.command})
        if self.server.login and given != self.server.login:
            self.reply(407, {"Proxy-Authenticate": "Basic", "Content-Type": "text/html"}, "<html>Log in</html>")
            return False
        return True

    def do_CONNECT(self):
        host, _, port = self.path.rpartition(":")
        if self._admits():
            with _piped(self.connection, host, int(port)):
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")

    def do_GET(self):
        url = urlsplit(self.path)
        if self._admits():
            with _piped(self.connection, url.hostname, url.port) as server:
                server.sendall(f"GET {url.path} HTTP/1.0\r\n\r\n".encode())


class SocksProxy(_Handler):
    def handle(self):
        def counted():
            return read(read(1)[0])

        read, write = self.rfile.read, self.wfile.write
        read(1)
        method, given = 2 if self.server.login else 0, ""
        if method not in counted():
            write(b"\5\xff")
            return
        write(bytes([5, method]))
        if self.server.login:
            read(1)
            given = f"{counted().decode()}:{counted().decode()}"
            write(bytes([1, given != self.server.login]))
        self.server.visits.append({"proxy": self.server.name, "login": given})
        if given == (self.server.login or ""):
            host = socket.inet_ntoa(read(4)) if read(4)[3] == 1 else counted().decode()
            with _piped(self.connection, host, int.from_bytes(read(2), "big")):
                write(b"\5\0\0\1" + bytes(6))
