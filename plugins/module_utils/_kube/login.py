"""What we show the API server to prove who we are, chosen in kubectl's order."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Mapping
from typing import Any, Callable, NamedTuple
from urllib.parse import quote

from .._core.errors import ClusterError, InputError
from . import address, exec_plugin
from .kubeconfig import Context, Entry, option_file

Provider = Callable[[Context], Callable[[], str]]  # gives the Authorization header of an `auth-provider`


class Credentials(NamedTuple):
    authorization: str
    certificate: bytes  # with its key


def impersonation(user: Entry, options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Headers, of which some repeat."""
    name = options.get("impersonate_user") or user.text("as")
    headers = [
        ("Impersonate-Group", str(group)) for group in options.get("impersonate_groups") or user.items("as-groups")
    ]
    if user.text("as-uid"):
        headers.append(("Impersonate-Uid", user.text("as-uid")))
    extra = user.part("as-user-extra")
    for key in extra.fields:
        headers += [(f"Impersonate-Extra-{quote(str(key), safe='')}", str(value)) for value in extra.items(key)]
    if not name and headers:
        raise InputError("Impersonation needs a user. Set the option impersonate_user, or `as` in the kubeconfig.")
    if name:
        headers.append(("Impersonate-User", name))
    if not all(value.isprintable() for _header, value in headers):
        raise InputError("A user or group to impersonate has a line break or a control character. Remove it.")
    return headers


class Login:
    def __init__(self, context: Context, options: Mapping[str, Any], in_address: bytes, provider: Provider) -> None:
        self._context, user = context, context.user
        self._environment = dict(os.environ)  # a play's `environment` is gone when a token is renewed
        self._lock = threading.Lock()
        self._issued: exec_plugin.Issued | None = None
        self._given = ""
        if "api_key" in options:
            self._given = f"Bearer {options['api_key'].strip()}"
        elif "password" in options:
            self._given = address.basic(f"{options.get('username', '')}:{options['password']}".encode())
        elif in_address:
            self._given = address.basic(in_address)
        certificate = option_file(options, "client_cert") or user.content("client-certificate")
        key = option_file(options, "client_key") or user.content("client-key")
        self._certificate = b"\n".join([certificate, key]) if certificate else b""
        self._provided = provider(context) if user.part("auth-provider").fields and not self._given else None

    def _stored(self) -> str:
        user = self._context.user
        if self._provided:
            return self._provided()
        try:
            token = user.file("tokenFile").decode(errors="replace").strip()  # each time, since a pod's is renewed
        except ClusterError:
            if not user.text("token"):
                raise
            token = ""
        if token := token or user.text("token").strip():
            return f"Bearer {token}"
        if user.text("username"):
            return address.basic(f"{user.text('username')}:{user.text('password')}".encode())
        return ""

    def current(self) -> Credentials:
        with self._lock:
            found = Credentials(self._given or self._stored(), self._certificate)
            if not any(found) and self._context.user.part("exec").fields:
                if self._issued is None or self._issued.expiry <= time.time():
                    self._issued = exec_plugin.run(self._context, self._environment)
                found = Credentials(self._issued.token and f"Bearer {self._issued.token}", self._issued.certificate)
        if not (found.authorization.isascii() and found.authorization.isprintable()):  # http.client would quote it
            raise InputError("The token has a line break or another character that no token has. Log in again.")
        return found
