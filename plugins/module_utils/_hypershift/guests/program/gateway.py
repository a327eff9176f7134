"""A guest's Pushgateway, through its API server's service proxy."""

from __future__ import annotations

import base64
import gzip
import http.client
import ssl
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from ...._pod.kube import ApiError
from .. import names

_LONGEST_ANSWER = 4 * 1024 * 1024  # a refusal has a line for each series in conflict


class RefusalError(ApiError):
    """The page is invalid, or at odds with another group's."""

    def __init__(self, answer: str) -> None:
        super().__init__(400, f"HTTP 400 {answer[:300]!r}")
        self.answer = answer


class Group(NamedTuple):
    job: str
    instance: str


class Gateway:
    def __init__(self, server: str, credential: Path, labels: Mapping[str, str], timeout: float) -> None:
        """`labels` go into every group's key. The folder `credential` is read for each request, since it may rotate."""
        self._server, self._credential, self._labels, self._timeout = urlsplit(server), credential, labels, timeout

    def replace(self, group: Group, page: str) -> None:
        self._send("PUT", group, gzip.compress(page.encode(), compresslevel=1))

    def delete(self, group: Group) -> None:
        self._send("DELETE", group, None)

    def _send(self, method: str, group: Group, body: bytes | None) -> None:
        # Base64, because a value may hold a slash.
        key = {**group._asdict(), **self._labels}
        path = "".join(
            f"/{name}@base64/{base64.urlsafe_b64encode(text.encode()).decode()}" for name, text in key.items()
        )
        try:
            context = ssl.create_default_context(cafile=str(self._credential / "ca.crt"))
            headers = {"Authorization": f"Bearer {(self._credential / 'token').read_text().strip()}"}
            if body:
                headers.update({"Content-Type": "text/plain; version=0.0.4", "Content-Encoding": "gzip"})
            connection = http.client.HTTPSConnection(self._server.netloc, timeout=self._timeout, context=context)
            with closing(connection):
                connection.request(method, self._server.path.rstrip("/") + names.PUSH_PATH + path, body, headers)
                response = connection.getresponse()
                status, text = response.status, response.read(_LONGEST_ANSWER).decode(errors="replace")
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise ApiError(0, repr(error)) from None
        if status == 400:
            raise RefusalError(text)
        if status >= 300:
            raise ApiError(status, f"HTTP {status} {text[:300]!r}")
