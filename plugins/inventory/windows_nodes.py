# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: windows_nodes
short_description: List the cluster's Windows Nodes as hosts
description:
  - Puts each Windows Node into the group C(windows), under the Node's name, with its InternalIP as C(ansible_host).
  - Nodes of the Windows Machine Config Operator are also in C(windows_wmco), and default to SSH with cmd, as the user
    that the operator itself logs in as. That user is in the variable C(wmco_user).
  - The others are also in C(windows_other), and default to WinRM as a stock server offers it, which is NTLM with
    encrypted messages on port 5985.
    A host keeps Ansible's own default, HTTPS on 5986, if it listens there, if it is behind a proxy, or if your
    variables ask for HTTPS or for a login that HTTP would not encrypt.
  - For a user such as C(me@EXAMPLE.COM), Kerberos is tried first. The ticket is asked for under the Node's DNS name,
    which is in the variable C(node_dns_name).
  - Any port, transport or user that you set in variables, with C(--user) or in a configuration file wins.
  - Each host has its Node's labels in the variable C(node_labels). The inventory file's name must end in
    C(windows_nodes.yml) or C(windows_nodes.yaml). A key that is not one of the options below is refused.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - ansible.builtin.constructed
options:
  plugin:
    description: Tells Ansible that the file is for this plugin.
    type: str
    required: true
    choices: [blindspot.openshift.windows_nodes]
  label_selector:
    description: A Kubernetes label selector. Only the Windows Nodes that match it are listed.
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

from collections.abc import Iterable
from typing import Any

from ansible import constants, template
from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin, Constructable

from ..module_utils._core import inputs
from ..module_utils._core.errors import BlindspotError
from ..module_utils._core.objects import NODE, OS_LABEL, Object, labels_of
from ..module_utils._kube import auth
from ..module_utils._kube.client import Cluster
from ..module_utils._windows import login
from ..module_utils._windows.nodes import Node
from ..module_utils._windows.wmco_users import WmcoUsers


def _looked_up(*names: str) -> dict[str, str]:
    """Defaults that are worked out when a task needs them, because they depend on the user's other variables."""
    trusted = getattr(template, "trust_as_template", str)  # ansible-core 2.19 evaluates no other template
    return {name: trusted(f"{{{{ lookup('blindspot.openshift.windows_login', '{name}') }}}}") for name in names}


def _require_known(prefix: str, given: Any, names: Iterable[str]) -> None:
    """Ansible ignores an unknown key, and without its selector or its context the plugin would list other hosts."""
    inputs.read_all(prefix, given, dict.fromkeys(names, lambda name, value: value))


_GROUP_DEFAULTS = {
    "windows": {
        "ansible_connection": "winrm",
        **_looked_up("ansible_winrm_port", "ansible_winrm_transport", "ansible_winrm_kerberos_hostname_override"),
    },
    "windows_other": {},
    "windows_wmco": {"ansible_connection": "ssh", "ansible_shell_type": "cmd", **_looked_up("ansible_user")},
}


class InventoryModule(BaseInventoryPlugin, Constructable):
    NAME = "blindspot.openshift.windows_nodes"

    def verify_file(self, path: str) -> bool:
        return bool(super().verify_file(path)) and path.endswith(("windows_nodes.yml", "windows_nodes.yaml"))

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        config = self._read_config_data(path)
        selector = ",".join(filter(None, [f"{OS_LABEL}=windows", self.get_option("label_selector")]))
        try:
            _require_known("", config, self._option_names())
            cluster = Cluster.connect(self._way_to_cluster())
            items = cluster.items(NODE, selector=selector)
            operator = WmcoUsers(cluster)
            users = [operator.of(item) if Node.of(item).wmco else None for item in items]
        except BlindspotError as error:
            raise AnsibleParserError(str(error)) from None
        for group, defaults in _GROUP_DEFAULTS.items():
            inventory.add_group(group)
            for name in defaults.keys() - inventory.groups[group].vars.keys():
                inventory.set_variable(group, name, defaults[name])
        for group in ("windows_wmco", "windows_other"):
            inventory.add_child("windows", group)
        for item, user in zip(items, users):
            self._add(inventory, item, user)

    def _option_names(self) -> list[str]:
        options = vars(constants)["config"].get_configuration_definitions("inventory", self._load_name)
        return [name for key, option in options.items() for name in (key, *option.get("aliases", ()))]

    def _way_to_cluster(self) -> dict[str, Any]:
        preferred = self.get_option("cluster") or {}
        _require_known("cluster.", preferred, ("kubeconfig", "context"))
        return {name: preferred.get(name) or self.get_option(name) for name in auth.ARGUMENT_SPEC}

    def _add(self, inventory: Any, item: Object, wmco_user: str | None) -> None:
        node = Node.of(item)
        inventory.add_host(node.name, "windows_wmco" if node.wmco else "windows_other")
        variables = {
            "ansible_host": node.ip or node.name,
            "node_dns_name": login.dns_name(item),
            "node_labels": labels_of(item),
        }
        if wmco_user:
            variables["wmco_user"] = wmco_user
        for name, value in variables.items():
            inventory.set_variable(node.name, name, value)
        strict = self.get_option("strict")
        self._set_composite_vars(self.get_option("compose"), variables, node.name, strict)
        self._add_host_to_composed_groups(self.get_option("groups"), variables, node.name, strict)
        self._add_host_to_keyed_groups(self.get_option("keyed_groups"), variables, node.name, strict)
