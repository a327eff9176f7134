"""Usage: python -m lab.logging.front CERT KEY

The store's TLS port. It admits a client certificate from the lab's CA, or the password user.
"""

import base64
import http.client
import os
import ssl
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lab import logging as store


def current_outage():
    try:
        return store.outage_file().read_text()
    except FileNotFoundError:
        return None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if current_outage() == "down":
            self.close_connection = True
            return
        status, answer = self.ask_store(body) if self.admitted() else (401, b'{"error":"Unauthorized"}')
        if current_outage():
            self.close_connection = True
            return
        self.send_response(status)
        if status == 401:
            self.send_header("WWW-Authenticate", 'Basic realm="store"')
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(answer)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay

    def admitted(self):
        login = base64.b64encode(f"{os.environ['LAB_STORE_USER']}:{os.environ['LAB_STORE_PASSWORD']}".encode())
        return self.connection.getpeercert() or self.headers["Authorization"] == f"Basic {login.decode()}"

    def ask_store(self, body):
        if self.connection.getpeercert() and self.path.startswith("/_alias/"):  # as in OpenShift's role for collectors
            return 403, b'{"error":"no permissions for [indices:admin/aliases/get]"}'
        connection = http.client.HTTPConnection(store.PLAIN_ADDRESS, store.PLAIN_PORT)
        try:
            headers = {name: self.headers[name] for name in ("Content-Type", "Content-Encoding") if self.headers[name]}
            connection.request(self.command, self.path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


def main(cert, key):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    context.load_verify_locations(os.environ["LAB_STORE_CA"])
    context.verify_mode = ssl.CERT_OPTIONAL
    server = ThreadingHTTPServer((store.ADDRESS, store.PORT), Handler)
    # Each handshake then happens in its own thread, where a silent client holds up no other.
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
