"""Readers of the options that name a forwarder and its secrets."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._core import inputs, options
from ..._core.errors import InputError
from ..._core.objects import Object, dig
from . import parts

AUTO, NONE = "auto", "none"
_URL_WITH_LOGIN = re.compile(r"[^/]*//[^/]*@|[^/]*@|.*\?")
_HEADER_WITH_LOGIN = re.compile(r"auth|token|key|secret|cookie|password", re.I)


def forwarder(name: str, value: Any) -> str | Object:
    """A word, NAMESPACE/NAME, or a spec. A whole ClusterLogForwarder stands for its spec."""
    if isinstance(value, Mapping):
        return inputs.mapping(name, value.get("spec", value))
    word = NONE if value is False else inputs.text(name, value).lower()
    if word not in (AUTO, NONE) and not re.fullmatch(r"[a-z0-9-]+/[a-z0-9.-]+", word):
        raise InputError(
            f"{name} takes auto, none, NAMESPACE/NAME or a mapping. For a file, use lookup('file', PATH) | from_yaml."
        )
    return word


def recordable(name: str, value: Any) -> str | Object:
    """The same, but without a login, because the cluster's record keeps it."""
    found = forwarder(name, value)
    for output in parts.Part(name, found).parts("outputs") if isinstance(found, dict) else ():
        own = dig(output.values, str(output.values.get("type")))
        logins = [key for key in ("url", "proxyURL") if _URL_WITH_LOGIN.match(_text(dig(own, key)))]
        headers = inputs.mapping(f"{output.where}.headers", dig(own, "headers", default={}))
        logins += [
            f"headers.{key}" for key, text in headers.items() if _HEADER_WITH_LOGIN.search(str(key)) and _text(text)
        ]
        if logins:
            raise InputError(
                f"{output.where} may hold a login in {logins[0]}, and {name} is recorded in the cluster. Move it into "
                "the secrets, and use authentication, or write a header or proxyURL as {secretName: NAME, key: KEY}."
            )
    return found


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _secrets(name: str, value: Any) -> dict[str, dict[str, str]]:
    return {str(key): parts.texts(f"{name}.{key!s:.100}", keys) for key, keys in inputs.mapping(name, value).items()}


SECRETS = options.mapping(
    "secrets",
    "The Secrets and ConfigMaps that an inline `spec` refers to, as `{name: {key: value}}`.",
    _secrets,
    secret=True,
)
