#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_logging_resend.py.
DOCUMENTATION = r"""
module: windows_logging_resend
short_description: Send the log records that a Windows node has set aside again
version_added: 0.3.0
description:
  - The records pass the filters that are in force on the node. The module waits until they have arrived, and fails if
    some are still set aside then.
  - It needs no cluster, and does not restart fluentd.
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
- name: Send the records that were set aside
  blindspot.openshift.windows_logging_resend:
    wait_timeout: 600
"""

RETURN = r"""
summary:
  description: The summary for people. C(lines) has its text. If the host does not have the role, C(skipped) says so.
  returned: success
  type: dict
"""
