# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: windows_nodes
short_description: The cluster's Windows Nodes
description:
  - Puts each Windows Node into the group C(windows), under the Node's name, with its InternalIP as C(ansible_host).
  - Nodes of the Windows Machine Config Operator are also in C(windows_wmco), and default to SSH with cmd.
    The others default to WinRM. Variables of these groups override both.
  - Each host has C(node_labels). The file's name must end in C(windows_nodes.yml) or C(windows_nodes.yaml).
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - ansible.builtin.constructed
options:
  plugin:
    description: Marks the file as this plugin's.
    type: str
    required: true
    choices: [blindspot.openshift.windows_nodes]
  label_selector:
    description: Only the Windows Nodes that also match this selector.
    type: str
    default: ""
"""

EXAMPLES = r"""
# windows_nodes.yml
plugin: blindspot.openshift.windows_nodes
keyed_groups:
  - key: node_labels['node.kubernetes.io/windows-build'] | default('unknown')
    prefix: build
"""

from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin, Constructable

from ..module_utils._cluster import auth
from ..module_utils._cluster.client import Cluster
from ..module_utils._model.errors import BlindspotError
from ..module_utils._model.objects import NODE, labels_of
from ..module_utils._model.windows_nodes import OS_LABEL, Node

_GROUP_DEFAULTS = {
    "windows": {"ansible_connection": "winrm"},
    "windows_wmco": {"ansible_connection": "ssh", "ansible_shell_type": "cmd"},
}


class InventoryModule(BaseInventoryPlugin, Constructable):
    NAME = "blindspot.openshift.windows_nodes"

    def verify_file(self, path: str) -> bool:
        return bool(super().verify_file(path)) and path.endswith(("windows_nodes.yml", "windows_nodes.yaml"))

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        self._read_config_data(path)
        selector = ",".join(filter(None, [f"{OS_LABEL}=windows", self.get_option("label_selector")]))
        try:
            cluster = Cluster.connect({name: self.get_option(name) for name in auth.ARGUMENT_SPEC})
            items = cluster.items(NODE, selector=selector)
        except BlindspotError as error:
            raise AnsibleParserError(str(error)) from None
        for group, defaults in _GROUP_DEFAULTS.items():
            inventory.add_group(group)
            for name in defaults.keys() - inventory.groups[group].vars.keys():
                inventory.set_variable(group, name, defaults[name])
        inventory.add_child("windows", "windows_wmco")
        for item in items:
            self._add(inventory, Node.of(item), labels_of(item))

    def _add(self, inventory: Any, node: Node, node_labels: dict[str, str]) -> None:
        inventory.add_host(node.name, "windows_wmco" if node.wmco else "windows")
        variables = {"ansible_host": node.ip or node.name, "node_labels": node_labels}
        for name, value in variables.items():
            inventory.set_variable(node.name, name, value)
        strict = self.get_option("strict")
        self._set_composite_vars(self.get_option("compose"), variables, node.name, strict)
        self._add_host_to_composed_groups(self.get_option("groups"), variables, node.name, strict)
        self._add_host_to_keyed_groups(self.get_option("keyed_groups"), variables, node.name, strict)
