"""Reads the values of a pipeline's options, as people write them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from .._core import inputs
from .._core.errors import InputError
from .pipeline import ExtraFile

# By Ruby's names.
ENCODINGS = (
    *("UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "IBM437", "CP850", "IBM866"),
    *(f"Windows-{page}" for page in (874, *range(1250, 1258))),
    *("Windows-31J", "Shift_JIS", "GBK", "Big5", "CP949"),
)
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

    known = {bare(choice): choice for choice in ENCODINGS}
    known.update({"utf16": "UTF-16LE", "unicode": "UTF-16LE", "ascii": "UTF-8", "932": "Windows-31J", "936": "GBK"})
    word = line(name, value)
    if bare(word) not in known:
        raise InputError(f"{name} is {word!r:.100}. Choose from: {', '.join(ENCODINGS)}.")
    return known[bare(word)]


def extra_file(name: str, value: Any) -> ExtraFile:
    """A path, or a mapping with `path` and `encoding`."""
    given = value if isinstance(value, Mapping) else {"path": value}
    values = inputs.read_all(f"{name}.", given, {"path": file_pattern, "encoding": encoding})
    if "path" not in values:
        raise InputError(f"An entry of {name} has no path. Add one.")
    return ExtraFile(**values)


def extra_files(name: str, value: Any) -> tuple[ExtraFile, ...]:
    # A path may hold a comma, so one text is one path.
    files = inputs.list_of(extra_file)(name, [value] if isinstance(value, (str, Mapping)) else value)
    if len(files) > _MAX_EXTRA_FILES:
        raise InputError(f"{name} has more than {_MAX_EXTRA_FILES} entries. Name many files at once with *.")
    for path, count in Counter(file.path for file in files).items():
        if count > 1:
            raise InputError(f"{name} gives {path:.100} two encodings. Keep one.")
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
    return [{"path": file.path, "encoding": file.encoding} for file in extra_files(name, value)]
