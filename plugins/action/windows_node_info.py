"""See modules/windows_node_info.py."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils._core import inputs, options
from ..module_utils._core.objects import NODE
from ..module_utils._core.options import Table
from ..module_utils._windows.fleet import Fleet
from ..module_utils._windows.nodes import Node
from ..plugin_utils import _scratch
from ..plugin_utils._cluster_action import ClusterAction
from ..plugin_utils._node_action import address_of

_OWN = Table(
    "",
    options.text("node_name", "The Node's name. With it, nothing else is compared.", inputs.host),
    options.text(
        "node_ip", "An address of the Node, beside the host's name and the connection's address.", inputs.ip_address
    ),
)


class ActionModule(ClusterAction):
    tables = (_OWN,)

    def work(self) -> dict[str, Any]:
        fleet = self.ask("nodes", lambda facts: Fleet(list(map(Node.of, facts.items(NODE))), {}, _scratch.Shelf))
        node, hint = fleet.find(self.host, address_of(self), self.given)
        return {"node": node and asdict(node), "address": address_of(self), "hint": hint}
