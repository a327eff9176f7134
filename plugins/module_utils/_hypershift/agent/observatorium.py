"""Where the agent sends, and how it logs in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ..._core import inputs, options, pem
from ..._core.errors import InputError
from ..._core.objects import Object

PREFIX = "hypershift_metrics_observatorium_"
# Each secret variable, and its key in the agent's Secret.
SECRET_KEYS = {
    "token": "token",
    "client_secret": "client-secret",
    "client_cert": "tls.crt",
    "client_key": "tls.key",
    "ca_cert": "ca.crt",
}
_TENANT_PATH = "/api/metrics/v1/{}/api/v1/receive"


def _url(name: str, value: Any) -> str:
    text = inputs.text(name, value)
    try:
        url = urlsplit(text)
        is_valid = url.scheme in ("http", "https") and url.hostname and url.port != 0 and not re.search(r"\s", text)
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(f"{name} is not an http or https URL. Write one such as https://observatorium.example.com.")
    if "@" in url.netloc or "?" in text or "#" in text:
        raise InputError(f"{name} has a user, a query or a fragment. Give credentials in the {PREFIX}* variables.")
    return url.geturl()


def _tenant(name: str, value: Any) -> str:
    text = inputs.text(name, value)
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", text, re.ASCII):
        raise InputError(f"{name} is {text!r:.100}. Write the tenant's name, in letters, digits, dots and dashes.")
    return text


OPTIONS = (
    options.text(
        "observatorium_url",
        "Where the mode `managed` sends its samples. It is the tenant's whole remote-write URL, or only the gateway's "
        "URL if you also set the tenant's name.",
        _url,
    ),
    options.text(
        "observatorium_tenant",
        "The tenant's name. With it, `/api/metrics/v1/TENANT/api/v1/receive` is added to the URL.",
        _tenant,
    ),
    options.text("observatorium_client_id", "The ID of the OAuth2 client."),
    options.text("observatorium_client_secret", "The OAuth2 client's secret.", secret=True),
    options.text("observatorium_token_url", "The OAuth2 token endpoint.", _url),
    options.listing("observatorium_scopes", "The OAuth2 scopes."),
    options.text("observatorium_audience", "The OAuth2 audience."),
    options.text("observatorium_token", "A bearer token, in place of OAuth2.", secret=True),
    options.text("observatorium_client_cert", "A client certificate, as PEM text.", pem.certificates, secret=True),
    options.text("observatorium_client_key", "That certificate's key, as PEM text.", pem.text, secret=True),
    options.text(
        "observatorium_ca_cert",
        "The CAs of the receiver and of the token endpoint, as PEM text. Without it, those of the agent's image.",
        pem.certificates,
        secret=True,
    ),
    options.text("observatorium_proxy_url", "An HTTP proxy for the receiver and the token endpoint.", _url),
)


def receiver(given: Mapping[str, Any]) -> Object:
    """Check the variables, named without PREFIX, and describe the receiver without any secret."""
    if "url" not in given:
        raise InputError(f"The mode managed needs {PREFIX}url. Set it to the tenant's remote-write URL.")
    _all_or_none(given, "client_id", "client_secret", "token_url")
    _all_or_none(given, "client_cert", "client_key")
    if "token" in given and "client_id" in given:
        raise InputError(f"{PREFIX}token and {PREFIX}client_id are both set. Keep the bearer token or OAuth2.")
    if not {"token", "client_id", "client_cert"} & set(given):
        raise InputError(
            f"The mode managed needs credentials. For OAuth2, set {PREFIX}client_id, {PREFIX}client_secret and "
            f"{PREFIX}token_url. Or set {PREFIX}token, or {PREFIX}client_cert and {PREFIX}client_key."
        )
    oauth2 = {key: given[key] for key in ("client_id", "token_url", "scopes", "audience") if key in given}
    return {
        "url": _receive_url(given["url"], given.get("tenant")),
        "proxy_url": given.get("proxy_url", ""),
        "oauth2": oauth2 if "client_id" in given else {},
        "keys": sorted(key for variable, key in SECRET_KEYS.items() if variable in given),
    }


def _all_or_none(given: Mapping[str, Any], *names: str) -> None:
    missing = [PREFIX + name for name in names if name not in given]
    if 0 < len(missing) < len(names):
        present = next(name for name in names if name in given)
        raise InputError(f"{PREFIX}{present} is set without {' and '.join(missing)}. Set all of them, or none.")


def _receive_url(url: str, tenant: str | None) -> str:
    url = url.rstrip("/")
    path = urlsplit(url).path
    if tenant is None:
        if not path:
            raise InputError(
                f"{PREFIX}url names no tenant. Set {PREFIX}tenant, or add {_TENANT_PATH.format('TENANT')}."
            )
        return url
    if path.endswith(_TENANT_PATH.format(tenant)):
        return url
    if "/api/" in f"{path}/":
        raise InputError(f"{PREFIX}url has a path that is not the tenant {tenant}'s. Remove the path or the tenant.")
    return url + _TENANT_PATH.format(tenant)
