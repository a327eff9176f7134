"""One HTTP exchange with the API server. The only file that imports `kubernetes` and `openshift`.

Their versions disagree with kubectl and with each other about kubeconfigs, proxies and logins. So they only get
connections and headers that are ready.
"""

from __future__ import annotations

import socket
import ssl
import threading
from collections.abc import Mapping
from typing import Any, Callable, NamedTuple
from urllib.parse import parse_qsl

from .._core.errors import ClusterError, MissingLibraryError
from .._core.objects import dig
from . import answers, auth, tunnel
from .answers import Answer
from .kubeconfig import Context
from .target import Target

IMPORT_ERROR: ImportError | None = None
try:
    import kubernetes
    import urllib3
    import websocket
    from kubernetes.client.exceptions import ApiException
    from kubernetes.config.kube_config import KubeConfigLoader
    from kubernetes.stream import ws_client
    from openshift.dynamic import DynamicClient
except ImportError as error:
    IMPORT_ERROR = error

CONNECTIONS = 16
_READ_TIMEOUT = 70  # outlasts the server's own limit of 60 s


class _RepeatedHeader(str):
    """A header name that a dict can hold more than once."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def lower(self) -> str:
        return self


class _Session(NamedTuple):
    """What must be replaced when an exec plugin renews the client certificate."""

    certificate: bytes
    tls: ssl.SSLContext
    client: Any


def _auth_provider(context: Context, persist: bool) -> Callable[[], str]:
    """The older kind of login plugin, such as `oidc`, whose tokens the library renews."""
    user = context.user
    kubeconfig = {
        "clusters": [{"name": "only", "cluster": {}}],
        "users": [{"name": "only", "user": {"auth-provider": user.fields["auth-provider"]}}],
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
    }

    def authorization() -> str:
        configuration = kubernetes.client.Configuration()
        try:
            loader = KubeConfigLoader(kubeconfig, "only", config_persister=user.source.save if persist else None)
            loader.load_and_set(configuration)
            return str(next(iter(configuration.api_key.values())))
        except Exception:  # of many kinds, and their texts may quote a token
            raise ClusterError(f"The auth-provider of {user.title} gives no token. Log in again.") from None

    return authorization


def _pools(target: Target, tls: ssl.SSLContext) -> Any:
    server, proxy = target.server, target.proxy
    common: dict[str, Any] = {"maxsize": CONNECTIONS, "retries": False}  # the caller knows what is safe to repeat
    if server.scheme == "http" and proxy and proxy.address.scheme in ("http", "https"):  # no tunnel for plain HTTP
        return urllib3.ProxyManager(proxy.address.url, proxy_headers=proxy.headers, proxy_ssl_context=tls, **common)
    base: Any = urllib3.HTTPConnectionPool
    if server.scheme == "https":
        base = urllib3.HTTPSConnectionPool
        common.update(ssl_context=tls, cert_reqs=tls.verify_mode, server_hostname=target.tls_name)

    class Connection(base.ConnectionCls):
        def _new_conn(self) -> socket.socket:  # the hook that urllib3's own SOCKS support uses
            return tunnel.connect(server, proxy, tls)

    class ConnectionPool(base):
        ConnectionCls = Connection

    pools = urllib3.PoolManager(**common)
    pools.pool_classes_by_scheme = {server.scheme: ConnectionPool}
    return pools


class Transport:
    def __init__(self, options: Mapping[str, Any], environment: bool = True) -> None:
        """Without `environment`, K8S_AUTH_ variables do not count: they are meant for another cluster."""
        if IMPORT_ERROR:
            raise MissingLibraryError(IMPORT_ERROR, "kubernetes", "openshift")
        options = auth.resolve(options) if environment else options
        self._target = Target(options, lambda context: _auth_provider(context, options.get("persist_config", False)))
        self.server: str = self._target.server.url  # holds no login
        self._lock = threading.Lock()
        self._session: _Session | None = None
        self._prepare()  # now, while a play's `environment` holds

    def _prepare(self) -> tuple[_Session, list[tuple[str, str]]]:
        """With the headers that say who we are."""
        authorization, certificate = self._target.login.current()
        with self._lock:
            if self._session is None or self._session.certificate != certificate:
                tls = self._target.tls(certificate)
                configuration = kubernetes.client.Configuration()
                configuration.host, configuration.proxy = self.server, None
                api = kubernetes.client.ApiClient(configuration)
                api.rest_client.pool_manager = _pools(self._target, tls)
                # The built-in discovery reads every API group and caches it on disk. We ask only for those we use.
                self._session = _Session(certificate, tls, DynamicClient(api, discoverer=lambda *args: None))
            session = self._session
        identity = [("Authorization", authorization)] if authorization else []
        return session, identity + self._target.impersonation

    def _request(self, method: str, path: str, query: Mapping[str, Any], body: Any, headers: Mapping[str, str]) -> Any:
        session, identity = self._prepare()
        # The server reads UTF-8, and http.client writes Latin-1.
        own: dict[str, str] = {_RepeatedHeader(name): value.encode().decode("latin-1") for name, value in identity}
        return session.client.request(
            method,
            path,
            body=body,
            query_params=[(key, str(value)) for key, value in query.items() if value],
            header_params={**own, **headers},
            content_type=headers.get("Content-Type"),
            serialize=False,
            _request_timeout=(tunnel.CONNECT_TIMEOUT, _READ_TIMEOUT),
        )

    def stream(self, url: str) -> tuple[int, Any]:
        """The status of a GET, and its unread answer, for a watch."""
        path, _mark, query = url.partition("?")
        try:
            response = self._request("GET", path, dict(parse_qsl(query)), None, {})
        except ApiException as error:
            return error.status or 0, None
        return response.status, response

    def send(self, method: str, path: str, query: Mapping[str, Any], body: Any, headers: Mapping[str, str]) -> Answer:
        try:
            response = self._request(method, path, query, body, headers)
            return answers.read(self.server, response.status, response.headers, response.data)
        except ApiException as error:
            if error.status == 407 and self._target.proxy:
                raise self._target.proxy.refusal() from None
            if error.status:
                return answers.read(self.server, error.status, error.headers, error.body)
            return Answer(0, {"message": self._cause(str(error.reason).rpartition("\n")[2])})
        except (urllib3.exceptions.HTTPError, OSError) as error:
            inner = next((part for part in error.args if isinstance(part, OSError)), error)
            return Answer(0, {"message": self._cause(inner)})

    def _cause(self, error: object) -> str:
        return f"{error}, through {self._target.proxy}" if self._target.proxy else str(error)

    def forward_port(self, namespace: str, pod: str, port: int) -> socket.socket:
        """A socket to a port on the pod's own loopback interface."""
        target, (session, identity) = self._target, self._prepare()
        url = f"ws{self.server.removeprefix('http')}/api/v1/namespaces/{namespace}/pods/{pod}/portforward?ports={port}"
        channel = websocket.WebSocket()
        try:
            stream = tunnel.connect(target.server, target.proxy, session.tls)
            if target.server.scheme == "https":
                stream = session.tls.wrap_socket(stream, server_hostname=target.tls_name)
            stream.settimeout(_READ_TIMEOUT)
            headers = [f"{name}: {value}" for name, value in identity]
            # A redirect would take the login to another host.
            channel.connect(url, socket=stream, header=headers, subprotocols=["v4.channel.k8s.io"], redirect_limit=0)
            if channel.getstatus() == 101:
                connection: socket.socket = ws_client.PortForward(channel, [port]).socket(port)
                return connection
            cause = f"HTTP {channel.getstatus()}"
        except websocket.WebSocketBadStatusException as error:
            details = (getattr(error, name, None) for name in ("resp_headers", "resp_body"))  # in newer versions
            answer = answers.read(self.server, error.status_code, *details)
            cause = str(dig(answer.body, "message", default=f"HTTP {answer.status}"))
        except (websocket.WebSocketException, OSError) as error:
            cause = self._cause(error)
        channel.shutdown()
        if (status := channel.getstatus()) and 300 <= status < 400:
            answers.read(self.server, status, channel.getheaders(), None)  # raises, saying what it is
        raise ClusterError(f"Cannot forward a port of the pod {namespace}/{pod}: {cause.rstrip('.')}.")
