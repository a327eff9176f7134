"""A program's HTTPS endpoint: /metrics for Prometheus alone, /healthz and /readyz for the kubelet.

Prometheus proves itself with its client certificate or with a token that both have, so a scrape makes no API request.
"""

from __future__ import annotations

import gzip
import hmac
import logging
import os
import socket
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Callable, Protocol

from .._core.objects import dig
from .informer import Informer
from .kube import Api
from .paths import LOGIN_VARIABLE, PORT, TLS_FOLDER

PROMETHEUS = "system:serviceaccount:openshift-monitoring:prometheus-k8s"
_TIMEOUT = 60
log = logging.getLogger(__name__)


class Gate(Protocol):
    def authorities(self) -> str:
        """Those of the client certificates to accept, as PEM."""

    def is_ready(self) -> bool: ...

    def admits(self, common_name: str, authorization: str) -> bool: ...


class _ByCertificate:
    """The cluster's client CA is followed as it rotates."""

    def __init__(self, api: Api) -> None:
        self._informer: Informer[str] = Informer(
            api,
            ["/api/v1/namespaces/kube-system/configmaps"],
            lambda item: dig(item, "data", "client-ca-file"),
            query={"fieldSelector": "metadata.name=extension-apiserver-authentication"},
        ).start()

    def authorities(self) -> str:
        return "".join(self._informer.items().values())

    def is_ready(self) -> bool:
        return bool(self.authorities())

    def admits(self, common_name: str, authorization: str) -> bool:
        return common_name == PROMETHEUS


class _ByToken:
    def __init__(self, file: Path) -> None:
        self._file = file

    def _token(self) -> bytes:
        with suppress(OSError):  # Kubernetes has yet to fill the Secret in
            return self._file.read_bytes().strip()
        return b""

    def authorities(self) -> str:
        return ""

    def is_ready(self) -> bool:
        return bool(self._token())

    def admits(self, common_name: str, authorization: str) -> bool:
        return bool(token := self._token()) and hmac.compare_digest(authorization.encode(), b"Bearer " + token)


def gate(api: Api) -> Gate:
    return _ByToken(Path(os.environ[LOGIN_VARIABLE])) if LOGIN_VARIABLE in os.environ else _ByCertificate(api)


class Endpoint(ThreadingHTTPServer):
    """`metrics` returns the text format. `ready` gates rollouts only: an unready pod is still scraped."""

    def __init__(
        self,
        metrics: Callable[[], bytes],
        gate: Gate,
        *,
        ready: Callable[[], bool] = lambda: True,
        alive: Callable[[], bool] = lambda: True,
        address: tuple[str, int] = ("", PORT),
        tls_folder: Path = Path(TLS_FOLDER),
    ) -> None:
        self.metrics, self.gate, self.ready, self.alive = metrics, gate, ready, alive
        self._files = (tls_folder / "tls.crt", tls_folder / "tls.key")
        self._material: object = None
        self._context: ssl.SSLContext | None = None
        self._lock = threading.Lock()
        if ":" in address[0] or (not address[0] and socket.has_dualstack_ipv6()):
            self.address_family = socket.AF_INET6
        super().__init__(address, _Handler)

    def server_bind(self) -> None:
        if self.address_family == socket.AF_INET6:
            self.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)  # the inherited method also waits for a reverse DNS look-up
        self.server_address = self.socket.getsockname()

    def _current_context(self) -> ssl.SSLContext:
        """Made anew when a certificate has been rotated. Halfway through a rotation, the old one serves."""
        with self._lock:
            try:
                authorities = self.gate.authorities()
                material = (authorities, [file.read_bytes() for file in self._files])
                if material != self._material:
                    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                    context.minimum_version = ssl.TLSVersion.TLSv1_2
                    context.load_cert_chain(*self._files)
                    context.verify_mode = ssl.CERT_OPTIONAL  # the kubelet's probes have no certificate
                    # The bundle may hold an intermediate CA without its root. Python 3.9 has no name for this flag.
                    context.verify_flags |= 0x80000
                    if authorities:
                        context.load_verify_locations(cadata=authorities)
                    self._context, self._material = context, material
            except OSError as error:
                log.warning("Cannot load the certificates: %s", error)
            if self._context is None:
                raise OSError("no certificate")
            return self._context

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.settimeout(_TIMEOUT)
        with suppress(OSError), self._current_context().wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Endpoint

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        subject = dict(pair for part in (self.connection.getpeercert() or {}).get("subject", ()) for pair in part)
        if path in ("/healthz", "/readyz"):
            good = self.server.alive() if path == "/healthz" else self.server.ready() and self.server.gate.is_ready()
            self._answer(200 if good else 503, b"")
        elif not self.server.gate.admits(subject.get("commonName", ""), self.headers.get("Authorization", "")):
            self._answer(403, b"Only Prometheus may read this.\n")
        elif path != "/metrics":
            self._answer(404, b"")
        else:
            self._answer(200, self.server.metrics())

    def _answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        if body and "gzip" in self.headers.get("Accept-Encoding", ""):
            body = gzip.compress(body, compresslevel=1)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
