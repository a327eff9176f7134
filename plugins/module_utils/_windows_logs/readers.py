"""Reads the values of a pipeline's options, as people write them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from .._core import inputs
from .._core.errors import InputError
from .pipeline import ExtraFile

# By Ruby's name, each with the others that it goes by. As in browsers, a standard's name means Windows' superset.
ENCODINGS = {
    "UTF-8": "65001 ascii us-ascii utf8bom utf8nobom utf-8-sig",
    "UTF-16LE": "1200 utf16 unicode ucs2",
    "UTF-16BE": "1201 bigendianunicode",
    **{f"Windows-{page}": "" for page in (874, *range(1250, 1258))},
    "Windows-1252": "latin1 ISO-8859-1 28591",
    "ISO-8859-2": "latin2 28592",
    "ISO-8859-15": "latin9 28605",
    **dict.fromkeys(("IBM437", "CP850", "IBM852", "IBM866", "KOI8-R", "GB18030"), ""),
    "Windows-31J": "932 ms932 Shift_JIS sjis",
    "GBK": "936 GB2312",
    "CP949": "EUC-KR ks_c_5601-1987",
    "CP950": "Big5",
}
FORMATS = ("line", "w3c", "json")
# What other collectors would expand, and a node would take for a part of the name.
_NO_WILDCARD = {
    r"%[-YymdHMjF]|%\w{2,}%|\$\{|\$env:": "a date field or a variable. Write * or the folder's name in its place",
    r"\[[!^]?(?:\w-\w)+\]": "a range. Write * in its place",
    r"\{[^{}]*,[^{}]*\}": "a choice in braces. Give each path as an entry of its own",
    r",\s*(?:[A-Za-z]:|/|\*)": "several paths with commas. Give each as an entry of its own",
}
_MAX_EXTRA_FILES = 1000  # each has a thread and a file of positions on the node
WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def line(name: str, value: Any) -> str:
    word = inputs.text(name, value)
    if _CONTROL_CHARACTER.search(word):
        raise InputError(f"{name} holds a control character. In YAML, put text with backslashes in single quotes.")
    return word


def file_pattern(name: str, value: Any) -> str:
    path = line(name, value)
    if WINDOWS_PATH.match(path):
        path = path.replace("\\", "/")
    elif not path.startswith("/"):
        raise InputError(f"{name} is {path!r:.100}. Write an absolute path, such as C:\\logs\\app.log.")
    if "|" in path or "?" in path:
        raise InputError(f"{name} is {path!r:.100}. Leave out | and ?, which Windows allows in no path.")
    return path.rstrip("/") or "/"


def directory(name: str, value: Any) -> str:
    path = file_pattern(name, value)
    if "*" in path:
        raise InputError(f"{name} is {path!r:.100}. Name one folder, without *.")
    return path


def encoding(name: str, value: Any) -> str:
    def bare(word: str) -> str:
        return re.sub(r"^(windows|cp|ibm)|[-_ ]", "", word.lower())

    known = {bare(word): choice for choice, others in ENCODINGS.items() for word in (choice, *others.split())}
    word = line(name, value)
    if bare(word) not in known:
        raise InputError(f"{name} is {word!r:.100}. Choose from: {', '.join(ENCODINGS)}.")
    return known[bare(word)]


def _extra_path(name: str, value: Any) -> str:
    path = file_pattern(name, value)
    for pattern, what in _NO_WILDCARD.items():
        if re.search(pattern, path):
            raise InputError(f"{name} is {path!r:.100}, which has {what}.")
    if line(name, value).endswith(("/", "\\")):
        raise InputError(f"{name} is the folder {path!r:.100}. Name its files, as in {path:.100}/*.log.")
    return path


def extra_file(name: str, value: Any) -> ExtraFile:
    """A path, or a mapping."""
    given = value if isinstance(value, Mapping) else {"path": value}
    known = {"path": _extra_path, "encoding": encoding, "format": inputs.choice(*FORMATS), "name": line}
    values = inputs.read_all(f"{name}.", given, known)
    if "path" not in values:
        raise InputError(f"An entry of {name} has no path. Add one.")
    file = ExtraFile(**values)
    if file.format == "w3c" and file.encoding.startswith("UTF-16"):
        raise InputError(f"{name} has the format w3c in {file.encoding}, which IIS never writes. Change one of them.")
    return file


def extra_files(name: str, value: Any) -> tuple[ExtraFile, ...]:
    # A path may hold a comma, so one text is one path.
    files = inputs.list_of(extra_file)(name, [value] if isinstance(value, (str, Mapping)) else value)
    if len(files) > _MAX_EXTRA_FILES:
        raise InputError(f"{name} has more than {_MAX_EXTRA_FILES} entries. Name many files at once with *.")
    for path, count in Counter(file.path for file in files).items():
        if count > 1:
            raise InputError(f"{name} gives {path:.100} twice, with different settings. Keep one.")
    return tuple(files)


def event_channels(name: str, value: Any) -> tuple[str, ...]:
    return tuple({channel.lower(): channel for channel in inputs.list_of(line)(name, value)}.values())


def username(name: str, value: Any) -> str:
    word = line(name, value)
    if ":" in word:
        raise InputError(f"{name} holds a colon, which HTTP's basic authentication cannot send. Use another user.")
    return word


def token(name: str, value: Any) -> str:
    word = inputs.text(name, value)
    if not re.fullmatch(r"[!-~]+", word):
        raise InputError(f"{name} holds a space or a character that no token has. Give the token alone.")
    return word


def api_url(name: str, value: Any) -> str:
    problem = InputError(f"{name} must look like https://api.example.com:6443, without a user or a path.")
    try:
        parts = urlsplit(line(name, value))
        port = parts.port or 443
    except ValueError:
        raise problem from None
    if parts.scheme != "https" or not parts.hostname or "@" in parts.netloc or parts.path.strip("/"):
        raise problem
    host = inputs.host(name, parts.hostname)
    return f"https://{f'[{host}]' if ':' in host else host}:{port}"


def extra_files_as_data(name: str, value: Any) -> list[dict[str, str]]:
    """Without the keys that release 0.2.0 would refuse, while they have their defaults."""
    unset = {("format", ExtraFile.format), ("name", ExtraFile.name)}
    return [dict(pair for pair in asdict(file).items() if pair not in unset) for file in extra_files(name, value)]
