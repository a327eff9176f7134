"""The operations on a Windows node. Each is one module call."""

from __future__ import annotations

import base64
import re
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from .._core import progress
from .._core.errors import NodeError
from .firewall import FirewallRule
from .state import Service

_INSTALLER_BUSY, _REBOOT_NEEDED = 1618, 3010
_BUSY_PAUSE = 10
_DAY = 86400
_DOING = {
    "windows_inspect": "report its state",
    "windows_files": "write files",
    "win_command": "run a command",
    "win_package": "run Windows Installer",
    "win_regedit": "change its registry",
    "win_service": "change a service",
}
# In an MSI's log: what it would have shown in a dialog, in any language, and the complaints of its custom actions.
_REASON = re.compile(r"^MSI \(.\) .*?\]: [^:]+: .+? -- (.+)|^(CustomAction .+ returned actual error .+|\w+: +Error .+)")
_FAILED_ACTION = re.compile(r"Return value 3\b")


def _reason_in(log: str) -> str:
    """win_package deletes the log, so this is all that is left of it."""
    lines = [line.strip() for line in log.replace("\0", "").splitlines() if line.strip()]
    end = next((number + 1 for number, line in enumerate(lines) if _FAILED_ACTION.search(line)), len(lines))
    lines = [line for line in lines[:end] if not line.startswith("Property(")]
    reasons = [found[1] or found[2] for found in map(_REASON.match, lines) if found]
    return " ".join(list(dict.fromkeys(reasons or lines))[-4:])[-1000:]


class Connection(Protocol):
    """Runs Ansible's modules on one host. Each method returns the module's result."""

    name: str

    def call(self, module: str, args: dict[str, Any]) -> dict[str, Any]: ...

    def upload(self, local: Path, remote: str) -> dict[str, Any]: ...


class Remote:
    def __init__(self, connection: Connection, patience: int) -> None:
        self._connection, self._patience, self.host = connection, patience, connection.name
        self.reboot_required = False

    def _call(self, module: str, **args: Any) -> dict[str, Any]:
        with progress.doing(f"waiting for the node to {_DOING[module.rpartition('.')[2]]}"):
            return self._connection.call(module, args)

    def _checked(self, doing: str, result: dict[str, Any]) -> dict[str, Any]:
        if result.get("failed"):
            cause = result.get("msg") or result.get("module_stderr") or "no reason given"
            raise NodeError(f"Cannot {doing} on {self.host}: {str(cause).strip().rstrip('.')}.")
        return result

    def inspect(self, query: Mapping[str, Any]) -> dict[str, Any]:
        return self._checked("read the state", self._call("blindspot.openshift.windows_inspect", **query))

    def files(
        self,
        write: Mapping[str, bytes] | None = None,
        copies: Mapping[str, str] | None = None,
        remove: Iterable[str] = (),
        private_folder: str | None = None,
    ) -> None:
        """Removes, then copies, then writes, each in the given order."""
        entries = [{"path": path, "copy_of": source} for path, source in (copies or {}).items()]
        entries += [{"path": path, "content": base64.b64encode(data).decode()} for path, data in (write or {}).items()]
        result = self._call(
            "blindspot.openshift.windows_files", write=entries, remove=list(remove), private_folder=private_folder
        )
        self._checked("write files", result)

    def upload(self, local: Path, remote: str) -> None:
        with progress.doing(f"copying the installer, of {local.stat().st_size / 2**20:.1f} MiB"):
            self._checked("copy the installer", self._connection.upload(local, remote))

    def run(self, doing: str, *argv: str) -> str:
        result = self._call("ansible.windows.win_command", argv=list(argv))
        if result.get("rc"):
            output = f"{result.get('stdout', '')}\n{result.get('stderr', '')}".strip()
            result = {"failed": True, "msg": output[-1000:] or result.get("msg")}
        return str(self._checked(doing, result)["stdout"])

    def _package(self, doing: str, **args: Any) -> None:
        deadline = time.monotonic() + self._patience
        while (result := self._call("ansible.windows.win_package", **args)).get("rc") == _INSTALLER_BUSY:
            if time.monotonic() > deadline:
                raise NodeError(
                    f"Cannot {doing} on {self.host}: another installation has been running for {self._patience} s "
                    f"(code {_INSTALLER_BUSY}). Run again when it has finished."
                )
            with progress.doing("waiting for another installation on the node to end"):
                time.sleep(_BUSY_PAUSE)
        if result.get("failed") and result.get("rc"):
            reason = _reason_in(result.get("log") or "") or "see the Application event log"
            result["msg"] = f"Windows Installer ended with code {result['rc']}: {reason}"
        self.reboot_required |= self._checked(doing, result).get("rc") == _REBOOT_NEEDED

    def install_msi(self, path: str, properties: str) -> None:
        self._package(
            "run the installer", path=path, provider="msi", **({"arguments": properties} if properties else {})
        )

    def uninstall_msi(self, product_code: str) -> None:
        self._package("uninstall", product_id=product_code, provider="msi", state="absent")

    def service(self, name: str, state: str, **options: Any) -> None:
        """Bring a service to a state of win_service, which waits for it."""
        self._checked(
            f"get the service {name} {state}",
            self._call("ansible.windows.win_service", name=name, state=state, **options),
        )

    def configure_service(self, service: Service) -> None:
        """Give an existing service these settings, and start or stop it to match."""
        key = rf"HKLM:\SYSTEM\CurrentControlSet\Services\{service.name}"
        for name, value in service.options.items():
            self._checked(f"set {name}", self._call("ansible.windows.win_regedit", path=key, name=name, data=value))
        result = self._call(
            "ansible.windows.win_service",
            name=service.name,
            path=service.command,
            start_mode=service.start_mode,
            state="started" if service.running else "stopped",
            failure_actions=service.failure_actions,
            failure_actions_on_non_crash_failure=service.restarts_after_errors,
            **({"failure_reset_period_sec": _DAY} if service.failure_actions else {}),
        )
        self._checked(f"configure and start the service {service.name}", result)

    def add_rule(self, rule: FirewallRule) -> None:
        self._firewall("add", rule.name, *rule.netsh_arguments())

    def delete_rules(self, name: str) -> None:
        self._firewall("delete", name)

    def _firewall(self, verb: str, name: str, *settings: str) -> None:
        self.run(
            f"{verb} the firewall rule {name}",
            "netsh.exe",
            "advfirewall",
            "firewall",
            verb,
            "rule",
            f"name={name}",
            *settings,
        )
