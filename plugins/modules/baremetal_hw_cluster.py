#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: baremetal_hw_cluster
short_description: The work of the role baremetal_hw
description:
  - Applies the hardware collector, its daemons, alerts and dashboard, and waits for the data.
  - Internal. Use the role, whose variables are the stable interface.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
  - blindspot.openshift.cluster.role
options:
  runbook:
    description: The text of the alerts' runbook. The action plugin fills this in.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Check input and permissions
  blindspot.openshift.baremetal_hw_cluster:
    step: plan
"""

RETURN = r"""
changes:
  description: The writes to the cluster.
  returned: for the step that writes
  type: list
  elements: str
"""

from ..module_utils._baremetal import feature
from ..module_utils._role_module import RoleModule

MODULE = RoleModule(
    "baremetal_hw", feature.OPTIONS, lambda applier, options: feature.BareMetalHardware(applier, options).step()
)


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
