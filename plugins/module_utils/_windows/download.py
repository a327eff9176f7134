"""Brings an installer to the controller once, however many hosts ask for it at the same time."""

from __future__ import annotations

import fcntl
import hashlib
import http.client
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit

from ansible.module_utils.urls import ConnectionError as UrlConnectionError
from ansible.module_utils.urls import open_url

from .._core import progress, sources
from .._core.errors import InputError
from .._core.sources import Source

_TIMEOUT = 60


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


@dataclass(frozen=True)
class Downloader:
    """Only a file with a checksum outlasts the run: without one, nothing says that a URL still means the same file."""

    cache: Path
    scratch: Path  # goes when the run ends
    check_mode: bool = False
    offline: Path | None = None  # holds installers under the names that their URLs end in

    def fetch(self, source: Source) -> Path:
        if not sources.is_url(source.location):
            return _verified(_local_file(source), source)
        offline_copy = self.offline and self.offline / Path(unquote(urlsplit(source.location).path)).name
        if offline_copy and offline_copy.is_file():
            return _verified(offline_copy, source)
        name = source.checksum or "url-" + hashlib.sha256(source.location.encode()).hexdigest()
        lasting = self.cache / name
        path = lasting if source.checksum and not self.check_mode else self.scratch / name
        try:
            with progress.doing(f"downloading {source}"), (self.scratch / f"{name}.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                for cached in (lasting, path):
                    if cached.exists() and source.checksum in (None, sha256(cached)):
                        return cached
                path.parent.mkdir(parents=True, exist_ok=True)
                _download(source, path)
                return path
        except OSError as error:
            raise InputError(
                f"Cannot store {source} ({error}). Set blindspot_cache_dir to a writable folder."
            ) from None


def _local_file(source: Source) -> Path:
    location = source.location
    path = Path(unquote(urlsplit(location).path) if location.lower().startswith("file://") else location).expanduser()
    if not path.is_file() or not os.access(path, os.R_OK):
        raise InputError(
            f"{path.absolute()} is not a readable file on the controller. Give an installer's path or URL."
        )
    return path.absolute()


def _verified(path: Path, source: Source) -> Path:
    with path.open("rb") as file:
        if file.read(512).decode("utf-8-sig", "replace").lstrip().startswith("<"):
            raise InputError(f"{source} is an HTML page, not an installer. Check the URL, and any login at the proxy.")
    if source.checksum and sha256(path) != source.checksum:
        raise InputError(
            f"{source} has the SHA-256 checksum {sha256(path)}, not {source.checksum}. "
            f"Check the file and {source.variable_prefix}_checksum."
        )
    return path


def _download(source: Source, path: Path) -> None:
    url = urlsplit(source.location)
    credentials = {"url_username": unquote(url.username or ""), "url_password": unquote(url.password or "")}
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        try:
            # open_url takes the proxy from the environment.
            answer = open_url(
                url._replace(netloc=url.netloc.rpartition("@")[2]).geturl(),
                timeout=_TIMEOUT,
                unredirected_headers=["Authorization"],
                force_basic_auth=bool(url.username),
                **(credentials if url.username else {}),
            )
            with answer, partial.open("wb") as file:
                shutil.copyfileobj(answer, file)
                if file.tell() < int(answer.headers.get("Content-Length", 0)):
                    raise URLError("the connection ended early")
        except (OSError, UrlConnectionError, http.client.HTTPException, ValueError) as error:
            raise InputError(
                f"Cannot download {source}: {_cause(error)}. Check the URL and the proxy, or give a local file."
            ) from None
        _verified(partial, source).replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _cause(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return f"HTTP {error.code} {error.reason}"
    if isinstance(error, (http.client.InvalidURL, ValueError)):  # these quote the URL, query and all
        return "it is not a valid URL"
    return str(getattr(error, "reason", error))
