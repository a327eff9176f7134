#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/status_info.py.
DOCUMENTATION = r"""
module: status_info
short_description: Say what is installed in a cluster
version_added: 0.3.0
description:
  - Reads the roles' records, as the playbook C(status) does. It logs in to no node, and checks nothing.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.reads
options:
  roles:
    description: The roles to look at.
    type: list
    elements: str
    default:
      - windows_monitoring
      - windows_logging
      - hypershift_metrics
      - systemd_exporter
      - baremetal_hw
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
- name: Find what is installed
  blindspot.openshift.status_info:
  register: installed
"""

RETURN = r"""
roles:
  description:
    - For each installed role, its C(release), C(stack), C(objects), C(is_complete), C(settings) and C(nodes).
    - Each entry of C(nodes) has the C(names) of equal nodes, and their C(version), C(sha256), C(outputs) and
      C(settings). Only the settings that differ from their defaults are listed.
  returned: success
  type: dict
"""
