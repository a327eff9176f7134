#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: baremetal_hw_accept
short_description: Accept hardware changes, which ends their alerts
description:
  - Takes the chosen changes out of the stored baseline. This works while the collector is down.
  - Internal. Use the playbook of the same name, whose variables are the stable interface.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
options:
  given:
    description: The variables that start with C(baremetal_hw_accept_). The action plugin fills this in.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Accept a new disk
  blindspot.openshift.baremetal_hw_accept:
  vars:
    baremetal_hw_accept_hosts: [worker-0]
    baremetal_hw_accept_components: [disk]
"""

RETURN = r"""
changes:
  description: The accepted changes, and the parts of the baseline that were reset.
  returned: success
  type: list
  elements: str
"""

from ..module_utils._baremetal import accept
from ..module_utils._role_module import RoleModule

MODULE = RoleModule("baremetal_hw", accept.OPTIONS, lambda applier, options: accept.Acceptance(applier, options).run())


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
