"""A connection to systemd over D-Bus in which every step has a deadline, and calls travel in batches.

jeepney only encodes and decodes here: its own connection waits for ever on a bus that hangs after the login.
"""

from __future__ import annotations

import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

with suppress(ImportError):  # the zipapp holds it
    from jeepney.low_level import Endianness, HeaderFields, MessageType, Parser
    from jeepney.wrappers import DBusAddress, new_method_call

SYSTEMD = "org.freedesktop.systemd1"
NO_SUCH_UNIT = f"{SYSTEMD}.NoSuchUnit"
_DBUS = "org.freedesktop.DBus"
_WINDOW = 64  # the system bus refuses a connection more than 128 unanswered calls


class BusError(OSError):
    """The bus or systemd answered with an error."""

    def __init__(self, name: str, detail: object) -> None:
        super().__init__(f"{name}: {detail}")
        self.name = name


class Call(NamedTuple):
    path: str
    interface: str
    method: str
    signature: str = ""
    body: tuple[Any, ...] = ()
    destination: str = SYSTEMD


def manager(method: str, signature: str, *body: Any) -> Call:
    return Call("/org/freedesktop/systemd1", f"{SYSTEMD}.Manager", method, signature, body)


def get(path: str, interface: str, name: str) -> Call:
    return Call(path, f"{_DBUS}.Properties", "Get", "ss", (f"{SYSTEMD}.{interface}", name))


@lru_cache(maxsize=4096)  # each collection asks the same again
def _encoded(call: Call) -> bytes:
    address = DBusAddress(call.path, call.destination, call.interface)
    message = new_method_call(address, call.method, call.signature or None, _arguments(call.body))
    message.header.endianness = Endianness[sys.byteorder]
    return bytes(message.serialise(serial=1))


class Array(tuple[Any, ...]):
    """A D-Bus array that can be hashed. A plain tuple is a struct."""


def _arguments(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    return (list if isinstance(value, Array) else tuple)(map(_arguments, value))


class Bus:
    """Connects when it is needed. After a failure it hangs up, so there is never a second connection."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._socket: socket.socket | None = None
        self._parser = Parser()
        self._deadline = 0.0

    @property
    def connected(self) -> bool:
        return self._socket is not None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket, self._parser = None, Parser()

    def ask(self, calls: Sequence[Call], deadline: float, harmless: Sequence[str] = ()) -> list[Any]:
        """Each call's first result; None if it has none, or failed with one of the `harmless` errors."""
        self._deadline = deadline
        try:
            if not self._socket:
                self._connect()
            batches = (calls[start : start + _WINDOW] for start in range(0, len(calls), _WINDOW))
            return [result for batch in batches for result in self._exchange(batch, harmless)]
        except BaseException:
            self.close()
            raise

    def _connect(self) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._in_time().connect(self._path)
        # Like systemd's own clients, claim no uid: the kernel tells the bus, also across user namespaces.
        self._in_time().sendall(b"\0AUTH EXTERNAL\r\nDATA\r\n")
        answer = b""
        while answer.count(b"\r\n") < 2:
            answer += self._receive()
        if b"\r\nOK " not in answer:
            raise BusError("the login was refused", answer)
        self._in_time().sendall(b"BEGIN\r\n")
        self._exchange([Call("/org/freedesktop/DBus", _DBUS, "Hello", destination=_DBUS)], ())

    def _exchange(self, calls: Sequence[Call], harmless: Sequence[str]) -> list[Any]:
        # Serial numbers may start again, because a batch is answered whole or the connection ends.
        numbered = enumerate(map(_encoded, calls), 1)
        self._in_time().sendall(
            b"".join(data[:8] + serial.to_bytes(4, sys.byteorder) + data[12:] for serial, data in numbered)
        )
        results: dict[int, Any] = {}
        while len(results) < len(calls):
            for message in self._parser.feed(self._receive()):
                fields, first = message.header.fields, next(iter(message.body), None)
                if message.header.message_type is MessageType.method_return:
                    results[fields[HeaderFields.reply_serial]] = first
                elif message.header.message_type is MessageType.error:
                    if fields[HeaderFields.error_name] not in harmless:
                        raise BusError(fields[HeaderFields.error_name], first)
                    results[fields[HeaderFields.reply_serial]] = None
        return [results[serial] for serial in sorted(results)]

    def _receive(self) -> bytes:
        data = self._in_time().recv(65536)
        if not data:
            raise ConnectionResetError("the bus hung up")
        return data

    def _in_time(self) -> socket.socket:
        left = self._deadline - time.monotonic()
        if left <= 0 or not self._socket:
            raise TimeoutError("timed out")
        self._socket.settimeout(left)
        return self._socket
