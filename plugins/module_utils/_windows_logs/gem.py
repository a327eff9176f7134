"""fluentd's gem on a node. Windows keeps no record of a gem, so we keep its version and the file itself."""

from __future__ import annotations

import ntpath
import re
from collections.abc import Sequence
from typing import Callable

from .._core.errors import NodeError
from .._windows.remote import Remote
from .._windows.state import Observation

SERVICE = "fluentdwinsvc"
VERSION, FILE = "installed-gem.txt", "installed.gem"
CHANGING = "changing-gem.txt"  # during a change, each version that the node may have
_NO_COMPILER = re.compile(r"native extension|gem_make\.out|MSYS2")


def ruby(seen: Observation, script: str) -> list[str]:
    """The start of a command that runs a script of the service's Ruby, as the service itself does."""
    service = seen.services.get(SERVICE)
    command = service.command.replace('"', "").replace("/", "\\") if service else seen.programs.get("ruby.exe", "")
    folder = ntpath.dirname(command.partition(".exe")[0])
    return [ntpath.join(folder, "ruby.exe"), ntpath.join(folder, script)]


class Gem:
    def __init__(self, path: Callable[[str], str], seen: Observation) -> None:
        """`path` leads into our folder on the node."""
        self._path, self._seen = path, seen
        self._changing = seen.texts.get(path(CHANGING), "").split()
        self._versions = self._changing or seen.texts.get(path(VERSION), "").split()

    @property
    def version(self) -> str | None:
        """After an interruption it equals no wanted version, so that the next run installs again."""
        if self._changing:
            return f"an unfinished {self._changing[-1]}"
        return self._versions[0] if self._versions else None

    def install(self, remote: Remote, file: str, version: str, plugins: Sequence[str]) -> None:
        others = [other for other in self._versions if other != version]
        remote.files({self._path(CHANGING): " ".join([*others, version]).encode()})
        try:
            remote.run(
                "install the gem",
                *ruby(self._seen, "gem"),
                "install",
                "--no-document",
                "--conservative",
                file,
                *plugins,
            )
        except NodeError as error:
            if not _NO_COMPILER.search(str(error)):
                raise
            raise NodeError(
                f"{error} Its dependencies need the MSYS2 DevKit. On the node, run: ridk install 1 3"
            ) from None
        # The service's command names the folder of one version, and Ruby would run the newer of two.
        self._remove(remote, others)
        remote.run("register the service", *ruby(self._seen, "fluentd"), "--reg-winsvc", "i")
        remote.files({self._path(VERSION): version.encode()}, {self._path(FILE): file})
        remote.files(remove=[self._path(CHANGING)])

    def uninstall(self, remote: Remote) -> None:
        self._remove(remote, self._versions, "--executables")
        remote.files(remove=[self._path(name) for name in (FILE, VERSION, CHANGING)])

    def _remove(self, remote: Remote, versions: Sequence[str], *options: str) -> None:
        if SERVICE in self._seen.services:
            remote.service(SERVICE, "absent")
        for version in versions:
            uninstall = ("uninstall", "fluentd", "--version", version, "--force", *options)
            remote.run(f"remove the gem {version}", *ruby(self._seen, "gem"), *uninstall)
