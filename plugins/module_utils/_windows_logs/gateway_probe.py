"""Asks a LokiStack's gateway from the controller: whether its certificate verifies, and whether it has a line."""

from __future__ import annotations

import json
import ssl
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode

from .._core.errors import ClusterError
from .._core.objects import Ref
from .._kube import manifests
from .._kube.client import Cluster
from .routing import Output
from .store_probe import OutOfReachError

_TIMEOUT = 10
_PARTIAL_CHAIN = 0x80000  # as on the node; `ssl` names it from Python 3.10


class _NoRedirect(request.HTTPRedirectHandler):
    def redirect_request(self, *_arguments: object, **_options: object) -> None:
        return None


class GatewayProbe:
    def __init__(self, output: Output) -> None:
        self._output = output
        context = ssl.create_default_context()
        if ca := output.credentials.get("ca"):
            context.load_verify_locations(cadata=ca)
        context.verify_flags = (context.verify_flags | _PARTIAL_CHAIN) & ~ssl.VERIFY_X509_STRICT
        self._opener = request.build_opener(request.HTTPSHandler(context=context), _NoRedirect)

    def check(self) -> str:
        """It sends no token: one that no longer works must not stop the run that would replace it."""
        self._get("/loki/api/v1/labels", {})
        return f"the certificate of {self._output.url} verifies"

    def count(self, token: str, word: str) -> int:
        """The node log lines that have this word, by the query of the console's page Observe > Logs."""
        is_otel = self._output.kind == "otlp"
        query = '{openshift_log_type="infrastructure"}' if is_otel else '{log_type="infrastructure"}'
        query += f" |= `{word}`" if is_otel else f" |= `{word}` | json"
        now = time.time_ns()
        # The node's clock may differ, but Loki caches an empty answer for what is over ten minutes old.
        times = {"start": now - 9 * 60 * 10**9, "end": now + 9 * 60 * 10**9}
        path = f"/loki/api/v1/query_range?{urlencode({'query': query, **times})}"
        status, body = self._get(path, {"Authorization": f"Bearer {token}"})
        if status in (302, 401, 403):  # the gateway may not know the new account yet
            return 0
        if status != 200:
            raise OutOfReachError(f"{self._output.url} answers with HTTP {status}")
        return sum(len(stream["values"]) for stream in json.loads(body)["data"]["result"])

    def _get(self, path: str, headers: dict[str, str]) -> tuple[int, bytes]:
        url = self._output.url
        if "names" in self._output.connection:
            raise OutOfReachError(f"only a ClusterIP leads to {url}")
        try:
            message = request.Request(f"{url}/api/logs/v1/infrastructure{path}", headers=headers)
            with self._opener.open(message, timeout=_TIMEOUT) as response:
                return response.status, response.read()
        except HTTPError as error:
            return error.code, b""
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, ssl.SSLCertVerificationError) and not request.getproxies():
                raise ClusterError(
                    f"The certificate of {url} does not verify: {cause.verify_message.rstrip('.')}. Put its CA into "
                    "the default certificate of the IngressController, or into the LokiStack's tenants.gateway.tls.ca."
                ) from None
            raise OutOfReachError(f"{url}: {cause}") from None


@contextmanager
def reader_token(cluster: Cluster, namespace: str) -> Iterator[str]:
    """Of an account that may read infrastructure logs, and exists only meanwhile. A node's own may only write."""
    name = f"blindspot-acceptance-{uuid.uuid4().hex[:8]}"
    rule = manifests.rule("loki.grafana.com", "infrastructure", "get", ["logs"])
    items = [
        manifests.manifest("v1", "ServiceAccount", name, namespace),
        *manifests.grant(manifests.account(name, namespace), name, "", [rule]),
    ]
    # If this run is killed, they go with our namespace.
    home = cluster.request("GET", f"/api/v1/namespaces/{namespace}", f"read the namespace {namespace}")
    owner = {"apiVersion": "v1", "kind": "Namespace", "name": namespace, "uid": home["metadata"]["uid"]}
    try:
        for item in items:
            cluster.create({**item, "metadata": {**item["metadata"], "ownerReferences": [owner]}})
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token"
        answer = cluster.request("POST", path, "make a token", body={"spec": {"expirationSeconds": 3600}})
        yield answer["status"]["token"]
    finally:
        for item in items:
            cluster.delete(Ref.of(item))
