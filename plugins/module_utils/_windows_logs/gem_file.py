"""Reads a gem's own name and version, so that a wrong file never reaches a node."""

from __future__ import annotations

import gzip
import re
import tarfile
from pathlib import Path

from .._core import versions
from .._core.errors import InputError
from .._core.sources import Source


def version_of(path: Path, source: Source, wanted: str | None) -> str:
    try:
        with tarfile.open(path) as archive:
            member = archive.extractfile("metadata.gz")
            metadata = gzip.decompress(member.read() if member else b"").decode()
        (name,) = re.findall(r"^name: (\S+)", metadata, re.M)
        version: str = re.findall(r"^version: .*\n +version: '?([0-9.]+)", metadata, re.M)[0]
        (platform,) = re.findall(r"^platform: (\S+)", metadata, re.M)
    except (OSError, EOFError, LookupError, ValueError, tarfile.TarError):
        raise InputError(f"{source} is not a gem, or is damaged. Check the URL, or fetch the file again.") from None
    if name != "fluentd":
        raise InputError(f"{source} is the gem {name}. Give the gem fluentd.")
    if not re.search("mingw|mswin", platform):
        raise InputError(
            f"{source} is built for the platform {platform}, and lacks the libraries that a Windows service needs. "
            f"Give the gem that this fetches: gem fetch fluentd --version {version} --platform x64-mingw-ucrt"
        )
    if wanted and not versions.within(version, wanted):
        raise InputError(
            f"{source} holds version {version}, not {wanted}. Set {source.variable_prefix}_version to match."
        )
    return version
