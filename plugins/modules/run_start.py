#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/run_start.py.
DOCUMENTATION = r"""
module: run_start
short_description: Choose the clusters and their roles for one of our playbooks
version_added: 0.2.0
description:
  - Refuses an inventory that Ansible could not read, finds the cluster of each host, and chooses the roles for each
    cluster.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster.reads
options:
  operation:
    description: What the playbook does.
    type: str
    required: true
  role:
    description: The only role, for a role's own playbook.
    type: str
    choices:
      - windows_monitoring
      - windows_logging
      - hypershift_metrics
      - systemd_exporter
      - baremetal_hw
  windows_hosts:
    description: The host pattern of the Windows nodes, given with C(-e). Without it, they are the group
      C(windows), in any letter case.
    type: raw
  batch_size:
    description: How many Windows nodes of each cluster change at a time, given with C(-e). Without it,
      C(upgrade) and C(downgrade) change one at a time, and the other playbooks all at once.
    type: int
  plan_file:
    description: A Markdown file to which a run writes what it changes, or in check mode would change.
    type: str
"""

EXAMPLES = r"""
- name: Start
  blindspot.openshift.run_start:
    operation: install
"""

RETURN = r""""""
