#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_logging_drill.py.
DOCUMENTATION = r"""
module: windows_logging_drill
short_description: Write a log line on a node, and find it in the store
version_added: 0.2.0
description:
  - This is a part of the playbook C(acceptance), and is meant for a cluster that you can spare. It cleans up
    afterwards.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.job
  - blindspot.openshift.cluster.changes
options:
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Read how the host was installed
  blindspot.openshift.windows_logging_plan:
    operation: verify
  register: plan

- name: Try it
  blindspot.openshift.windows_logging_drill:
    job: "{{ plan.job }}"
"""

RETURN = r"""
summary:
  description: The summary for people. C(lines) has its text, and C(query) has a query to try. If the role was
    skipped, C(skipped) says why.
  returned: success
  type: dict
"""
