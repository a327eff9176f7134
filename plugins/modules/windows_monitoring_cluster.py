#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: windows_monitoring_cluster
short_description: The cluster's side of the role windows_monitoring
description:
  - Matches hosts to Nodes, applies the objects that make Prometheus scrape them, and waits for the data.
  - Internal. Use the role, whose variables are the stable interface.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
  - blindspot.openshift.windows.fleet
"""

EXAMPLES = r"""
- name: Check that a node can be registered
  blindspot.openshift.windows_monitoring_cluster:
    step: plan
    run: {release: 0.1.0}
    hosts:
      - {name: win-a, given: {install: false}}
"""

RETURN = r"""
changes:
  description: The writes to the cluster.
  returned: for the steps that write
  type: list
  elements: str
"""

from ..module_utils._role_module import RoleModule
from ..module_utils._windows import fleet
from ..module_utils._windows_metrics.feature import Monitoring

MODULE = RoleModule("windows_monitoring", fleet.OPTIONS, lambda applier, options: Monitoring(applier).step(options))


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
