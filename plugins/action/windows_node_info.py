"""See modules/windows_node_info.py."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..module_utils._core import inputs, options
from ..module_utils._core.objects import NODE
from ..module_utils._core.options import Table
from ..module_utils._windows.nodes import Directory, Node
from ..plugin_utils._cluster_action import ClusterAction

_SUGGESTIONS = 200


class ActionModule(ClusterAction):
    tables = (
        Table(
            "",
            options.text("node_name", "The Node's name. With it, nothing else is compared.", inputs.host),
            options.text(
                "node_ip",
                "An address of the Node, beside the host's name and the connection's address.",
                inputs.ip_address,
            ),
        ),
    )

    def work(self) -> dict[str, Any]:
        listed = self.ask("nodes", lambda facts: [asdict(Node.of(item)) for item in facts.items(NODE)])
        nodes, address = [Node(**fields) for fields in listed], self._address()
        if node := Directory(nodes).find(self.host, address, self.given):
            return {"node": asdict(node), "address": address, "hint": ""}
        names = [one.name for one in nodes if one.windows][:_SUGGESTIONS]
        meant = self.given.get("node_name", self.host)
        hint = inputs.suggestion(meant, names) if names else "The cluster has no Windows Node."
        return {"node": None, "address": address, "hint": hint}

    def _address(self) -> str | None:
        names = (f"ansible_{self._connection.transport}_host", "ansible_host", "ansible_ssh_host")
        addresses = (self._templar.template(self.task_vars.get(name)) for name in names)
        return next((str(one) for one in addresses if one and one != self.host), None)
