#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/systemd_exporter_drill.py.
DOCUMENTATION = r"""
module: systemd_exporter_drill
short_description: Restart a unit of our own, and find the count in Prometheus
version_added: 0.2.0
description:
  - This is a part of the playbook C(acceptance), and is meant for a cluster that you can spare. It cleans up
    afterwards.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.changes
options:
  wait_timeout:
    description: The seconds that one wait may take. A Windows service gets at most 120 to come up.
    type: int
    default: 300
  journal:
    description: 'For our playbooks: whether to keep the result for their summary.'
    type: bool
    default: false
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Run the drill
  blindspot.openshift.systemd_exporter_drill:
"""

RETURN = r"""
summary:
  description: The summary for people. C(lines) has its text, and C(query) has a query to try. If the role was
    skipped, C(skipped) says why.
  returned: success
  type: dict
"""
