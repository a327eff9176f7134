#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: baremetal_hw_drill
short_description: Cause a hardware change on a host object of its own, and wait for the alert
description:
  - The host is paused, has no BMC and is in a namespace of its own, so no operator acts on it.
  - The alert is a real one, and reaches the cluster's receivers.
  - Internal. Use the playbook C(acceptance).
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
options:
  step:
    description: V(run) causes the change and waits. V(clean) removes what V(run) made, however that ended.
    type: str
    required: true
    choices: [run, clean]
"""

EXAMPLES = r"""
- name: Remove what an interrupted run has left
  blindspot.openshift.baremetal_hw_drill:
    step: clean
"""

RETURN = r"""
summary:
  description: What happened, in C(lines).
  returned: for the step V(run)
  type: dict
"""

from ..module_utils._baremetal import drill
from ..module_utils._role_module import RoleModule

MODULE = RoleModule("baremetal_hw", drill.OPTIONS, lambda applier, options: drill.Drill(applier).step(options))


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
