"""Reads values as people write them. Each reader takes a value's name, for its errors, and the value."""

from __future__ import annotations

import difflib
import ipaddress
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Callable, TypeVar
from uuid import UUID

from .errors import InputError

T = TypeVar("T")
Reader = Callable[[str, Any], T]

MAX_TEXT = 1024 * 1024
MAX_ITEMS = 10_000
MAX_BYTES = 4 * MAX_TEXT  # of one whole value; a character may have four
_BYTES_PER_ENTRY = 8
_TRUE = ("true", "yes", "on", "y", "1")
_FALSE = ("false", "no", "off", "n", "0")
_HOST_NAME = re.compile(r"(?=.{1,253}$)[a-z0-9_]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9_]([a-z0-9_-]*[a-z0-9])?)*")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The sentence that ends an error about an unknown word."""
    choices = {choice.lower(): choice for choice in sorted(known)}
    close = difflib.get_close_matches(word[:100].lower(), choices, n=1)
    return f"Did you mean {choices[close[0]]}?" if close else f"Choose from: {', '.join(choices.values())}."


def is_near_miss(word: str, known: Iterable[str]) -> bool:
    """Whether an unknown word looks like a mistyped known one, and not like somebody else's."""
    word, known = word.lower(), list(known)
    is_shuffled = any(sorted(word) == sorted(name) for name in known)
    return is_shuffled or bool(difflib.get_close_matches(word, known, n=1, cutoff=0.75 if len(word) <= 4 else 0.8))


def read_as_numbers(prefix: str, given: Mapping[str, Any], values: Mapping[str, Any]) -> list[str]:
    """Advice for each text that YAML took for a number, and so may have changed: 012345 becomes 5349."""
    return [
        f"YAML read {prefix}{key} as a number, which may not be what you wrote. Put its value in quotes."
        for key, value in values.items()
        if isinstance(value, str) and isinstance(given.get(key), (int, float))
    ]


def require_small(name: str, value: Any) -> None:
    """Before anything copies the value: with YAML's aliases, a short file can stand for any size, or have no end."""
    size, pending = 0, [value]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            size += len(part.encode(errors="replace"))
        elif isinstance(part, (Mapping, list, tuple)):
            inner = [*part, *part.values()] if isinstance(part, Mapping) else part
            size += _BYTES_PER_ENTRY * len(inner)
            pending += inner
        if size > MAX_BYTES:
            raise InputError(f"{name} has more than {MAX_BYTES:,} bytes, counting what aliases stand for. Shorten it.")


def literal(name: str, value: Any) -> str:
    """Text in which every character counts, such as a password."""
    if isinstance(value, bool) or not isinstance(value, (str, int)):
        raise InputError(f"{name} must be text, but YAML read it as {_kind(value)}. Put it in quotes.")
    if len(str(value)) > MAX_TEXT:
        raise InputError(f"{name} is longer than {MAX_TEXT} characters. Shorten it.")
    return "".join(str(value))  # a plain str, without Ansible's tags


def text(name: str, value: Any) -> str:
    return literal(name, value).replace("\r\n", "\n").lstrip("\ufeff").strip()


