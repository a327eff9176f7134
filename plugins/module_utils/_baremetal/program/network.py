"""Works out which addresses and VLANs belong to a physical port."""

from __future__ import annotations

import ipaddress
from collections.abc import Collection, Iterable, Sequence

from ..hardware import inventory
from .netlink import PERMANENT, SECONDARY, Address, Link

_OVN_MASQUERADE = "fd69::/112"  # on every node's br-ex. Its IPv4 twin is link-local.
_OPEN_VSWITCH = "ovs-system"


def lasting(addresses: Iterable[Address], own: Collection[str], ignored: Iterable[str]) -> list[Address]:
    """Without the addresses that move between nodes or expire. `own` are the Node's, which count in any form."""
    networks = [ipaddress.ip_network(network) for network in (*ignored, _OVN_MASQUERADE)]

    def lasts(address: Address) -> bool:
        is_vip = address.label.rpartition(":")[2] == "vip"  # keepalived's label
        if is_vip or address.scope or address.ip.is_link_local or any(address.ip in one for one in networks):
            return False
        # Virtual and egress IPs are set by hand with a host mask. A DHCPv6 lease has one too, but expires.
        is_added = address.prefix == address.ip.max_prefixlen and address.flags & PERMANENT
        return str(address.ip) in own or not (is_added or address.flags & SECONDARY)

    return list(filter(lasts, addresses))


class Network:
    def __init__(self, links: Sequence[Link], addresses: Sequence[Address]) -> None:
        self.links = {link.name: link for link in links}
        self._numbered = {link.number: link for link in links}
        self._addresses = addresses

    def addresses_of(self, port: Link) -> tuple[str, ...]:
        stack = {link.number for link in self._stack(port)}
        return inventory.addresses(str(address.ip) for address in self._addresses if address.link in stack)

    def vlans_of(self, port: Link) -> tuple[int, ...]:
        return tuple(sorted({link.vlan for link in self._stack(port)} - {0}))

    def _stack(self, port: Link) -> list[Link]:
        """The port, and each bond, bridge and VLAN on top of it."""
        stack = [port]
        for link in stack:
            stack += [upper for upper in self._uppers(link) if upper not in stack]
        return stack

    def _uppers(self, link: Link) -> list[Link]:
        uppers = [other for other in self.links.values() if other.kind == "vlan" and other.parent == link.number]
        master = self._numbered.get(link.master)
        if master and master.name == _OPEN_VSWITCH:
            # The kernel does not know which of Open vSwitch's bridges a port is in, but br-ex takes its port's MAC.
            # After a failover, a bond with fail_over_mac has the MAC of another of its ports.
            bonded = (one for one in self.links.values() if one.master in {link.number, link.parent} - {0})
            macs = {link.mac, *(one.permanent_mac or one.mac for one in bonded)}
            return uppers + [one for one in self.links.values() if one.kind == "openvswitch" and one.mac in macs]
        return [*uppers, master] if master else uppers
