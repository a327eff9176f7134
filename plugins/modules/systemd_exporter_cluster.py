#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: systemd_exporter_cluster
short_description: The work of the role systemd_exporter
description:
  - Runs the exporter on every Linux node, in its own DaemonSet or as a side-car of node-exporter.
  - Waits for the data.
  - Internal. Use the role, whose variables are the stable interface.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
  - blindspot.openshift.cluster.role
"""

EXAMPLES = r"""
- name: Check that the role can be installed
  blindspot.openshift.systemd_exporter_cluster:
    step: plan
"""

RETURN = r"""
changes:
  description: The writes to the cluster.
  returned: for O(step=apply)
  type: list
  elements: str
"""

from ..module_utils._lifecycle import cluster_role
from ..module_utils._role_module import RoleModule
from ..module_utils._systemd.feature import SystemdExporter

MODULE = RoleModule(
    "systemd_exporter", cluster_role.OPTIONS, lambda applier, options: SystemdExporter(applier, options).step()
)


def main() -> None:
    MODULE.main()


if __name__ == "__main__":
    main()
