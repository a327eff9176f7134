"""Brings an installer to the controller once, however many hosts ask for it at the same time."""

from __future__ import annotations

import fcntl
import hashlib
import http.client
import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urljoin, urlsplit

from ansible.module_utils.urls import ConnectionError as UrlConnectionError
from ansible.module_utils.urls import open_url

from .._core import progress, sources
from .._core.errors import InputError
from .._core.sources import Source

_TIMEOUT = 60
_REDIRECTS, _MOST_REDIRECTS = (301, 302, 303, 307, 308), 10


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


class InstallerFile(NamedTuple):
    path: Path
    sha256: str
    source: Source  # where it really comes from, which may be an offline copy
    plain_hop: str = ""  # an address on its way at which anyone could have replaced it


@dataclass(frozen=True)
class Downloader:
    """Only a file with a checksum outlasts the run: without one, nothing says that a URL still means the same file."""

    cache: Path
    scratch: Path  # goes when the run ends
    check_mode: bool = False
    offline: Path | None = None  # holds installers under the names that their URLs end in
    requires_checksums: bool = False

    def fetch(self, source: Source) -> InstallerFile:
        """An installer that may run."""
        self.require_checksum(source)
        found = self.examine(source)
        if found.plain_hop and not source.checksum:
            way = "" if found.plain_hop == str(source) else f" from {found.plain_hop}"
            raise InputError(
                f"{source} comes{way} over plain HTTP, and no checksum is known for it. Set "
                f"{source.variable_prefix}_checksum, or give an HTTPS URL or a file on the controller."
            )
        return found

    def require_checksum(self, source: Source) -> None:
        if self.requires_checksums and not source.checksum:
            raise InputError(
                f"No checksum is given or pinned for {self.nearest(source)}, and blindspot_require_checksums is true. "
                f"Set {source.variable_prefix}_checksum."
            )

    def examine(self, source: Source) -> InstallerFile:
        """A file to read, which matches its checksum if it has one."""
        source = self.nearest(source)
        if not sources.is_url(source.location):
            return _verified(_local_file(source), source)
        lasting = self.cache / source.checksum if source.checksum else None
        path = self.scratch / f"url-{hashlib.sha256(source.location.encode()).hexdigest()}"
        try:
            with progress.doing(f"downloading {source}"), path.with_suffix(".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if lasting and lasting.exists() and _sha256(lasting) == source.checksum:
                    return InstallerFile(lasting, lasting.name, source)
                if not path.exists():
                    _download(source, path)
                found = _verified(path, source)._replace(plain_hop=path.with_suffix(".plain").read_text())
                if lasting and not self.check_mode:
                    self.cache.mkdir(parents=True, exist_ok=True)
                    Path(shutil.copyfile(path, f"{lasting}.{os.getpid()}.partial")).replace(lasting)
                return found
        except OSError as error:
            raise InputError(
                f"Cannot store {source} ({error}). Set blindspot_cache_dir to a writable folder."
            ) from None

    def nearest(self, source: Source) -> Source:
        if not (self.offline and sources.is_url(source.location)):
            return source
        copy = self.offline / Path(unquote(urlsplit(source.location).path)).name
        return replace(source, location=str(copy)) if copy.is_file() else source


def _local_file(source: Source) -> Path:
    location = source.location
    path = Path(unquote(urlsplit(location).path) if location.lower().startswith("file://") else location).expanduser()
    if not path.is_file() or not os.access(path, os.R_OK):
        raise InputError(
            f"{path.absolute()} is not a readable file on the controller. Give an installer's path or URL."
        )
    return path.absolute()


def _verified(path: Path, source: Source) -> InstallerFile:
    with path.open("rb") as file:
        if file.read(512).decode("utf-8-sig", "replace").lstrip().startswith("<"):
            raise InputError(f"{source} is an HTML page, not an installer. Check the URL, and any login at the proxy.")
    found = InstallerFile(path, _sha256(path), source)
    if source.checksum and found.sha256 != source.checksum:
        raise InputError(
            f"{source} has the SHA-256 checksum {found.sha256}, not {source.checksum} {source.voucher.value}. "
            f"Check the file. If it is the right one, set {source.variable_prefix}_checksum to its checksum."
        )
    return found


def _open(location: str) -> tuple[Any, list[str]]:
    """The answer, and each address that led to it. Only the first gets the login. The proxy is the environment's."""
    url = urlsplit(location)
    login = {"url_username": unquote(url.username or ""), "url_password": unquote(url.password or "")}
    options: dict[str, Any] = {**login, "force_basic_auth": True} if url.username else {}
    hops = [url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()]
    while True:
        try:
            return open_url(hops[-1], timeout=_TIMEOUT, follow_redirects="none", **options), hops
        except HTTPError as error:
            if error.code not in _REDIRECTS or "Location" not in error.headers or len(hops) > _MOST_REDIRECTS:
                raise
            hops, options = [*hops, urljoin(hops[-1], error.headers["Location"])], {}
        if not sources.is_url(hops[-1]):
            raise URLError("it redirects to something that is no web address")


def _download(source: Source, path: Path) -> None:
    partial = path.with_suffix(".partial")
    try:
        answer, hops = _open(source.location)
        with answer, partial.open("wb") as file:
            shutil.copyfileobj(answer, file)
            if file.tell() < int(answer.headers.get("Content-Length", 0)):
                raise URLError("the connection ended early")
    except (OSError, UrlConnectionError, http.client.HTTPException, ValueError) as error:
        partial.unlink(missing_ok=True)
        raise InputError(
            f"Cannot download {source}: {_cause(error)}. Check the URL and the proxy, or give a local file."
        ) from None
    plain_hops = (sources.public(hop) for hop in hops if urlsplit(hop).scheme != "https")
    path.with_suffix(".plain").write_text(next(plain_hops, ""))
    partial.replace(path)


def _cause(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return f"HTTP {error.code} {error.reason}"
    if isinstance(error, (http.client.InvalidURL, ValueError)):  # these quote the URL, query and all
        return "it is not a valid URL"
    return str(getattr(error, "reason", error))
