"""WinRM's logins, and the encryption of messages that Negotiate brings to plain HTTP."""

import base64
import os
import struct

import spnego
from spnego.exceptions import SpnegoError

SOAP = "application/soap+xml;charset=UTF-8"
_PROTOCOL = "application/HTTP-SPNEGO-session-encrypted"
SEALED = f'multipart/encrypted;protocol="{_PROTOCOL}";boundary="Encrypted Boundary"'
_BOUNDARY, _STREAM = b"--Encrypted Boundary", b"\tContent-Type: application/octet-stream\r\n"
_END = _BOUNDARY + b"--\r\n"


def _account():
    return f"{os.environ['LAB_WINDOWS_USER']}:{os.environ['LAB_WINDOWS_PASSWORD']}"


def store_account(path):
    """Where the library looks for the accounts that it may admit."""
    path.write_text(f":{_account()}\n")
    os.environ["NTLM_USER_FILE"] = str(path)


class Login:
    """That of one connection."""

    def __init__(self, allows_basic):
        self._allows_basic, self._context = allows_basic, None

    def challenge(self, authorization):
        """What to answer in WWW-Authenticate, or None if the client is admitted."""
        scheme, _, token = authorization.partition(" ")
        if scheme == "Basic" and self._allows_basic and base64.b64decode(token).decode() == _account():
            return None
        if scheme == "Negotiate":
            if self._context is None or self._context.complete:
                self._context = spnego.server(protocol="ntlm", options=spnego.NegotiateOptions.use_ntlm)
            try:
                if answer := self._context.step(base64.b64decode(token)):
                    return f"Negotiate {base64.b64encode(answer).decode()}"
            except SpnegoError:
                self._context = None
        return None if self._context and self._context.complete else "Negotiate"

    def unseal(self, body):
        stream = body.partition(_STREAM)[2].removesuffix(_END)
        end = 4 + struct.unpack_from("<i", stream)[0]
        return self._context.unwrap_winrm(stream[4:end], stream[end:])

    def seal(self, message):
        signature, data, _padding = self._context.wrap_winrm(message)
        head = f"\r\n\tContent-Type: {_PROTOCOL}\r\n\tOriginalContent: type={SOAP};Length={len(message)}\r\n".encode()
        stream = struct.pack("<i", len(signature)) + signature + data
        return _BOUNDARY + head + _BOUNDARY + b"\r\n" + _STREAM + stream + _END
