# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: windows_login
short_description: The defaults with which the inventory plugin logs in to a Windows host
description:
  - An inventory plugin runs before the user's other variables are known,
    so P(blindspot.openshift.windows_nodes#inventory) leaves its defaults to this lookup.
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  _terms:
    description:
      - Any of V(ansible_winrm_port), V(ansible_winrm_transport), V(ansible_winrm_kerberos_hostname_override) and
        V(ansible_user).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Show the host's WinRM port
  ansible.builtin.debug:
    msg: "{{ lookup('blindspot.openshift.windows_login', 'ansible_winrm_port') }}"
"""

RETURN = r"""
_raw:
  description: The value of each variable.
  type: list
  elements: raw
"""

from functools import partial
from pathlib import Path
from typing import Any, Callable

from ansible import constants, context
from ansible.inventory.helpers import sort_groups
from ansible.plugins.lookup import LookupBase

from ..module_utils._windows import login


def _is_default(value: Any) -> bool:
    return isinstance(value, str) and "blindspot.openshift.windows_login" in value


def _hidden_by_default(variables: Any, name: str) -> Any:
    """What an inventory sets for a group that ranks below ours, such as `all`."""
    inventory = getattr(variables.get("hostvars"), "_inventory", None)
    groups = sort_groups(inventory.get_host(variables["inventory_hostname"]).get_groups()) if inventory else []
    values = [group.vars[name] for group in groups if name in group.vars and not _is_default(group.vars[name])]
    return values[-1] if values else None


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[Any]:
        given, scratch = partial(self._given, variables), Path(vars(constants)["DEFAULT_LOCAL_TMP"])
        defaults: dict[str, Callable[[], Any]] = {
            "ansible_winrm_port": lambda: login.winrm_port(given, scratch),
            "ansible_winrm_transport": lambda: login.winrm_transport(given, scratch),
            "ansible_winrm_kerberos_hostname_override": lambda: login.kerberos_name(given),
            "ansible_user": lambda: login.ssh_user(given),
        }
        return [defaults[name]() for name in terms]

    def _given(self, variables: Any, name: str) -> Any:
        value = variables.get(name)
        if _is_default(value):
            value = _hidden_by_default(variables, name)
        if value is None and name == "ansible_user":
            return context.CLIARGS.get("remote_user") or vars(constants)["DEFAULT_REMOTE_USER"]
        if value is None and name == "ansible_port":
            return vars(constants)["DEFAULT_REMOTE_PORT"]
        templar: Any = self._templar
        return value and templar.template(value)
