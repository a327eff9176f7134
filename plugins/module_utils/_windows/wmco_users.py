"""The user as which the Windows Machine Config Operator logs in to each of its nodes."""

from __future__ import annotations

from functools import cached_property

from .._core.objects import CONFIG_MAP, Kind, Object, Ref, dig
from .._kube.client import ApiError, Cluster
from .nodes import Node

_INSTANCES = Ref(CONFIG_MAP, "openshift-windows-machine-config-operator", "windows-instances")
_INFRASTRUCTURE = Ref(Kind("config.openshift.io", "Infrastructure"), "", "cluster")


class WmcoUsers:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def of(self, item: Object) -> str:
        """The Node's own annotation is of no use: the operator encrypts it."""
        node = Node.of(item)
        for address in (node.name, *node.aliases):
            if address in self._named:
                return self._named[address]
        is_on_azure = dig(item, "spec", "providerID", default="").startswith("azure://") or self._platform == "Azure"
        return "capi" if is_on_azure else "Administrator"

    @cached_property
    def _named(self) -> dict[str, str]:
        """Hosts that an admin has handed to the operator, as `ADDRESS: username=NAME`."""
        entries = dig(self._read(_INSTANCES), "data", default={})
        return {address.lower(): text.partition("=")[2].strip() for address, text in entries.items() if "=" in text}

    @cached_property
    def _platform(self) -> str:
        return str(dig(self._read(_INFRASTRUCTURE), "status", "platformStatus", "type", default=""))

    def _read(self, ref: Ref) -> Object | None:
        try:
            return self._cluster.get(ref)
        except ApiError as error:
            if error.status != 403:  # the right to list Nodes is enough for an inventory
                raise
            return None
