"""Reads an answer, and tells the API server's from that of a web server or a login page at its address."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from .._core.errors import ClusterError

FIND_THE_ADDRESS = (
    "Use the API server's address, which OpenShift's console shows under Copy login command. If it is the right one, "
    "check the proxy or load balancer on the way."
)
_HTML = re.compile(rb"\W*<(!doctype html|html|head|body|h1|a href)", re.IGNORECASE)


class Answer(NamedTuple):
    status: int  # 0 if the server did not answer
    body: Any
    retry_after: float | None = None
    is_foreign: bool = False  # not from the API server


def not_the_api(server: str, what: str) -> ClusterError:
    return ClusterError(f"{server} answers with {what}, not as a Kubernetes API server. {FIND_THE_ADDRESS}")


def read(server: str, status: int, headers: Any, data: bytes | str | None) -> Answer:
    """Raises for a foreign answer, unless it may pass. A web server's 404 must not mean that an object is absent."""
    headers = {name.lower(): value for name, value in (headers or {}).items()}
    data = data.encode() if isinstance(data, str) else data or b""
    delay = headers.get("retry-after", "")
    retry_after = float(delay) if delay.isdecimal() else None
    try:
        body = json.loads(data)
    except ValueError:
        body = None
    if isinstance(body, dict):
        return Answer(status, body, retry_after)
    is_html = "html" in headers.get("content-type", "").lower() or _HTML.match(data[:200])
    if status >= 400 and not is_html:  # the API server has some errors in plain text
        return Answer(status, {"message": data.decode(errors="replace")[:300].strip() or f"HTTP {status}"}, retry_after)
    error = not_the_api(server, f"{'an HTML page' if is_html else 'no JSON object'} (status {status})")
    if status == 429 or status >= 500:  # from a load balancer, while the API server restarts
        return Answer(status, {"message": str(error)}, retry_after, is_foreign=True)
    raise error
