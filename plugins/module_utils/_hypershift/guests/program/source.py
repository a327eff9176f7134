"""Scrapes one replica of a component."""

from __future__ import annotations

import gzip
import http.client
import io
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import closing
from urllib.parse import urlsplit

from ...._core.objects import Object

MAX_PAGE = 256 * 1024 * 1024


def scrape(url: str, tls: Object, timeout: float) -> Iterator[str]:
    """The page's lines. `tls` has the files `ca`, `cert` and `key`, read anew each time, and `server_name`."""
    deadline, parts = time.monotonic() + timeout, urlsplit(url)
    host, secure = parts.hostname or "", parts.scheme == "https"
    with closing(http.client.HTTPConnection(host, parts.port or (443 if secure else 80))) as connection:
        connection.sock = socket.create_connection((host, connection.port), timeout)
        if secure:
            context = ssl.create_default_context(cafile=tls.get("ca"))
            if tls.get("cert"):
                context.load_cert_chain(tls["cert"], tls["key"])
            connection.sock = context.wrap_socket(connection.sock, server_hostname=tls.get("server_name") or host)
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        connection.request("GET", path, headers={"Accept": "text/plain;version=0.0.4", "Accept-Encoding": "gzip"})
        response = connection.getresponse()
        if response.status != 200:
            raise OSError(f"HTTP {response.status}")
        body = io.BytesIO()
        while chunk := response.read1(1 << 16):
            body.write(chunk)
            if time.monotonic() > deadline or body.tell() > MAX_PAGE:
                raise OSError("the page is too slow or too large")
        if response.length:
            raise OSError("the page was cut short")
    body.seek(0)
    for line in gzip.GzipFile(fileobj=body) if response.getheader("Content-Encoding") == "gzip" else body:
        yield line.decode(errors="replace")
