"""Opens a connection to the API server, through its proxy if it has one. Requests and port-forwards share it."""

from __future__ import annotations

import http.client
import select
import socket
import ssl
import threading
from contextlib import suppress

from .address import Address
from .proxy import Proxy

CONNECT_TIMEOUT = 10
_CHUNK = 1 << 16  # more than a TLS record, so that one read leaves nothing where `select` cannot see it
_SOCKS, _NO_LOGIN, _PASSWORD, _CONNECT = 5, 0, 2, 1  # RFC 1928
_IPV4, _NAME, _IPV6 = 1, 3, 4


def _dial(to: Address) -> socket.socket:
    connection = socket.create_connection((to.host, to.port), CONNECT_TIMEOUT)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def connect(server: Address, proxy: Proxy | None, tls: ssl.SSLContext) -> socket.socket:
    """A plain socket. As in kubectl, `tls` serves for an https proxy too."""
    if proxy is None:
        return _dial(server)
    connection = _dial(proxy.address)
    try:
        if proxy.address.scheme == "https":
            connection = _unwrapped(tls.wrap_socket(connection, server_hostname=proxy.address.host))
        if proxy.address.scheme.startswith("socks"):
            _ask_socks(connection, server, proxy)
        else:
            _ask_http(connection, server, proxy)
    except Exception:
        connection.close()
        raise
    return connection


def _unwrapped(secured: ssl.SSLSocket) -> socket.socket:
    """A plain socket with the same traffic, because `ssl` cannot wrap one of its own sockets again."""
    near, far = socket.socketpair()

    def relay() -> None:
        with secured, far, suppress(OSError):
            while True:
                for source in select.select([secured, far], [], [])[0]:
                    secured.setblocking(False)
                    try:
                        data = source.recv(_CHUNK)
                    except ssl.SSLWantReadError:  # what came was TLS' own, such as a session ticket
                        continue
                    if not data:
                        return
                    secured.setblocking(True)
                    (far if source is secured else secured).sendall(data)

    near.settimeout(CONNECT_TIMEOUT)
    threading.Thread(target=relay, daemon=True).start()
    return near


def _ask_http(connection: socket.socket, server: Address, proxy: Proxy) -> None:
    headers = "".join(f"{name}: {value}\r\n" for name, value in {"Host": server.authority, **proxy.headers}.items())
    connection.sendall(f"CONNECT {server.authority} HTTP/1.1\r\n{headers}\r\n".encode())
    with http.client.HTTPResponse(connection, method="CONNECT") as response:
        try:
            response.begin()
        except http.client.HTTPException:
            raise OSError("it does not answer as an HTTP proxy") from None
    if response.status == 407:
        raise proxy.refusal()
    if response.status != 200:
        raise OSError(f"the proxy answers with status {response.status}")


def _ask_socks(connection: socket.socket, server: Address, proxy: Proxy) -> None:
    def read(count: int) -> bytes:
        data = b""
        while len(data) < count:
            more = connection.recv(count - len(data))
            if not more:
                raise OSError("the proxy closed the connection")
            data += more
        return data

    def counted(data: bytes) -> bytes:
        if len(data) > 255:
            raise OSError("SOCKS5 takes no name or password of more than 255 bytes")
        return bytes([len(data)]) + data

    methods = [_NO_LOGIN, _PASSWORD] if proxy.login else [_NO_LOGIN]
    connection.sendall(bytes([_SOCKS]) + counted(bytes(methods)))
    version, method = read(2)
    if version != _SOCKS:
        raise OSError("it does not answer as a SOCKS5 proxy")
    if method not in methods:
        raise proxy.refusal()
    if method == _PASSWORD:
        user, _colon, password = proxy.login.partition(b":")
        connection.sendall(b"\1" + counted(user) + counted(password))
        if read(2)[1]:
            raise proxy.refusal()
    host = bytes([_NAME]) + counted(server.host.encode())
    for kind, family in ((_IPV4, socket.AF_INET), (_IPV6, socket.AF_INET6)):
        with suppress(OSError):
            host = bytes([kind]) + socket.inet_pton(family, server.host)
    connection.sendall(bytes([_SOCKS, _CONNECT, 0]) + host + server.port.to_bytes(2, "big"))
    _version, failure, _reserved, kind = read(4)
    if failure:
        raise OSError(f"the proxy answers with the SOCKS5 error {failure}")
    read(({_IPV4: 4, _IPV6: 16}.get(kind) or read(1)[0]) + 2)  # its own address and port
