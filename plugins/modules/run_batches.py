#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/run_batches.py.
DOCUMENTATION = r"""
module: run_batches
short_description: Put the Windows nodes of one of our playbooks into batches
version_added: 0.2.0
description:
  - Leaves out the clusters in which a host has failed.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster.reads
options:
  operation:
    description: What the playbook does.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Start
  blindspot.openshift.run_start:
    operation: install
  register: __blindspot_run

- name: Make the batches
  blindspot.openshift.run_batches:
    operation: install
"""

RETURN = r"""
batches:
  description: The hosts of each batch.
  returned: success
  type: list
  elements: list
"""
