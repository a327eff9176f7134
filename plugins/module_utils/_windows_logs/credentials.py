"""Gathers a pipeline's credentials from options, files on the controller and the cluster's Secrets."""

from __future__ import annotations

import base64
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Callable, NamedTuple

from .._core import certificates, inputs, options, pem
from .._core.errors import ClusterError, InputError
from .._core.objects import SECRET, Object, Ref, dig
from . import config, pipeline_options, readers
from .pipeline import Store

STORE_FILES = {
    "es_ca_cert": config.STORE_CA,
    "es_client_cert": config.STORE_CERT,
    "es_client_key": config.STORE_KEY,
    "es_password": config.STORE_PASSWORD,
}
_PEM = ("es_ca_cert", "es_client_cert", "es_client_key")
# For what comes from a file or a Secret, and so has not been read as an option.
_READERS = {
    **dict.fromkeys(("es_ca_cert", "es_client_cert", "api_ca_cert"), pem.certificates),
    "es_client_key": pem.text,
    "es_password": inputs.literal,
    "api_token": readers.token,
}
_API = ("api_token", "api_ca_cert")
# Renders like a credential, in place of one that only the node has.
_STAND_IN = "-----BEGIN CERTIFICATE-----\nA\n-----END CERTIFICATE-----"


def _places(name: str, value: Any) -> dict[str, str]:
    def place(name: str, value: Any) -> str:
        if not re.fullmatch(r"[^/]+/[^/]+/[^/]+", text := inputs.text(name, value)):
            raise InputError(f"{name} must name a key of a Secret. Write NAMESPACE/NAME/KEY.")
        return text

    return inputs.read_all(f"{name}.", inputs.mapping(name, value), dict.fromkeys((*STORE_FILES, *_API), place))


FROM_SECRETS = options.mapping(
    "from_secrets",
    "Credentials to read from the cluster, each under its option's name as `NAMESPACE/NAME/KEY`. That keeps them out "
    "of registered variables.",
    _places,
)
INSTALLED = options.listing(
    "credentials",
    "The names of the credentials that the node is to have. One that is listed but not given stays as the node has "
    "it, and one that is given but not listed is ignored. Without this option, the given ones count.",
)


class Gathered(NamedTuple):
    values: dict[str, Any]
    kept_files: list[str]  # only the node has these


def _pem_text(name: str, value: Any) -> str:
    if "-----BEGIN " in (text := inputs.text(name, value)):
        return text
    try:
        data = Path(text).expanduser().read_bytes()
    except (OSError, ValueError):  # the value is not shown: it may be a key that lost its first line
        raise InputError(f"{name} is not PEM text, nor a readable file on the controller. Give one of them.") from None
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"The file that {name} names is not UTF-8 text. Save it as UTF-8, in PEM's format.") from None


def _from_cluster(places: Mapping[str, str], get: Callable[[Ref], Object | None]) -> dict[str, str]:
    refs = {name: Ref(SECRET, *place.split("/")[:2]) for name, place in places.items()}
    secrets = {ref: get(ref) for ref in set(refs.values())}
    values = {}
    for name, ref in refs.items():
        key = places[name].rpartition("/")[2]
        if encoded := dig(secrets[ref], "data", key):
            values[name] = base64.b64decode(encoded).decode(errors="replace")
        elif name != "api_ca_cert":
            raise ClusterError(f"{ref} has no key {key}. Run again once its owner has made it.")
    return values


def gather(
    prefix: str,
    given: Mapping[str, Any],
    listed: Collection[str] | None,
    places: Mapping[str, str],
    get: Callable[[Ref], Object | None],
) -> Gathered:
    values = {name: value for name, value in given.items() if not inputs.is_blank(value)}
    if listed is not None:
        values = {name: value for name, value in values.items() if name in listed or name not in STORE_FILES}
    texts = {name: _pem_text(prefix + name, values[name]) for name in _PEM if name in values}
    values.update(inputs.read_all(prefix, {**texts, **_from_cluster(places, get)}, _READERS))
    if "api_ca_cert" in values:
        certificates.expiries(f"{prefix}api_ca_cert", values["api_ca_cert"])
    kept = [name for name in listed or () if name in STORE_FILES and name not in values]
    return Gathered({**values, **dict.fromkeys(kept, _STAND_IN)}, [STORE_FILES[name] for name in kept])


def inline_secrets(given: Mapping[str, Any], listed: Collection[str] | None) -> dict[str, dict[str, str]] | None:
    """Those of an inline forwarder. None if only the node has them."""
    return None if "secrets" not in given and "secrets" in (listed or ()) else dict(given.get("secrets", {}))


def _check(prefix: str, store: Store, gathered: Gathered) -> None:
    """Refuse certificates that cannot be read, and a key that belongs to another one."""
    if gathered.kept_files:
        return
    if store.ca_cert:
        certificates.expiries(f"{prefix}es_ca_cert", store.ca_cert)
    if store.client_cert and store.client_key:
        names = f"{prefix}es_client_cert", f"{prefix}es_client_key"
        certificates.check_key_matches(names[0], store.client_cert, names[1], store.client_key)


def store_of(prefix: str, gathered: Gathered) -> Store:
    store = pipeline_options.store_of(prefix, gathered.values)
    _check(prefix, store, gathered)
    return store
