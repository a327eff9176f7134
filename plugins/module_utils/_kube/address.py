"""The URL of an API server or a proxy, kept apart from the login that it may hold."""

from __future__ import annotations

import base64
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes, urlsplit

from .._core.errors import InputError

_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


@dataclass(frozen=True)
class Address:
    url: str  # without the login
    scheme: str
    host: str
    port: int
    login: bytes = field(repr=False)  # USER:PASSWORD, or empty

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read(name: str, text: str, schemes: Collection[str] = tuple(_PORTS)) -> Address:
    """`name` says where `text` is set. As in kubectl, no scheme means http."""
    text = text.strip()
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        port = url.port
        # An @ after the host means that a character in the password ended the host early.
        if url.scheme not in schemes or not url.hostname or "@" in url.path + url.query + url.fragment:
            raise ValueError
        host = url.hostname if url.hostname.isascii() else url.hostname.encode("idna").decode()
    except ValueError:  # whose text may quote the password
        raise InputError(
            f"{name} is not a valid URL. Write it as SCHEME://HOST:PORT, where SCHEME is one of {', '.join(schemes)}. "
            "In a USER:PASSWORD@ before HOST, percent-encode special characters, such as %2F for / and %23 for #."
        ) from None
    login = unquote_to_bytes(f"{url.username}:{url.password or ''}") if url.username is not None else b""
    shown = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"
    return Address(shown, url.scheme, host, port or _PORTS.get(url.scheme, 0), login)


def basic(login: bytes) -> str:
    """The value of an Authorization or Proxy-Authorization header."""
    return f"Basic {base64.b64encode(login).decode()}"
