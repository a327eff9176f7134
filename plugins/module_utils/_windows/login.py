"""How to log in to a Windows host, where the user has not said.

Whatever the user did say wins, and a host that Ansible's own defaults reach keeps them.
"""

from __future__ import annotations

import getpass
import hashlib
import re
import socket
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Callable
from urllib.request import getproxies, proxy_bypass

from .._core import inputs
from .._core.objects import Object, dig

HTTP, HTTPS = 5985, 5986
Given = Callable[[str], Any]  # a variable as the user set it, or None

_PROBE_TIMEOUT = 3  # a stock firewall does not refuse: it stays silent
_ENCRYPTING = {"ntlm", "kerberos", "credssp"}
_ONLY_FOR_HTTPS = ("server_cert_validation", "ca_trust_path", "cert_pem", "cert_key_pem")


def _first(given: Given, *names: str) -> Any:
    return next(filter(None, map(given, names)), None)


def _winrm_host(given: Given) -> str:
    return str(_first(given, "ansible_winrm_host", "ansible_host", "inventory_hostname"))


def winrm_port(given: Given, scratch: Path) -> int:
    if port := _first(given, "ansible_winrm_port", "ansible_port"):
        return int(port)
    if scheme := given("ansible_winrm_scheme"):
        return HTTP if scheme == "http" else HTTPS
    host = _winrm_host(given)
    if _needs_https(given) or _is_behind_a_proxy(given, host) or _listens(host, HTTPS, scratch):
        return HTTPS
    return HTTP


def winrm_transport(given: Given, scratch: Path) -> Any:
    if transport := given("ansible_winrm_transport"):
        return transport
    scheme = given("ansible_winrm_scheme") or ("http" if winrm_port(given, scratch) == HTTP else "https")
    transport = "ntlm" if scheme == "http" else "ssl"  # the latter is Ansible's own default
    user = _first(given, "ansible_winrm_user", "ansible_user") or ""
    return f"kerberos,{transport}" if "@" in user else transport


def dns_name(node: Object) -> str:
    addresses = dig(node, "status", "addresses", default=[])
    names = [one["address"] for kind in ("InternalDNS", "Hostname") for one in addresses if one["type"] == kind]
    return str(next((name for name in names if not inputs.is_ip_address(name)), node["metadata"]["name"])).rstrip(".")


def kerberos_name(given: Given) -> str:
    """The name that the ticket is asked for. Active Directory has no ticket for an address."""
    if name := given("ansible_winrm_kerberos_hostname_override"):
        return str(name)
    host = _winrm_host(given)
    return str(given("node_dns_name") or host) if inputs.is_ip_address(host) else host


def ssh_user(given: Given) -> str:
    host = str(_first(given, "ansible_ssh_host", "ansible_host", "inventory_hostname"))
    return str(given("ansible_user") or _user_in_ssh_config(host) or given("wmco_user") or "Administrator")


def _needs_https(given: Given) -> bool:
    """Basic's password must never travel over HTTP because of a default of ours."""
    transport: str | Sequence[str] = given("ansible_winrm_transport") or []
    names = re.findall(r"\w+", transport) if isinstance(transport, str) else transport
    return (
        not _ENCRYPTING.issuperset(names)
        or given("ansible_winrm_message_encryption") == "never"
        or any(given(f"ansible_winrm_{name}") for name in _ONLY_FOR_HTTPS)
    )


def _is_behind_a_proxy(given: Given, host: str) -> bool:
    in_environment = bool({"https", "all"} & set(getproxies())) and not proxy_bypass(host)
    return bool(given("ansible_winrm_proxy")) or in_environment


def _listens(host: str, port: int, scratch: Path) -> bool:
    """Asks once in a run. Each task is a process of its own, so the answer is kept in the run's folder."""
    answer = scratch / f"listens-{hashlib.sha256(host.encode()).hexdigest()}-{port}"
    if not (answer.exists() and answer.read_text()):
        try:
            socket.create_connection((host, port), _PROBE_TIMEOUT).close()
            answer.write_text("yes")
        except OSError:
            answer.write_text("no")
    return answer.read_text() == "yes"


def _user_in_ssh_config(host: str) -> str | None:
    try:
        settings = subprocess.run(
            ["ssh", "-G", "--", host], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        users: list[str] = re.findall(r"^user (.+)$", settings.stdout, re.M)
        return users[0] if users and users[0] != getpass.getuser() else None
    except (OSError, KeyError):  # no ssh, or a container's user without a name
        return None
