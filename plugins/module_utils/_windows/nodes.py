"""Reads Node objects, and finds the one that an inventory host stands for."""

from __future__ import annotations

import ipaddress
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Callable

from .._core import inputs
from .._core.errors import InputError
from .._core.objects import OS_LABEL, dig, is_wmco_node

Storage = Callable[[Mapping[str, Any]], Mapping[str, Any]]  # makes the copy of a mapping that look-ups use


@dataclass(frozen=True)
class Node:
    name: str
    ip: str | None = None
    aliases: tuple[str, ...] = ()  # every address and DNS name
    windows: bool = True
    wmco: bool = False  # the Windows Machine Config Operator manages it
    has_machine: bool = False
    runtime: str = ""
    runtime_version: str = ""
    exists: bool = True  # false for one that only our record or the inventory knows

    @classmethod
    def of(cls, item: Mapping[str, Any]) -> Node:
        metadata, addresses = item["metadata"], item.get("status", {}).get("addresses", [])
        labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
        internal = [_canonical(entry["address"]) for entry in addresses if entry["type"] == "InternalIP"]
        runtime, _separator, version = dig(item, "status", "nodeInfo", "containerRuntimeVersion", default="").partition(
            "://"
        )
        return cls(
            name=metadata["name"],
            ip=internal[0] if internal else None,
            aliases=tuple(_canonical(entry["address"]) for entry in addresses),
            windows=labels.get(OS_LABEL) == "windows",
            wmco=is_wmco_node(item),
            has_machine="machine.openshift.io/machine" in annotations,
            runtime=runtime,
            runtime_version=version,
        )


def _canonical(word: str) -> str:
    word = word.strip().lower().strip("[]").rstrip(".")
    return str(ipaddress.ip_address(word)) if inputs.is_ip_address(word) else word


class Directory:
    """Nodes by name, short name and address."""

    def __init__(self, nodes: Iterable[Node], storage: Storage = dict) -> None:
        by_name, by_alias = {node.name: node for node in nodes}, dict[str, set[str]]()
        for node in by_name.values():
            short = () if inputs.is_ip_address(node.name) else (node.name.partition(".")[0],)
            for alias in (*node.aliases, *short):
                by_alias.setdefault(alias, set()).add(node.name)
        self.by_name: Mapping[str, Node] = storage(by_name)
        self._by_alias: Mapping[str, set[str]] = storage(by_alias)

    def find(self, host: str, address: str | None, given: Mapping[str, Any]) -> Node | None:
        """The Node of an inventory host: by the given name, else by the host's name or addresses."""
        if "node_name" in given:
            return self.by_name.get(given["node_name"])
        clues = [_canonical(clue) for clue in (host, given.get("node_ip"), address) if clue]
        for clue in clues:
            if clue in self.by_name:
                return self.by_name[clue]
            names = self._by_alias.get(clue, set())
            names = {name for name in names if self.by_name[name].exists} or names
            if len(names) > 1:
                raise InputError(
                    f"{host} could be the Node {' or '.join(sorted(names))}. Set the role's node_name for it."
                )
            if names:
                return self.by_name[min(names)]
        # A host known by its full DNS name, whose Node has only the short one.
        short_names = [clue.partition(".")[0] for clue in clues if not inputs.is_ip_address(clue)]
        return next((self.by_name[name] for name in short_names if name in self.by_name), None)


def cluster_networks(nodes: Sequence[Mapping[str, Any]], machine: Iterable[str], pod: Iterable[str]) -> list[str]:
    """Where Prometheus can call from: the pod networks, and the networks of the Linux nodes."""
    candidates = list(machine)
    addresses = []
    for item in nodes:
        if not Node.of(item).windows:
            entries = item.get("status", {}).get("addresses", [])
            addresses += [ipaddress.ip_address(entry["address"]) for entry in entries if entry["type"] == "InternalIP"]
            candidates += _primary_subnets(item)
    # An installer's default machine network may hold no node at all, and must then stay closed.
    networks = [ipaddress.ip_network(text, strict=False) for text in set(candidates)]
    networks = [network for network in networks if any(address in network for address in addresses)]
    return merge_networks([*map(str, networks), *map(str, addresses), *pod])


def _primary_subnets(item: Mapping[str, Any]) -> list[str]:
    try:
        subnets = json.loads(item["metadata"]["annotations"]["k8s.ovn.org/node-primary-ifaddr"]).values()
        return [str(ipaddress.ip_network(subnet, strict=False)) for subnet in subnets]
    except (KeyError, ValueError, AttributeError):
        return []


def merge_networks(texts: Iterable[str]) -> list[str]:
    """The shortest sorted list of networks that covers the same addresses."""
    networks: list[Any] = [ipaddress.ip_network(text, strict=False) for text in texts]
    families = ([network for network in networks if network.version == version] for version in (4, 6))
    return [str(network) for family in families for network in ipaddress.collapse_addresses(family)]
