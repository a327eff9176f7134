"""Where an installer comes from."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum
from typing import Any
from urllib.parse import urlsplit

from . import inputs
from .errors import InputError


def location(name: str, value: Any) -> str:
    """A URL or a local file."""
    text = inputs.text(name, value)
    scheme = re.match(r"([A-Za-z][A-Za-z0-9+.-]*)://", text)
    if scheme and scheme[1].lower() not in ("http", "https", "file"):
        raise InputError(f"{name} starts with {scheme[0]}. Give an http or https URL, or a file on the controller.")
    try:
        urlsplit(text).port  # noqa: B018
    except ValueError:
        raise InputError(f"{name} is not a valid URL. Percent-encode special characters in its password.") from None
    return text


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def public(text: str) -> str:
    """The location without a URL's user and query, which may be credentials."""
    if not is_url(text):
        return text
    url = urlsplit(text)
    return text[: len(url.scheme)] + f"://{url.netloc.rpartition('@')[2]}{url.path}"


class Voucher(Enum):
    """Who says what an installer's checksum is. The value follows that checksum in a sentence."""

    ADMIN = "as given"
    RELEASE = "as this release pins it"
    RECORD = "as when it was first installed"


@dataclass(frozen=True)
class Source:
    location: str = field(repr=False)
    checksum: str | None
    variable_prefix: str  # for errors that say what to set
    voucher: Voucher = Voucher.ADMIN

    def __str__(self) -> str:
        return public(self.location)
