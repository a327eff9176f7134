# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: windows_hosts
short_description: The host pattern of the Windows plays
description:
  - Returns C(blindspot_windows_hosts), or else the group C(windows) in any letter case.
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  _terms:
    description: Further hosts for the pattern.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Run on the Windows hosts and on the controller
  hosts: "{{ lookup('blindspot.openshift.windows_hosts', 'localhost') }}"
  gather_facts: false
"""

RETURN = r"""
_raw:
  description: One pattern.
  type: list
  elements: str
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils import _inventory

_NO_HOST = "!all"  # unlike a missing group's name, it causes no warning


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        given = variables.get("blindspot_windows_hosts")
        patterns = (
            ([given] if isinstance(given, str) else list(given)) if given else _inventory.windows_groups(variables)
        )
        if terms and not patterns and variables.get("ansible_limit"):
            patterns = ["all"]  # the limit may leave out the terms, and some host must say why nothing happens
        return [",".join([*terms, *patterns]) or _NO_HOST]
