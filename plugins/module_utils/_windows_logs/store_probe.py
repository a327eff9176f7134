"""Asks the log store, from the controller, whether it would take a node's records, and whether it has one."""

from __future__ import annotations

import base64
import http.client
import json
import socket
import ssl
import tempfile
from pathlib import Path

from .._core.errors import ClusterError, InputError
from .._core.objects import Kind, dig
from .._kube.client import Cluster
from .discover import SERVICE_REF
from .pipeline import Store
from .settings import ROLE

_CONNECT_TIMEOUT, _TIMEOUT = 5, 20


class OutOfReachError(Exception):
    """The controller cannot tell. A node may still reach the store."""


class StoreProbe:
    def __init__(self, store: Store, scratch: Path, through: Cluster | None = None) -> None:
        """With `through`, it goes by way of the store's pod, because a bastion does not reach a ClusterIP."""
        self._store, self._through = store, through
        self._context = ssl.create_default_context(cadata=store.ca_cert)
        self._context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # as on the node; Python 3.13 turns it on
        if store.client_cert:
            with tempfile.NamedTemporaryFile("w", dir=scratch) as pair:  # `ssl` reads a key only from a file
                pair.write(f"{store.client_cert}{store.client_key}")
                pair.flush()
                self._context.load_cert_chain(pair.name)

    def check(self) -> str:
        """Refuse a wrong CA, a wrong login and a missing write alias. A user that may only write is let through."""
        url = self._store.url
        statuses = {alias: self._alias_status(alias) for alias in self._store.write_aliases} or {"": self._get("/")[0]}
        if 401 in statuses.values():
            raise InputError(
                f"{url} rejects the login. Check {ROLE}_es_username and {ROLE}_es_password, or the certificate."
            )
        if missing := [alias for alias, status in statuses.items() if alias and status == 404]:
            body = json.dumps({"aliases": {missing[0]: {"is_write_index": True}}})
            raise InputError(
                f"{url} has no write alias {' or '.join(missing)}, so records would be stranded. Create it, as in "
                f"PUT /{missing[0].replace('-write', '-000001')} {body}, or set {ROLE}_es_layout: daily."
            )
        if set(statuses.values()) != {200}:
            raise OutOfReachError(f"{url} answers with HTTP {max(statuses.values())}")
        return (
            f"{url} takes the login and has the write aliases"
            if self._store.write_aliases
            else f"{url} takes the login"
        )

    def _alias_status(self, alias: str) -> int:
        status = self._get(f"/_alias/{alias}")[0]
        # OpenShift's collector may not read aliases, but may search them.
        return self._get(f"/{alias}/_search?size=0&terminate_after=1")[0] if status == 403 else status

    def count(self, word: str) -> int:
        """The node log records whose message has this word."""
        indices = "infra-write" if self._store.write_aliases else ".operations.*"
        status, body = self._get(f"/{indices}/_count?q=message:{word}")
        if status != 200:
            raise OutOfReachError(f"{self._store.url} answers with HTTP {status}")
        return int(json.loads(body)["count"])

    def _get(self, path: str) -> tuple[int, bytes]:
        store = self._store
        login = base64.b64encode(f"{store.username}:{store.password}".encode()).decode()
        client = http.client.HTTPConnection(store.host, store.port)
        try:
            client.sock = self._secure() if store.scheme == "https" else self._connect()
            client.request("GET", path, headers={"Authorization": f"Basic {login}"} if store.username else {})
            response = client.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException, ClusterError) as error:
            raise OutOfReachError(f"{store.url}: {str(error).rstrip('.')}") from None
        finally:
            client.close()

    def _connect(self) -> socket.socket:
        if self._through:
            endpoints = self._through.get(SERVICE_REF._replace(kind=Kind("", "Endpoints")))
            ready = [subset for subset in dig(endpoints, "subsets", default=[]) if subset.get("addresses")]
            if not ready:
                raise ClusterError(f"{SERVICE_REF} has no ready pod")
            pod, port = dig(ready[0]["addresses"][0], "targetRef", "name"), ready[0]["ports"][0]["port"]
            connection = self._through.transport.forward_port(SERVICE_REF.namespace, pod, port)
        else:
            connection = socket.create_connection((self._store.host, self._store.port), _CONNECT_TIMEOUT)
        connection.settimeout(_TIMEOUT)
        return connection

    def _secure(self) -> socket.socket:
        failure = ""
        for name in self._store.certificate_names:
            try:
                return self._context.wrap_socket(self._connect(), server_hostname=name)
            except ssl.SSLCertVerificationError as error:
                failure = error.verify_message.rstrip(".")
        if not self._store.ca_cert:  # the node trusts other CAs than the controller
            raise OutOfReachError(failure)
        raise InputError(
            f"The certificate of {self._store.url} does not verify: {failure}. "
            f"Check {ROLE}_es_ca_cert and {ROLE}_es_server_name."
        )
