"""Reads certificates and keys as people paste them. An error never shows the value."""

from __future__ import annotations

import re
from typing import Any

from . import inputs
from .errors import InputError

_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----([A-Za-z0-9+/=\s]+)-----END \1-----")
_CERTIFICATE = "CERTIFICATE"


def _tidy(block: re.Match[str]) -> str:
    """OpenSSL and Go refuse the indented or folded text that our own checks would accept."""
    lines = re.findall(r".{1,64}", "".join(block[2].split()))
    return "\n".join([f"-----BEGIN {block[1]}-----", *lines, f"-----END {block[1]}-----\n"])


def text(name: str, value: Any) -> str:
    content = inputs.text(name, value).replace("\\n", "\n")  # as single quotes and INI files leave it
    if "-----BEGIN " not in content:
        raise InputError(f"{name} is not PEM text. Give the file's content, for example with lookup('file', PATH).")
    blocks = list(_BLOCK.finditer(content))
    if len(blocks) < content.count("-----BEGIN "):
        if "ENCRYPTED" in content:
            raise InputError(f"{name} needs a passphrase. Remove it with: openssl pkey -in KEY")
        raise InputError(f"{name} has a PEM block that is cut short or damaged. Give the file's whole content.")
    return "".join(map(_tidy, blocks))


def certificates(name: str, value: Any) -> str:
    """Only the certificates: a key kept in the same file must not reach a file that diffs show."""
    blocks = [block for block in _BLOCK.finditer(text(name, value)) if block[1] == _CERTIFICATE]
    if not blocks:
        raise InputError(f"{name} holds no certificate. Give PEM text with a BEGIN CERTIFICATE line.")
    return "".join(map(_tidy, blocks))
