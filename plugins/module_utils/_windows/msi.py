"""Reads an MSI's own name and version, so that a wrong file never reaches a node."""

from __future__ import annotations

import struct
from pathlib import Path

from .._core import versions
from .._core.errors import InputError, MissingLibraryError
from .._core.sources import Source

IMPORT_ERROR: ImportError | None = None
try:
    import olefile
except ImportError as error:
    IMPORT_ERROR = error

_ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz._"
_WIDE_REFERENCES = 0x8000


def _stream_name(table: str) -> str:
    """A table's stream is named by a marker, then two letters to each character."""
    codes = [_ALPHABET.index(letter) for letter in table]
    pairs = [codes[start : start + 2] for start in range(0, len(codes), 2)]
    return "\u4840" + "".join(chr(0x3800 + p[0] + (p[1] << 6) if len(p) == 2 else 0x4800 + p[0]) for p in pairs)


def _strings(pool: bytes, data: bytes) -> list[str]:
    strings, offset = [""], 0
    entries = struct.iter_unpack("<HH", pool[4:])
    for length, references in entries:
        if length == 0 and references:  # a string of 64 KiB or more takes two entries
            length = references << 16 | next(entries)[0]
        strings.append(data[offset : offset + length].decode("cp1252", "replace"))
        offset += length
    return strings


def properties(path: Path) -> dict[str, str]:
    with olefile.OleFileIO(str(path)) as database:
        pool, data, table = (
            database.openstream(_stream_name(name)).read() for name in ("_StringPool", "_StringData", "Property")
        )
    strings = _strings(pool, data)
    width = 3 if struct.unpack_from("<H", pool, 2)[0] & _WIDE_REFERENCES else 2
    cells = [strings[int.from_bytes(table[start : start + width], "little")] for start in range(0, len(table), width)]
    return dict(zip(cells, cells[len(cells) // 2 :]))  # stored column by column


def version_of(path: Path, source: Source, upgrade_code: str, wanted: str | None) -> str:
    """The MSI's version, having checked that it installs the right product, and the `wanted` version if given."""
    if IMPORT_ERROR:
        raise MissingLibraryError(IMPORT_ERROR, "olefile")
    try:
        found = properties(path)
        version = ".".join(found["ProductVersion"].split(".")[:3])
    except (OSError, ValueError, LookupError, struct.error, StopIteration):
        raise InputError(f"{source} is not an MSI, or is damaged. Check the URL, or fetch the file again.") from None
    if found.get("UpgradeCode", "").strip("{}").upper() != upgrade_code:
        raise InputError(
            f"{source} installs {found.get('ProductName')}, which is not what {source.variable_prefix} needs."
        )
    if wanted and not versions.within(version, wanted):
        raise InputError(
            f"{source} holds version {version}, not {wanted}. Set {source.variable_prefix}_version to match."
        )
    return version
