"""Where to connect, how, and as whom: the connection options laid over the kubeconfig."""

from __future__ import annotations

import ssl
import tempfile
from collections.abc import Mapping
from typing import Any

from .._core.errors import ClusterError
from . import address, kubeconfig, login, proxy
from .kubeconfig import Context, Entry

_PARTIAL_CHAIN = 0x80000  # as in Go, any certificate in the CA file is trusted; `ssl` names this from Python 3.10


class Target:
    def __init__(self, options: Mapping[str, Any], provider: login.Provider) -> None:
        if "host" in options and {"api_key", "password", "client_cert"} & set(options):
            cluster, user = Entry("no cluster"), Entry("no user")
        else:
            cluster, user = kubeconfig.context(options.get("kubeconfig"), options.get("context"))
        setting = "The option host" if "host" in options else f"server of {cluster.title}"
        self.server = address.read(setting, options.get("host") or cluster.text("server"), ("https", "http"))
        self.proxy = proxy.to_reach(self.server, cluster, options)
        self.impersonation = login.impersonation(user, options)
        if self.server.scheme == "http":  # kubectl sends no stored login in the clear
            user = Entry(user.title)
        self.login = login.Login(Context(cluster, user), options, self.server.login, provider)
        self.tls_name = cluster.text("tls-server-name") or self.server.host
        self.verifies = options.get("validate_certs", not cluster.flag("insecure-skip-tls-verify"))
        self._ca = b""
        if self.verifies and self.server.scheme == "https":
            self._ca = kubeconfig.option_file(options, "ca_cert") or cluster.content("certificate-authority")

    def tls(self, certificate: bytes) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.verify_flags |= _PARTIAL_CHAIN
        if not self.verifies:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        elif not self._ca:
            context.load_default_certs()
        else:
            try:
                context.load_verify_locations(cadata=self._ca.decode("ascii", errors="ignore"))
            except (ssl.SSLError, ValueError):
                raise ClusterError(
                    f"The CA for {self.server.url} holds no PEM certificate. Correct certificate-authority in the "
                    "kubeconfig, or the option ca_cert."
                ) from None
        if certificate:
            with tempfile.NamedTemporaryFile() as file:  # `ssl` reads a key from nowhere else
                file.write(certificate)
                file.flush()
                try:
                    context.load_cert_chain(file.name, password="")  # without one, OpenSSL would prompt
                except ssl.SSLError:
                    raise ClusterError(
                        f"The client certificate for {self.server.url} and its key are not a pair in unencrypted PEM. "
                        "Correct client-certificate and client-key in the kubeconfig, or client_cert and client_key."
                    ) from None
        return context
