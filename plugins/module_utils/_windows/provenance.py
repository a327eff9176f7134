"""Decides which file may be a node's installer, before anything is written. It will run as SYSTEM."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .._core import sources
from .._core.errors import InputError
from .._core.objects import Object
from .._core.sources import Source, Voucher
from .download import Downloader


class Wish(NamedTuple):
    """The installer that a job's settings name."""

    source: Source
    version: str
    is_default: bool  # it comes from its makers
    is_named: bool  # this run's variables name it, so the run has fetched it anyway
    has_version: bool  # they name that too, and not only a location


class Choice(NamedTuple):
    checksum: str | None  # what the file must have, should the node turn out to need it
    installer: Object  # for the node's entry


def recorded_installers(entries: Sequence[Object]) -> list[Object]:
    """The `version`, `sha256` and `source` of each. An entry of an earlier release has at most a given checksum."""
    found = (
        {"version": entry["version"], "sha256": entry["given"].get("checksum"), **entry.get("installer", {})}
        for entry in entries
    )
    return list({(one["version"], one["sha256"], one.get("source")): one for one in found if one["sha256"]}.values())


def _as_recorded(wish: Wish, recorded: Sequence[Object]) -> Source:
    """A URL must go on serving the same file, also if the new one says that it is another version."""
    source = wish.source
    is_only_a_url = sources.is_url(source.location) and not wish.has_version
    same = (
        one
        for one in recorded
        if one["version"] == wish.version or (is_only_a_url and one.get("source") == str(source))
    )
    first = next(same, None)
    return replace(source, checksum=first["sha256"], voucher=Voucher.RECORD) if first else source


def choose(wish: Wish, before: Mapping[str, Any], recorded: Sequence[Object], downloader: Downloader) -> Choice:
    """`before` is the node's entry, if it has one. Of the `recorded` installers, the first that fits counts."""
    source, is_needed = wish.source, before.get("version") != wish.version
    downloader.require_checksum(source)
    if is_needed and not source.checksum and "checksum" in before.get("given", ()):
        raise InputError(
            f"Version {before['version']} was installed with a checksum, so {wish.version} needs one too. Set "
            f"{source.variable_prefix}_checksum to that of {source}."
        )
    source = source if source.checksum else _as_recorded(wish, recorded)
    if not is_needed:
        if wish.is_named and source.checksum:
            downloader.examine(source)
        return Choice(source.checksum, before.get("installer", {}))
    # A node may have the pinned version already, and its controller no way to the internet.
    can_wait = wish.is_default and source.voucher == Voucher.RELEASE and downloader.nearest(source) == source
    sha256 = source.checksum if can_wait else downloader.fetch(source).sha256
    return Choice(sha256, {"sha256": sha256, "source": str(source)})
