#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: systemd_exporter_acceptance
short_description: Prove that a unit's restart reaches Prometheus
description:
  - Starts a transient unit on one node from a privileged pod, kills its process once, and waits for the count.
  - For disposable clusters. It does nothing in check mode, or where the role systemd_exporter is not installed.
  - Internal. Use the playbook C(acceptance).
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
options:
  program:
    description: The pod's program, in Base64. The action plugin fills this in, as it does O(run).
    type: str
"""

EXAMPLES = r"""
- name: Restart a unit and find the count
  blindspot.openshift.systemd_exporter_acceptance:
"""

RETURN = r"""
summary:
  description: Under C(lines), what was seen, or why the test was skipped.
  returned: success
  type: dict
"""

from ..module_utils._role_module import RoleModule
from ..module_utils._systemd.drill import Acceptance

MODULE = RoleModule(
    "systemd_acceptance",
    {"program": {"type": "str"}},
    lambda applier, options: Acceptance(applier, options["program"]).run(),
)


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
