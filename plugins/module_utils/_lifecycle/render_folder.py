"""The folder that `render` fills. Its index lists what we wrote there, and nothing else is replaced or deleted."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .._core.errors import InputError
from .._core.roles import ROLES
from .._kube import home
from . import files as on_disk
from .rendering import ARGO_CD, KUSTOMIZATION, home_file, kustomization, path_of

INDEX = ".blindspot-render.json"
FORMAT = 1
_HOME = path_of(home.REF)


@contextmanager
def explained(variable: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot use {error.filename}: {error.strerror}. Correct that, or {variable}.") from None


class ArgoFiles(NamedTuple):
    rights: str  # for one role's objects
    application: str


def rights_path(role: str) -> str:
    return f"{ARGO_CD}/rights.{role}.yaml"


def _top_files(paths: Collection[str]) -> dict[str, str]:
    """What follows from all the roles' files."""
    roles = [role for role in ROLES if f"{role}/{KUSTOMIZATION}" in paths]
    if any(path.partition("/")[2].startswith(f"namespace.{home.OURS}-") for path in paths):
        return {KUSTOMIZATION: kustomization([*roles, _HOME]), _HOME: home_file()}
    return {KUSTOMIZATION: kustomization(roles)}


class RenderFolder:
    def __init__(self, root: Path, cluster: str) -> None:
        """`cluster` is its ID, or its address."""
        self.root, self._cluster = root, cluster
        with explained("blindspot_render_dir"):
            self._refuse_links()
            self._ours = self._read_index()

    def _refuse_links(self) -> None:
        """Those of every role, so that no role has written when a later one meets its link."""
        places = [self.root / name for name in (INDEX, KUSTOMIZATION, _HOME, ARGO_CD, *ROLES)]
        for path in chain(places, *(place.rglob("*") for place in places)):
            if path.is_symlink():
                raise InputError(
                    f"{path} is a symbolic link, through which render could change a file outside its folder. "
                    "Remove the link, or set blindspot_render_dir to a folder of its own."
                )

    def has_written(self, path: Path) -> bool:
        return any(self.root.resolve() / name == path.resolve() for name in self._ours)

    def _read_index(self) -> set[str]:
        file = self.root / INDEX
        if not file.exists():
            return set()
        try:
            index = json.loads(file.read_bytes())
            if index["format"] > FORMAT:
                raise InputError(f"{self.root} was rendered by a newer release. Use that one, or an empty folder.")
            cluster, paths = index["cluster"], {PurePosixPath(name) for name in index["files"]}
            if any(path.is_absolute() or ".." in path.parts for path in paths):
                raise ValueError("it names a file outside the folder")
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{file} is damaged ({error}). Restore it from Git, or use an empty folder.") from None
        if cluster != self._cluster:
            raise InputError(
                f"{self.root} holds the objects of the cluster {cluster}, and this is {self._cluster}. "
                "Give each cluster its own blindspot_render_dir."
            )
        return set(map(str, paths))

    def roles_with(self, path: str) -> set[str]:
        return {role for role, _slash, rest in (name.partition("/") for name in self._ours) if rest == path}

    def synchronize(self, role: str, files: Mapping[str, str], check_mode: bool, for_argo_cd: ArgoFiles) -> list[str]:
        """Make `files` all that the role has here. Returns the changes."""
        texts, rights = {f"{role}/{path}": text for path, text in files.items()}, rights_path(role)
        texts.update({rights: for_argo_cd.rights} if for_argo_cd.rights else {})
        others = {path for path in self._ours if path.partition("/")[0] in {*ROLES} - {role}}
        texts.update(_top_files({*others, *texts}))
        texts[f"{ARGO_CD}/application.yaml"] = for_argo_cd.application
        wanted = {path: text.encode() for path, text in texts.items()}
        stale = sorted(
            path for path in self._ours - wanted.keys() if path.startswith(f"{role}/") or path in (rights, _HOME)
        )
        with explained("blindspot_render_dir"):
            written = [path for path, content in sorted(wanted.items()) if self._differs(path, content)]
            removed = [path for path in stale if (self.root / path).exists()]
            if not check_mode:
                self._note({*self._ours, *wanted})  # first, so that a rerun knows what an interrupted one wrote
                for path in written:
                    (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                    on_disk.replace(self.root / path, wanted[path])
                self._remove(stale)
                self._note(self._ours.difference(stale))
        return [*(f"write {path}" for path in written), *(f"delete {path}" for path in removed)]

    def _differs(self, path: str, content: bytes) -> bool:
        file = self.root / path
        if not file.exists():
            return True
        if file.read_bytes().replace(b"\r\n", b"\n") == content:  # Git may check it out with either line end
            return False
        if path not in self._ours:
            raise InputError(
                f"{file} is there already, and render did not write it. Move it, or set blindspot_render_dir to a "
                "folder of its own."
            )
        return True

    def _note(self, paths: set[str]) -> None:
        if paths != self._ours:
            self.root.mkdir(parents=True, exist_ok=True)
            index = {"format": FORMAT, "cluster": self._cluster, "files": sorted(paths)}
            on_disk.replace(self.root / INDEX, (json.dumps(index, indent=1) + "\n").encode())
            self._ours = paths

    def _remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            (self.root / path).unlink(missing_ok=True)
            for folder in list(Path(path).parents)[:-1]:
                with suppress(OSError):  # it holds more
                    (self.root / folder).rmdir()
