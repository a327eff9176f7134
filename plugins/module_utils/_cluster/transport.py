"""One HTTP exchange with the API server. The only file that imports `kubernetes` and `openshift`."""

from __future__ import annotations

import json
import os
import socket
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._model.errors import ClusterError, MissingLibraryError
from . import auth

IMPORT_ERROR: ImportError | None = None
try:
    import kubernetes
    import urllib3
    from kubernetes.client.exceptions import ApiException
    from kubernetes.stream import ws_client
    from openshift.dynamic import DynamicClient
except ImportError as error:
    IMPORT_ERROR = error

CONNECTIONS = 16
_TIMEOUTS = (10, 70)  # to connect, and to outlast the server's own limit of 60 s
_ATTRIBUTES = {
    "host": "host",
    "validate_certs": "verify_ssl",
    "ca_cert": "ssl_ca_cert",
    "client_cert": "cert_file",
    "client_key": "key_file",
    "proxy": "proxy",
    "no_proxy": "no_proxy",
}


class Answer(NamedTuple):
    status: int  # 0 if the server did not answer
    body: Any
    retry_after: float | None = None


class _RepeatedHeader(str):
    """A header name that a dict can hold more than once."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def lower(self) -> str:
        return self


def _load_kubeconfig(options: Mapping[str, Any], configuration: Any) -> None:
    kubeconfig, context = options.get("kubeconfig"), options.get("context")
    common = {"context": context, "client_configuration": configuration}
    if isinstance(kubeconfig, Mapping):
        kubernetes.config.load_kube_config_from_dict(dict(kubeconfig), persist_config=False, **common)
        return
    files = kubeconfig or os.environ.get("KUBECONFIG")
    if not files and not context and "KUBERNETES_SERVICE_HOST" in os.environ:
        kubernetes.config.load_incluster_config(client_configuration=configuration)
        return
    files = files or "~/.kube/config"
    if not any(os.path.exists(os.path.expanduser(path)) for path in files.split(os.pathsep)):
        raise ClusterError(f"The kubeconfig {files} does not exist. Log in with `oc login`, or set KUBECONFIG.")
    kubernetes.config.load_kube_config(str(files), persist_config=options.get("persist_config", False), **common)


def _configuration(options: Mapping[str, Any]) -> Any:
    configuration = kubernetes.client.Configuration()
    if not ("host" in options and {"api_key", "password", "client_cert"} & set(options)):
        try:
            _load_kubeconfig(options, configuration)
        except ClusterError:
            raise
        except Exception as error:  # the loader lets YAML, type and file errors through
            # Only the loader's own messages are safe: a YAML error quotes the file, tokens included.
            cause = error if isinstance(error, kubernetes.config.ConfigException) else type(error).__name__
            raise ClusterError(f"Cannot use the kubeconfig ({cause}). Check it with `oc whoami`.") from None
    for option, attribute in _ATTRIBUTES.items():
        if option in options:
            setattr(configuration, attribute, options[option])
    authorization = f"Bearer {options['api_key'].strip()}" if "api_key" in options else None
    if "password" in options and not authorization:
        credentials = f"{options.get('username', '')}:{options['password']}"
        authorization = urllib3.make_headers(basic_auth=credentials)["authorization"]
    if authorization:
        # Clients before and after version 36 look under different keys.
        configuration.api_key = {"authorization": authorization, "BearerToken": authorization}
        configuration.refresh_api_key_hook = None
    if "proxy_headers" in options:
        configuration.proxy_headers = urllib3.make_headers(**options["proxy_headers"])
    configuration.host = configuration.host.rstrip("/")
    configuration.connection_pool_maxsize = CONNECTIONS
    configuration.retries = False  # the caller retries, knowing what is safe to repeat
    return configuration


class Transport:
    def __init__(self, options: Mapping[str, Any], environment: bool = True) -> None:
        """Without `environment`, K8S_AUTH_ variables do not count: they are meant for another cluster."""
        if IMPORT_ERROR:
            raise MissingLibraryError(IMPORT_ERROR, "kubernetes", "openshift")
        options = auth.resolve(options) if environment else options
        self._configuration = _configuration(options)
        self.server: str = self._configuration.host
        self._identity: dict[str, str] = {
            _RepeatedHeader("Impersonate-Group"): group for group in options.get("impersonate_groups", [])
        }
        if "impersonate_user" in options:
            self._identity["Impersonate-User"] = options["impersonate_user"]
        # The built-in discovery reads every API group and caches it on disk. We ask only for the groups that we use.
        self._client = DynamicClient(kubernetes.client.ApiClient(self._configuration), discoverer=lambda *args: None)

    def send(self, method: str, path: str, query: Mapping[str, Any], body: Any, headers: Mapping[str, str]) -> Answer:
        try:
            response = self._client.request(
                method,
                path,
                body=body,
                query_params=[(key, str(value)) for key, value in query.items() if value],
                header_params={**self._identity, **headers},
                content_type=headers.get("Content-Type"),
                serialize=False,
                _request_timeout=_TIMEOUTS,
            )
            return Answer(response.status, _decode(response.data))
        except ApiException as error:
            delay = str((error.headers or {}).get("Retry-After", ""))
            body = _decode(error.body or error.reason or "")
            return Answer(error.status or 0, body, float(delay) if delay.isdigit() else None)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            return Answer(0, {"message": str(error)})

    def forward_port(self, namespace: str, pod: str, port: int) -> socket.socket:
        """A socket to a port on the pod's own loopback interface."""
        url = f"{self.server}/api/v1/namespaces/{namespace}/pods/{pod}/portforward"
        headers = {setting["key"]: setting["value"] for setting in self._configuration.auth_settings().values()}
        try:
            forward = ws_client.portforward_call(
                self._configuration, "GET", url, query_params=[("ports", str(port))], headers=headers
            )
        except ApiException as error:
            cause = str(error.reason).partition(" -+-+- ")[0]
            raise ClusterError(f"Cannot forward a port of the pod {namespace}/{pod}: {cause}.") from None
        connection: socket.socket = forward.socket(port)
        return connection


def _decode(data: bytes | str) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        return {"message": (data.decode(errors="replace") if isinstance(data, bytes) else data)[:300]}
