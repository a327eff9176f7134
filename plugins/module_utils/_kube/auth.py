"""The options that say how to reach the cluster, named as in kubernetes.core."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from .._core import inputs
from .._core.objects import dig

ARGUMENT_SPEC: dict[str, dict[str, Any]] = {
    "kubeconfig": {"type": "raw", "no_log": False},
    "context": {"type": "str"},
    "host": {"type": "str"},
    "api_key": {"type": "str", "no_log": True},
    "username": {"type": "str"},
    "password": {"type": "str", "no_log": True},
    "validate_certs": {"type": "bool", "aliases": ["verify_ssl"]},
    "ca_cert": {"type": "path", "aliases": ["ssl_ca_cert"]},
    "client_cert": {"type": "path", "aliases": ["cert_file"]},
    "client_key": {"type": "path", "aliases": ["key_file"], "no_log": False},
    "proxy": {"type": "str"},
    "no_proxy": {"type": "str"},
    "proxy_headers": {
        "type": "dict",
        "options": {
            "proxy_basic_auth": {"type": "str", "no_log": True},
            "basic_auth": {"type": "str", "no_log": True},
            "user_agent": {"type": "str"},
        },
    },
    "persist_config": {"type": "bool"},
    "impersonate_user": {"type": "str"},
    "impersonate_groups": {"type": "list", "elements": "str"},
}
_READERS: dict[str, inputs.Reader[Any]] = {"bool": inputs.boolean, "list": inputs.list_of(inputs.text)}


def resolve(options: Mapping[str, Any]) -> dict[str, Any]:
    """The auth options that are set: by name, by alias, or in a K8S_AUTH_ variable."""
    resolved = {}
    for name, spec in ARGUMENT_SPEC.items():
        names = [name, *spec.get("aliases", [])]
        values = [options.get(key) for key in names] + [os.environ.get(f"K8S_AUTH_{key.upper()}") for key in names]
        if "options" in spec:
            from_environment = {key: os.environ.get(f"K8S_AUTH_{name}_{key}".upper()) for key in spec["options"]}
            values = [options.get(name), from_environment if any(from_environment.values()) else None]
        value = next((value for value in values if not inputs.is_blank(value)), None)
        if value is not None:
            resolved[name] = _READERS[spec["type"]](name, value) if spec["type"] in _READERS else value
    return resolved


def _entries(kubeconfig: Any, kind: str) -> list[Mapping[str, Any]]:
    listed = kubeconfig.get(f"{kind}s") if isinstance(kubeconfig, Mapping) else None
    entries = [item.get(kind) for item in listed if isinstance(item, Mapping)] if isinstance(listed, list) else []
    return [entry for entry in entries if isinstance(entry, Mapping)]


def secrets(options: Mapping[str, Any]) -> set[str]:
    """The credentials among these options, also inside a URL or a kubeconfig given as data."""
    users, clusters = (_entries(options.get("kubeconfig"), kind) for kind in ("user", "cluster"))
    found = {str(user[key]) for user in users for key in ("token", "password", "client-key-data") if user.get(key)}
    headers = options.get("proxy_headers")
    given = [
        options.get("api_key"),
        options.get("password"),
        *(dig(headers, key) for key in ("basic_auth", "proxy_basic_auth")),
    ]
    found |= {str(value) for value in given if value}
    urls = [options.get("host"), options.get("proxy")]
    urls += [cluster.get(key) for cluster in clusters for key in ("server", "proxy-url")]
    logins = (str(url).rpartition("@")[0].split("://", 1)[-1] for url in urls)
    return found | {f"{login}@" for login in logins if login}
