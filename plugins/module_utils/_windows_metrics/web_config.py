"""The exporter's web.yaml. It reads that file, and those that it names, again for each connection."""

from __future__ import annotations

import base64
import hashlib
import json
import string
from collections.abc import Sequence
from functools import cache

from .._core.errors import MissingLibraryError
from .._windows.scrape_login import Login

try:
    import bcrypt
except ImportError as error:
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

# A generated password cannot be guessed at any cost, and each wrong login makes the node pay it.
_COST = 8
_LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits
_TO_BCRYPT = str.maketrans(f"{_LETTERS}+/", f"./{_LETTERS}", "=")


@cache
def _hashed(login: Login) -> str:
    """The salt follows from the user, whose name is random, so that a rerun gives the same file."""
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "bcrypt")
    salt = base64.b64encode(hashlib.sha256(login.username.encode()).digest()[:16]).decode().translate(_TO_BCRYPT)
    return bcrypt.hashpw(login.password.encode()[:72], f"$2b${_COST:02}${salt}".encode()).decode()


def text(certificate_path: str, key_path: str, logins: Sequence[Login]) -> str:
    users = {"basic_auth_users": {one.username: _hashed(one) for one in logins}} if logins else {}
    return json.dumps({"tls_server_config": {"cert_file": certificate_path, "key_file": key_path}, **users})
