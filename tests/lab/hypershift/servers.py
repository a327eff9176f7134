"""Answers on the address of each control-plane pod, with that plane's certificates."""

import contextlib
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler

from lab.hypershift import pages, planes
from lab.hypershift.components import BY_APP


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = pages.page(self.server.component.app, self.server.namespace)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server:
    def __init__(self, namespace, app, address):
        self.namespace, self.component = namespace, BY_APP[app]
        self.listener = socket.create_server((address, self.component.port))
        self.context, self.issued = None, None
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._answer, args=self.listener.accept(), daemon=True).start()

    def _secured(self, connection):
        if not self.component.service:
            return connection
        folder = planes.pki_folder(self.namespace, self.component.ca)
        issued = (folder / "server.crt").read_bytes()
        if issued != self.issued:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(folder / "server.crt", folder / "server.key")
            context.load_verify_locations(folder / "ca.crt")
            context.verify_mode = ssl.CERT_REQUIRED if self.component.wants_client else ssl.CERT_NONE
            self.context, self.issued = context, issued
        return self.context.wrap_socket(connection, server_side=True)

    def _answer(self, connection, client):
        with contextlib.suppress(OSError), connection, self._secured(connection) as stream:
            Handler(stream, client, self)


class Servers:
    def __init__(self, cache):
        self.cache, self.running = cache, {}

    def __call__(self):
        wanted = {
            (pod["metadata"]["namespace"], labels["app"], pod["status"]["podIP"])
            for pod in self.cache.list("Pod")
            if planes.POD_LABEL in (labels := pod["metadata"].get("labels", {})) and labels.get("app") in BY_APP
            if pod["status"].get("podIP") in planes.ADDRESSES
        }
        for key in self.running.keys() - wanted:
            self.running.pop(key).close()
        for key in wanted - self.running.keys():
            self.running[key] = Server(*key)
