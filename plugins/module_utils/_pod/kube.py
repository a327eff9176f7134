"""The API server, for programs in pods. Standard library only: `kubernetes` does not fit in a ConfigMap."""

from __future__ import annotations

import http.client
import json
import os
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from .._core.objects import Object

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
TIMEOUT = 30


class ApiError(OSError):
    """The server refused, or with status 0 did not answer."""

    def __init__(self, status: int, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class Api:
    """Reads its token and CA for every request, because the kubelet rotates both."""

    def __init__(self, host: str, port: int, account: Path = ACCOUNT) -> None:
        self._host, self._port, self._account = host, port, account

    @classmethod
    def in_cluster(cls) -> Api:
        return cls(os.environ["KUBERNETES_SERVICE_HOST"], int(os.environ["KUBERNETES_SERVICE_PORT"]))

    @contextmanager
    def open(
        self, method: str, path: str, body: bytes | None = None, content_type: str = "", timeout: float = TIMEOUT
    ) -> Iterator[http.client.HTTPResponse]:
        connection = None
        try:
            context = ssl.create_default_context(cafile=str(self._account / "ca.crt"))
            headers = {"Authorization": f"Bearer {(self._account / 'token').read_text().strip()}"}
            headers.update({"Content-Type": content_type} if content_type else {})
            connection = http.client.HTTPSConnection(self._host, self._port, timeout=timeout, context=context)
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            if response.status >= 300:
                delay = response.getheader("Retry-After", "")
                message = f"{method} {path}: {response.status} {response.read(500).decode(errors='replace')}"
                raise ApiError(response.status, message, float(delay) if delay.isdigit() else 0)
            yield response
        except ApiError:
            raise
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise ApiError(0, f"{method} {path}: {error!r}") from None
        finally:
            if connection:
                connection.close()

    def call(
        self,
        method: str,
        path: str,
        body: Object | None = None,
        query: Mapping[str, Any] | None = None,
        content_type: str = "application/json",
    ) -> Object:
        data = None if body is None else json.dumps(body).encode()
        with self.open(method, with_query(path, query or {}), data, content_type if data else "") as response:
            return dict(json.load(response))


def with_query(path: str, query: Mapping[str, Any]) -> str:
    text = urlencode({key: value for key, value in query.items() if value})
    return f"{path}?{text}" if text else path