def boolean(name: str, value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise InputError(f"{name} is {value!r:.100}. Write true or false.")
    return word in _TRUE


def integer(low: int, high: int) -> Reader[int]:
    def read(name: str, value: Any) -> int:
        digits = str(value).strip()
        if not re.fullmatch(r"[0-9]{1,18}", digits) or not low <= int(digits) <= high:
            raise InputError(f"{name} is {value!r:.100}. Write a whole number from {low} to {high}.")
        return int(digits)

    return read


port = integer(1, 65535)


def choice(*choices: str) -> Reader[str]:
    def read(name: str, value: Any) -> str:
        word = text(name, value).lower().replace("-", "_")
        for candidate in choices:
            if candidate.lower().replace("-", "_") == word:
                return candidate
        raise InputError(f"{name} is {value!r:.100}. Choose from: {', '.join(choices)}.")

    return read


def list_of(reader: Reader[T]) -> Reader[list[T]]:
    """A list, or comma-separated text. Blanks and repeats are dropped."""

    def read(name: str, value: Any) -> list[T]:
        items = re.split(r"[,\n]", value) if isinstance(value, str) else value
        if not isinstance(items, Sequence):
            raise InputError(f"{name} must be a list or comma-separated text, but it is {_kind(value)}.")
        if len(items) > MAX_ITEMS:
            raise InputError(f"{name} has more than {MAX_ITEMS} entries. Shorten it.")
        result = [reader(name, item) for item in items if not is_blank(item)]
        return list({repr(item): item for item in result}.values())

    return read


def plain(value: Any) -> Any:
    """Without Ansible's own types."""
    if isinstance(value, Mapping):
        return {plain(key): plain(part) for key, part in value.items()}
    if isinstance(value, str):
        return "".join(value)
    return [plain(part) for part in value] if isinstance(value, (list, tuple)) else value


def mapping(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a mapping, but it is {_kind(value)}.")
    return dict(plain(value))


def ip_address(name: str, value: Any) -> str:
    try:
        return str(ipaddress.ip_address(text(name, value).strip("[]")))
    except ValueError:
        raise InputError(f"{name} is {value!r:.100}, which is not an IPv4 or IPv6 address.") from None


def ip_network(name: str, value: Any) -> str:
    try:
        return str(ipaddress.ip_network(text(name, value), strict=False))
    except ValueError:
        raise InputError(f"{name} holds {value!r:.100}. Write an address or a network such as 10.0.0.0/16.") from None


def host(name: str, value: Any) -> str:
    """A DNS name or an address."""
    word = text(name, value).lower().rstrip(".")
    if is_ip_address(word.strip("[]")):
        return ip_address(name, word)
    if not _HOST_NAME.fullmatch(word):
        raise InputError(f"{name} is not a host name or an address. Leave out any scheme, user, port and path.")
    return word


def sha256(name: str, value: Any) -> str:
    digest = text(name, value).lower().removeprefix("sha256:").strip()
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise InputError(f"{name} is {value!r:.100}. Write a SHA-256 checksum: 64 hexadecimal digits.")
    return digest


def uuid(name: str, value: Any) -> str:
    try:
        return str(UUID(text(name, value)))
    except ValueError:
        raise InputError(f"{name} is {value!r:.100}. Write a UUID, with 32 hexadecimal digits.") from None


def version(name: str, value: Any) -> str:
    """`0.31.8`, or a release line such as `0.31`."""
    if isinstance(value, float):
        if len(str(value).partition(".")[2]) < 2:
            raise InputError(
                f"{name} is the number {value}: YAML drops a trailing zero, so this may be {value} or {value}0. "
                "Put the version in quotes."
            )
        value = str(value)
    match = re.fullmatch(r"v?([0-9]{1,5}(\.[0-9]{1,5}){1,2})", text(name, value).lower())
    if not match:
        raise InputError(f"{name} is {value!r:.100}. Write a version such as 1.2.3.")
    return ".".join(str(int(part)) for part in match[1].split("."))


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_ip_address(word: str) -> bool:
    try:
        ipaddress.ip_address(word)
    except ValueError:
        return False
    return True


def read_all(prefix: str, given: Mapping[str, Any], readers: Mapping[str, Reader[Any]]) -> dict[str, Any]:
    """Read each given value, and report every wrong one at once. A blank value counts as not given."""
    values, problems = {}, []
    for key, value in given.items():
        if key not in readers:
            hint = suggestion(str(key), readers).replace("mean ", f"mean {prefix}")
            problems.append(f"{prefix}{key!s:.100} is not a known setting. {hint}")
        elif not is_blank(value):
            try:
                require_small(prefix + key, value)
                values[key] = readers[key](prefix + key, value)
            except InputError as error:
                problems.append(str(error))
    if problems:
        raise InputError(" ".join(problems))
    return values


def require(prefix: str, values: Mapping[str, Any], keys: Sequence[str], reason: str = "") -> None:
    if missing := [prefix + key for key in keys if key not in values]:
        raise InputError(f"Set {' and '.join(missing)}: required{reason}.")


def _kind(value: Any) -> str:
    if isinstance(value, bool):
        return "true or false"
    if isinstance(value, (int, float)):
        return "a number"
    if isinstance(value, Mapping):
        return "a mapping"
    return "a list" if isinstance(value, Sequence) else f"a {type(value).__name__}"
