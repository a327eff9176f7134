"""Asks the kernel for the network's links and addresses. See rtnetlink(7). Dumps need no privilege."""

from __future__ import annotations

import ipaddress
import os
import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = struct.Struct("=IHHII")
_LINK = struct.Struct("=BxHiII")
_ADDRESS = struct.Struct("=BBBBI")
_ATTRIBUTE = struct.Struct("=HH")
_RTM_GETLINK, _RTM_GETADDR = 18, 22
_NLMSG_ERROR, _NLMSG_DONE = 2, 3
_NLM_F_REQUEST_DUMP, _NLM_F_DUMP_INTR = 0x301, 0x10
_NLA_TYPE_MASK = 0x3FFF
_IFLA_ADDRESS, _IFLA_IFNAME, _IFLA_LINK, _IFLA_MASTER, _IFLA_LINKINFO, _IFLA_PERM_ADDRESS = 1, 3, 5, 10, 18, 54
_IFLA_INFO_KIND, _IFLA_INFO_DATA, _IFLA_VLAN_ID = 1, 2, 1
_IFA_ADDRESS, _IFA_LOCAL, _IFA_LABEL = 1, 2, 3
_ATTEMPTS = 5

SECONDARY = 0x01  # for IPv6, the same bit means a temporary address
PERMANENT = 0x80


class Link(NamedTuple):
    number: int
    name: str
    mac: str = ""
    kind: str = ""
    master: int = 0
    parent: int = 0
    vlan: int = 0
    permanent_mac: str = ""


class Address(NamedTuple):
    link: int
    ip: ipaddress.IPv4Address | ipaddress.IPv6Address
    prefix: int
    flags: int = PERMANENT
    scope: int = 0
    label: str = ""


def _aligned(length: int) -> int:
    return (length + 3) & ~3


def _attributes(data: bytes) -> dict[int, bytes]:
    found, offset = {}, 0
    while offset + _ATTRIBUTE.size <= len(data):
        length, kind = _ATTRIBUTE.unpack_from(data, offset)
        found[kind & _NLA_TYPE_MASK] = data[offset + _ATTRIBUTE.size : offset + length]
        offset += _aligned(max(length, _ATTRIBUTE.size))
    return found


def _messages(channel: socket.socket) -> Iterator[tuple[int, int, bytes]]:
    while True:
        data, offset = channel.recv(1 << 20), 0
        while offset < len(data):
            length, kind, flags, _sequence, _port = _HEADER.unpack_from(data, offset)
            yield kind, flags, data[offset + _HEADER.size : offset + length]
            offset += _aligned(length)


def _dump(request: int, size: int) -> list[bytes]:
    """Pods come and go meanwhile, and an interrupted dump may lack entries, so it is made again."""
    for _attempt in range(_ATTEMPTS):
        with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as channel:
            channel.settimeout(10)
            channel.send(_HEADER.pack(_HEADER.size + size, request, _NLM_F_REQUEST_DUMP, 1, 0) + bytes(size))
            bodies: list[bytes] = []
            for kind, flags, body in _messages(channel):
                if flags & _NLM_F_DUMP_INTR:
                    break
                if kind in (_NLMSG_ERROR, _NLMSG_DONE):
                    if code := -struct.unpack_from("=i", body)[0]:
                        raise OSError(code, os.strerror(code))
                    return bodies
                bodies.append(body)
    raise OSError("the network keeps changing while it is read")


def _text(value: bytes) -> str:
    return os.fsdecode(value.rstrip(b"\0"))


def parse_link(body: bytes) -> Link:
    values = _attributes(body[_LINK.size :])
    info = _attributes(values.get(_IFLA_LINKINFO, b""))
    kind = _text(info.get(_IFLA_INFO_KIND, b""))
    tag = _attributes(info.get(_IFLA_INFO_DATA, b"")).get(_IFLA_VLAN_ID) if kind == "vlan" else None
    master, parent = (struct.unpack("=I", values.get(key, bytes(4)))[0] for key in (_IFLA_MASTER, _IFLA_LINK))
    mac, permanent = (values.get(key, b"").hex(":") for key in (_IFLA_ADDRESS, _IFLA_PERM_ADDRESS))
    vlan = struct.unpack("=H", tag)[0] if tag else 0
    return Link(_LINK.unpack_from(body)[2], _text(values[_IFLA_IFNAME]), mac, kind, master, parent, vlan, permanent)


def links() -> list[Link]:
    return [parse_link(body) for body in _dump(_RTM_GETLINK, _LINK.size)]


def addresses() -> list[Address]:
    found = []
    for body in _dump(_RTM_GETADDR, _ADDRESS.size):
        family, prefix, flags, scope, link = _ADDRESS.unpack_from(body)
        if family in (socket.AF_INET, socket.AF_INET6):
            values = _attributes(body[_ADDRESS.size :])
            ip = ipaddress.ip_address(values.get(_IFA_LOCAL) or values[_IFA_ADDRESS])
            found.append(Address(link, ip, prefix, flags, scope, _text(values.get(_IFA_LABEL, b""))))
    return found
