"""See modules/win_exporter.py."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..module_utils._core import options, pem
from ..module_utils._core.errors import InputError
from ..module_utils._core.options import Table
from ..module_utils._windows.firewall import ONLY_ITSELF
from ..module_utils._windows.port_keys import PortKeys
from ..module_utils._windows.state import Observation
from ..module_utils._windows_metrics import service, settings
from ..plugin_utils._node_action import STATE, TABLES, NodeAction, downloader

_EXPORTER = (
    settings.VARIABLES.only("msi_url", "version", "checksum", "port", "collectors", "flags", "allowed_sources", "tls")
    .changed(
        "allowed_sources", description="The networks that the firewall admits. Without any, the port stays closed."
    )
    .changed(
        "tls", description="Whether to serve HTTPS, with `tls_cert` and `tls_key` or with `tls_secret`.", default=False
    )
)
_CERTIFICATE = Table(
    "",
    options.text("tls_cert", "The exporter's certificate, as PEM text.", pem.certificates),
    options.text("tls_key", "That certificate's key, as PEM text.", pem.text, secret=True),
)


class ActionModule(NodeAction):
    tables = (_EXPORTER, _CERTIFICATE, Table("", STATE), *TABLES)

    def program(self) -> service.Exporter:
        given: dict[str, Any] = {} if self.removes else {**self.given, **self.secrets}
        if self.installs and given.get("version", "").count(".") < 2:
            given["version"] = (
                service.version_of_named_installer(given, downloader(self)) or settings.Settings.of(given).version
            )
        if self.installs and not given.get("allowed_sources"):
            self.warnings.append(f"The firewall of {self.host} admits nobody to the exporter. Set allowed_sources.")
        given["tls"] = _EXPORTER.value(given, "tls")
        keys = self._keys() if given["tls"] else PortKeys()
        return service.Exporter(given, given.get("allowed_sources") or ONLY_ITSELF, keys, downloader(self))

    def reason_to_leave(self, seen: Observation) -> str:
        return (
            "the Windows Machine Config Operator runs the exporter on this node" if service.is_run_by_wmco(seen) else ""
        )

    def _keys(self) -> PortKeys:
        if "tls_cert" in self.given and "tls_key" in self.secrets:
            certificate, key = self.given["tls_cert"].encode(), self.secrets["tls_key"].encode()
            own = replace(self.port_keys, certificate=certificate, key=key)
            own.check("tls_cert", "tls_key")
            return own
        if "tls_secret" not in self.given:
            raise InputError("tls needs a certificate. Set tls_cert and tls_key, or tls_secret as NAMESPACE/NAME.")
        return self.port_keys
