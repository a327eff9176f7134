"""What a node needs to serve its metrics port: a certificate, and the logins to admit."""

from __future__ import annotations

import base64
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable

from .._core import certificates, health, options
from .._core.errors import ClusterError, InputError
from .._core.objects import SECRET, Object, Ref, dig
from .._core.options import Table
from . import scrape_login
from .scrape_login import Login
from .targets import Targets

_RECONCILE = "Run blindspot.openshift.reconcile."
_PLACE = "as `NAMESPACE/NAME`"
OPTIONS = Table(
    "",
    options.text("tls_secret", f"A TLS Secret in the cluster, {_PLACE}, with which the metrics port serves HTTPS."),
    options.text("login_secret", f"The Secret, {_PLACE}, with the `username` and `password` that the port asks for."),
    options.text("password_secret", f"The Secret, {_PLACE}, with the `password` that is to follow that one."),
)


def places(targets: Targets) -> dict[str, str]:
    refs = targets.certificate, targets.login, targets.password
    return {name: f"{ref.namespace}/{ref.name}" for name, ref in zip(OPTIONS.options, refs)}


@dataclass(frozen=True)
class PortKeys:
    certificate: bytes = b""  # in check mode, these stay empty until the cluster has them
    key: bytes = field(default=b"", repr=False)
    logins: Sequence[Login] = ()  # the one that Prometheus sends comes first, and the wanted one last

    @classmethod
    def read(cls, given: Mapping[str, Any], get: Callable[[Ref], Object | None], may_be_missing: bool) -> PortKeys:
        def secret(option: str) -> Object | None:
            namespace, _slash, name = given.get(option, "").partition("/")
            if option in given and not name:
                raise InputError(f"{option} must name a Secret. Write NAMESPACE/NAME.")
            found = get(ref := Ref(SECRET, namespace, name)) if name else None
            if name and not dig(found, "data") and not may_be_missing:
                raise ClusterError(f"{ref} is missing or empty. Run blindspot.openshift.reconcile, which mends ours.")
            return found

        data = dig(secret("tls_secret"), "data", default={})
        logins = scrape_login.sent_in(secret("login_secret")), scrape_login.wanted_in(secret("password_secret"))
        if "login_secret" in given and not logins[0] and not may_be_missing:
            raise ClusterError(f"The Secret {given['login_secret']} lacks its username or password. Give it both.")
        certificate, key = (base64.b64decode(data.get(name, "")) for name in ("tls.crt", "tls.key"))
        # Of two with the same user, the later one is right.
        return cls(certificate, key, list({one.username: one for one in logins if one}.values()))

    def check(self, certificate_name: str, key_name: str) -> None:
        """A running program takes a renewed pair without a trial."""
        if self.certificate:
            certificates.check_key_matches(certificate_name, self.certificate.decode(), key_name, self.key.decode())

    @property
    def held(self) -> Object:
        """For the node's entry."""
        if not (self.logins and self.certificate):
            return {}
        expiry = certificates.expiry("The metrics port's certificate", self.certificate.decode())
        return {"login": self.logins[-1].username, "expires": int(expiry.timestamp())}


def hops(stale: Collection[str], certificate_file: str, login_file: str) -> Iterator[health.Hop]:
    renewed = "the service CA has issued a newer one" if certificate_file in stale else None
    yield health.check("certificate", renewed, _RECONCILE, state=health.WARNING)
    changed = "the node lacks the new one, or still admits the one before" if login_file in stale else None
    yield health.check("password", changed, _RECONCILE, state=health.WARNING)
