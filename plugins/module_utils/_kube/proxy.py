"""Which proxy leads to an API server, by the rules of Go and so of kubectl."""

from __future__ import annotations

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._core.errors import ClusterError
from . import address
from .address import Address
from .kubeconfig import Entry


@dataclass(frozen=True)
class Proxy:
    address: Address
    setting: str  # where the user has named it
    login: bytes = field(repr=False)
    other_headers: Mapping[str, str] = field(repr=False)

    def __str__(self) -> str:
        return f"the proxy {self.address.url} (from {self.setting})"

    @property
    def headers(self) -> dict[str, str]:
        if self.login:
            return {**self.other_headers, "Proxy-Authorization": address.basic(self.login)}
        return dict(self.other_headers)

    def refusal(self) -> ClusterError:
        problem = "rejects the login" if self.login else "asks for a login"
        return ClusterError(
            f"The proxy {self.address.url} {problem}. Set {self.setting} to "
            f"{self.address.scheme}://USER:PASSWORD@{self.address.authority}, with special characters percent-encoded."
        )


def _variable(name: str) -> tuple[str, str]:
    """Its name as set, and its value. Upper case comes first."""
    name = name.upper() if os.environ.get(name.upper()) else name.lower()
    return name, os.environ.get(name, "")


def _is_in(host: str, network: str) -> bool:
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(network, strict=False)
    except ValueError:
        return False


def _covers(entry: str, server: Address) -> bool:
    """Whether one entry of NO_PROXY names the server."""
    if entry == "*" or _is_in(server.host, entry):
        return True
    host = entry.removesuffix(f":{server.port}")
    if _is_in(server.host, "0.0.0.0/0") or ":" in server.host:
        return _is_in(server.host, host.strip("[]"))
    if host.startswith((".", "*.")):
        return server.host.endswith(host.removeprefix("*"))
    return bool(host) and f".{server.host}".endswith(f".{host}")


def is_listed(server: Address, no_proxy: str) -> bool:
    return any(_covers(entry.strip(), server) for entry in no_proxy.lower().split(","))


def _chosen(server: Address, cluster: Entry, options: Mapping[str, Any]) -> tuple[str, str]:
    if is_listed(server, options.get("no_proxy", "")):
        return "", ""
    if "proxy" not in options and cluster.text("proxy-url"):
        return f"proxy-url of {cluster.title}", cluster.text("proxy-url")
    if "no_proxy" not in options and is_listed(server, _variable("no_proxy")[1]):
        return "", ""
    if "proxy" in options:
        return "the option proxy", options["proxy"]
    if server.host == "localhost" or is_listed(server, "127.0.0.0/8,::1"):
        return "", ""
    return _variable(f"{server.scheme}_proxy")


def to_reach(server: Address, cluster: Entry, options: Mapping[str, Any]) -> Proxy | None:
    setting, url = _chosen(server, cluster, options)
    if not url:
        return None
    found, given = address.read(setting, url), options.get("proxy_headers", {})
    headers = {}
    if given.get("basic_auth"):
        headers["Authorization"] = address.basic(given["basic_auth"].encode())
    if given.get("user_agent"):
        headers["User-Agent"] = given["user_agent"]
    return Proxy(found, setting, (given.get("proxy_basic_auth") or "").encode() or found.login, headers)
