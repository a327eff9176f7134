"""What the installer needs to know about a program that runs as a Windows service."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Callable, NamedTuple

from .._core import health, versions
from .._core.sources import Source
from .download import Downloader, InstallerFile
from .firewall import FirewallRule
from .remote import Remote
from .snapshots import ORIGINAL, PREVIOUS
from .state import Observation, Service, Snapshot, pack_guid

# Not ProgramData: any user may create folders there, and a service running as SYSTEM reads ours.
ROOT = r"C:\Program Files\blindspot"
# A new configuration goes into the slot that is not in use, so the running one stays whole until the switch.
SLOTS = ("config-a", "config-b")
_NEW_COMMAND = "(as the installer makes it)"


class Delivery(NamedTuple):
    """A file that the node needs beside its configuration, and whose content is made only when it is written."""

    change: str
    name: str
    content: Callable[[], bytes]


class NodeProgram(ABC):
    role: str
    title: str
    version: str
    upgrade_code: str
    service_names: tuple[str, ...]  # of all its versions
    option_names: tuple[str, ...] = ()
    installer_suffix = ".msi"
    keeps_state = False  # in the sub-folder `state`, which only removal may delete
    firewall_rule: FirewallRule | None = None
    readable_files: tuple[str, ...] = ()  # those of its configuration that hold no secret
    live_files: tuple[str, ...] = ()  # those that it reads again by itself, so that a change needs no restart
    state_secrets: tuple[str, ...] = ()  # what must go from `state` even where the logs stay
    installer_digest = ""  # once it has been fetched

    def __init__(self, source: Source, downloader: Downloader) -> None:
        self._source, self._downloader = source, downloader

    def path(self, relative: str = "") -> str:
        """A path in this role's folder on the node."""
        return "\\".join(filter(None, [ROOT, self.role, *relative.split("/")]))

    def installer_path(self, name: str) -> str:
        return self.path(name + self.installer_suffix)

    def query(self) -> dict[str, Any]:
        """The options of `windows_inspect`."""
        return {
            "upgrade_code": pack_guid(self.upgrade_code),
            "services": list(self.service_names),
            "folder": self.path(),
            "read": [self.path(ORIGINAL), self.path(PREVIOUS)],
        }

    def read(self, remote: Remote, paths: list[str]) -> dict[str, str]:
        """The texts of those that exist."""
        return dict(remote.inspect({**NodeProgram.query(self), "read": paths})["texts"]) if paths else {}

    def service(self, seen: Observation) -> Service | None:
        return next((seen.services[name] for name in self.service_names if name in seen.services), None)

    def foreseen_service(self, seen: Observation) -> Service:
        """As it will be once this version is installed. Only the installer knows a new one's command."""
        present = self.service(seen)
        if present and self.installed_version(seen) == self.version:
            return present
        name = self.title if self.title in self.service_names else self.service_names[0]
        new = Service(name, _NEW_COMMAND, "manual", False, [], False, {})
        return self.inheriting(new, present, seen) if present else new

    def inheriting(self, new: Service, old: Service, seen: Observation) -> Service:
        """The service that an installer has made anew, with what the admin had set for the old one."""
        return replace(new, start_mode=old.start_mode, failure_actions=old.failure_actions)

    def installed_version(self, seen: Observation) -> str | None:
        return seen.product.version if seen.product else None

    def snapshot(self, seen: Observation) -> Snapshot:
        return Snapshot(self.installed_version(seen), self.service(seen), seen.firewall, ORIGINAL in seen.files)

    def slot(self, service: Service | None) -> str | None:
        """The slot that a service reads its configuration from."""
        launch = " ".join([service.command, *service.options.values()]).replace("/", "\\") if service else ""
        return next((slot for slot in SLOTS if self.path(slot) in launch), None)

    def stale_files(self, seen: Observation, slot: str, kept_in: str | None = None) -> set[str]:
        """Those of the slot that differ, are missing, or are left over."""
        in_use, present = seen.files_in(kept_in or slot), seen.files_in(slot)
        wanted = {
            name: in_use.get(name) if data is None else hashlib.sha256(data).hexdigest()
            for name, data in self.files(slot).items()
        }
        return {name for name, _digest in wanted.items() ^ present.items()}

    def deliveries(self, seen: Observation) -> Sequence[Delivery]:
        return ()

    def check(self, seen: Observation, is_ours: bool) -> None:
        """Refuse a node that this program must not be put on. `is_ours` once we have changed it."""
        return

    def installer(self) -> Path:
        """The installer on the controller, downloaded and checked."""
        found = self._downloader.fetch(self._source)
        self.check_installer(found)
        self.installer_digest = found.sha256
        return found.path

    def installer_properties(self) -> str:
        return ""

    def install(self, remote: Remote, seen: Observation, installer: str, version: str, as_ours: bool) -> None:
        """Replace whatever version is there. Unless `as_ours`, the installer's own defaults apply."""
        # The MSIs upgrade by themselves, but refuse a downgrade and do nothing for their own version.
        if seen.product and versions.key(seen.product.version) >= versions.key(version):
            self.uninstall(remote, seen)
        remote.install_msi(installer, self.installer_properties() if as_ours else "")

    def uninstall(self, remote: Remote, seen: Observation) -> None:
        if seen.product:
            remote.uninstall_msi(seen.product.code)

    def installer_on_node(self, seen: Observation) -> str | None:
        """A file that would install the present version again."""
        return seen.product.cached_msi if seen.product else None

    def validate(self, remote: Remote, seen: Observation, slot: str) -> None:
        """Fail if the program would not start with the configuration in this slot."""
        return

    def delivery_problem(self, seen: Observation) -> str | None:
        """Why the data of a healthy service does not leave the node, if the node can tell."""
        return None

    def refusal(self, remote: Remote, service: Service) -> str:
        """Why the program does not take the service's command, in whole sentences, where no log would say so."""
        return ""

    def own_error(self, remote: Remote, since: int, now: int) -> str:
        """An error that the program itself has logged in this time. Both times are by the node's clock."""
        return ""

    def warnings(self, before: Observation, after: Observation) -> list[str]:
        return []

    def hops(self, seen: Observation) -> Iterator[health.Hop]:
        """Its own hops of `verify`, after those that all programs have."""
        return iter(())

    @abstractmethod
    def check_installer(self, file: InstallerFile) -> None:
        """Refuse a file that would not install this program and version."""

    @abstractmethod
    def files(self, slot: str) -> dict[str, bytes | None]:
        """The configuration, by path relative to the slot. None keeps a file as the running service has it."""

    @abstractmethod
    def launched(self, service: Service, slot: str) -> Service:
        """The service with the command line and options that we want."""

    @abstractmethod
    def problem(self, seen: Observation, slot: str, started_after: int = 0) -> str | None:
        """Why the running service does not count as healthy. Signs of life from before `started_after` are old."""
