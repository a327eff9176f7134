"""What all kinds of output have alike: an address, TLS, a login, a proxy and tuning."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from ..._core import certificates, inputs, pem
from ..._core.errors import InputError
from ..._core.objects import CONFIG_MAP, Kind, Ref, dig
from ..._kube import address, proxy
from ..._kube.address import Address
from .. import readers
from ..routing import Output
from . import fields
from .parts import Part, UnsupportedError, rate_limit
from .references import References, value_in

_PROXY = Ref(Kind("config.openshift.io", "Proxy"), "", "cluster")
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_MAX_REQUEST_BYTES = 4 * 2**20
_SECONDS = inputs.integer(0, 86400)
_INSIDE_ONLY = (".svc", ".svc.cluster.local")


class Connection:
    """Gathers one output's connection. `own` is the section that bears the name of its type."""

    def __init__(self, part: Part, own: Part, references: References, warnings: list[str]) -> None:
        self.part, self.own, self.references, self.warnings = part, own, references, warnings
        self.options: dict[str, Any] = {}
        self.credentials: dict[str, str | None] = {}
        self._is_writer = False

    def from_url(self, kind: str, schemes: tuple[str, ...] = ("https", "http"), **settings: Any) -> Output:
        text = self.own.need("url", inputs.text)
        if "://" not in text:
            raise InputError(f"{self.own.where}.url has no scheme. Start it with {schemes[0]}://.")
        server = address.read(f"{self.own.where}.url", text, schemes)
        if server.login:
            self.credentials.update(zip(("username", "password"), server.login.decode().split(":", 1)))
        if query := urlsplit(text).query:
            self.credentials["query"] = query
        if server.host.endswith(_INSIDE_ONLY):
            self.warnings.append(f"{self.own.where}.url names a Service, which a Windows host may not reach.")
        self._tls()
        self.login()
        url = server.url + ("/" if urlsplit(text).path.endswith("/") and kind == "http" else "")
        return self.output(kind, replace(server, url=url), **settings)

    def output(self, kind: str, server: Address, **settings: Any) -> Output:
        if server.scheme.startswith("http"):
            self._proxy(server)
        tuning = self.own.part("tuning")
        compression = tuning.get("compression", inputs.choice("none", "gzip", "zlib", "snappy", "zstd")) or "none"
        if compression in ("snappy", "zstd"):
            self.warnings.append(f"{tuning.where}.compression is {compression}; Windows nodes use gzip instead.")
        if compression != "none":
            self.options["compression"] = "zlib" if compression == "zlib" else "gzip"
        if size := tuning.get("maxWrite", _bytes):
            settings["request_bytes"] = min(size, settings.get("request_bytes") or _MAX_REQUEST_BYTES)
        settings["rate_limit"] = rate_limit(self.part, "rateLimit")
        templates = settings.get("templates", {})
        if any(fields.template_needs_api(templates.get(name, [])) for name in ("tenant", "index")):
            settings["asks_api"] = True  # its records wait for their pod's labels
        first = tuning.get("minRetryDuration", _SECONDS) or Output.retry_seconds[0]
        return Output(
            self.part.need("name", inputs.text),
            kind,
            server.url,
            {key: value for key, value in settings.items() if value is not None},
            self.options,
            self.credentials,
            drops=tuning.get("deliveryMode", inputs.choice("AtLeastOnce", "AtMostOnce")) == "AtMostOnce",
            is_writer=self._is_writer,
            retry_seconds=(first, max(first, tuning.get("maxRetryDuration", _SECONDS) or Output.retry_seconds[1])),
        )

    def credential(self, kind: str, part: Part, read: inputs.Reader[str], name_key: str = "secretName") -> None:
        if part.values:
            value = self.references.value(part, name_key)
            self.credentials[kind] = value and read(f"The value that {part.where} names", value)

    def login(self) -> None:
        login = self.own.part("authentication")
        self.credential("username", login.part("username"), readers.username)
        self.credential("password", login.part("password"), _password)
        token = login.part("token")
        if token.get("from", inputs.choice("secret", "serviceAccount")) == "serviceAccount":
            self.as_writer()
        else:  # Splunk's has no `from`
            secret = token.part("secret")
            self.credential(
                "token", secret if secret.values else token, readers.token, "name" if secret.values else "secretName"
            )

    def as_writer(self) -> None:
        self._is_writer = not self.references.writer_token
        self.credentials.update({} if self._is_writer else {"token": self.references.writer_token})

    def headers(self) -> str | None:
        """Any of them may be a login, so they get a file. Returns the Content-Type, if there is one."""
        part = self.own.part("headers")
        values = {str(name): self._text_or_secret(part, name) for name in part.values}
        for name, value in values.items():
            if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.A) or re.search(r"[\x00-\x1f]", value or ""):
                raise InputError(f"{part.where}.{name} cannot be sent in HTTP. Leave out spaces and line ends.")
        if values:
            self.credentials["headers"] = None if None in values.values() else json.dumps(values)
        return next((value for name, value in values.items() if name.lower() == "content-type"), None)

    def _text_or_secret(self, part: Part, key: str) -> str | None:
        if isinstance(part.values.get(key), dict):
            value = self.references.value(part.part(key))
            return value and value.strip()
        return part.get(key, inputs.text) or ""

    def _tls(self) -> None:
        tls = self.part.part("tls")
        self.credential("ca", tls.part("ca"), pem.certificates)
        self.credential("cert", tls.part("certificate"), pem.certificates)
        self.credential("passphrase", tls.part("keyPassphrase"), _password)
        self.credential("key", tls.part("key"), inputs.text if "passphrase" in self.credentials else pem.text)
        ca, cert, key = map(self.credentials.get, ("ca", "cert", "key"))
        if ("cert" in self.credentials) != ("key" in self.credentials):
            raise InputError(f"{tls.where} has only one of certificate and key. Give both.")
        if ca:
            certificates.expiries(f"{tls.where}.ca", ca)
        if cert and key and "passphrase" not in self.credentials:
            certificates.check_key_matches(f"{tls.where}.certificate", cert, f"{tls.where}.key", key)
        if tls.get("insecureSkipVerify", inputs.boolean):
            self.options["insecure"] = True
        profile = tls.part("securityProfile")
        profile.ignore("old", "intermediate", "modern")
        least = profile.get("type", inputs.text), profile.part("custom").get("minTLSVersion", inputs.text)
        if {"Modern", "VersionTLS13"} & set(least):
            self.options["min_version"] = "TLS1_3"

    def _proxy(self, server: Address) -> None:
        """The output's own, else the cluster's, with the CAs that the cluster adds for it."""
        url, where = self._text_or_secret(self.own, "proxyURL"), f"{self.own.where}.proxyURL"
        cluster = self.references.get(_PROXY) if self.references.uses_cluster_proxy else None
        if url == "" and not proxy.is_listed(server, dig(cluster, "status", "noProxy", default="")):
            url, where = dig(cluster, "status", f"{server.scheme}Proxy", default=""), f"the URL of the {_PROXY}"
        if url and address.read(where, url).scheme != "http":
            raise UnsupportedError(f"{where} does not start with http://, the only kind of proxy that a node can use")
        if url != "":
            self.credentials["proxy"] = url and (url if "://" in url else f"http://{url}")
        name = dig(cluster, "spec", "trustedCA", "name")
        if not name or "ca" in self.credentials or server.scheme != "https":
            return
        if added := value_in(self.references.get, Ref(CONFIG_MAP, "openshift-config", name), "ca-bundle.crt"):
            self.credentials["ca"], self.options["public_cas"] = pem.certificates(name, added), True


def _password(where: str, value: Any) -> str:
    return inputs.literal(where, value).rstrip("\r\n")  # as a file or `echo` leaves it in a Secret


def _bytes(where: str, value: Any) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([kmg]i?)?", str(value).strip().lower())
    if not match:
        raise InputError(f"{where} is not a size. Write one such as 500k or 1Mi.")
    return int(float(match[1]) * _UNITS[match[2] or ""])
