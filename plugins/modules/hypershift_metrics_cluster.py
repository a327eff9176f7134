#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hypershift_metrics_cluster
short_description: The work of the role hypershift_metrics
description:
  - Finds the hosted control planes, has their metrics collected and their telemetry sent, and waits for the data.
  - Internal. Use the role, whose variables are the stable interface.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
  - blindspot.openshift.cluster.role
"""

EXAMPLES = r"""
- name: Check the variables and permissions
  blindspot.openshift.hypershift_metrics_cluster:
    step: plan
"""

RETURN = r"""
changes:
  description: The writes to the cluster.
  returned: for the step apply
  type: list
  elements: str
expected:
  description: The estimated number of series, as a line for each control plane and one for their total.
  returned: for the step plan
  type: list
  elements: str
"""

from ..module_utils._hypershift.feature import HyperShiftMetrics
from ..module_utils._lifecycle import cluster_role
from ..module_utils._role_module import RoleModule

MODULE = RoleModule(
    "hypershift_metrics", cluster_role.OPTIONS, lambda applier, options: HyperShiftMetrics(applier, options).step()
)


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
