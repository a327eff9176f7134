#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_prepare.py.
DOCUMENTATION = r"""
module: windows_prepare
short_description: Prepare the cluster for the work on its Windows nodes
version_added: 0.2.0
description:
  - With O(validate_only), it checks the jobs that a plan module, such as
    M(blindspot.openshift.windows_monitoring_plan), has decided for the hosts. It fails if two hosts stand for one
    Node, if a permission is missing, or if the settings of any host of the cluster were refused.
  - Otherwise it makes the certificate or the token that the nodes are about to be given.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.changes
options:
  steps:
    description: The names of the variables in which each host has registered the results of the role's
      earlier steps. The hosts of the batch that belong to one cluster are handled together.
    type: list
    elements: str
    required: true
  validate_only:
    description: Whether to stop after checking the input and the permissions.
    type: bool
    default: false
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Find the Node
  blindspot.openshift.windows_node_info:
  register: node

- name: Decide the job
  blindspot.openshift.windows_monitoring_plan:
    node_info: "{{ node }}"
    install: false
  register: plan

- name: Check the jobs of all hosts
  blindspot.openshift.windows_prepare:
    steps: [node, plan]
    validate_only: true
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
moves:
  description: The versions that this run changes.
  returned: for one host of each cluster
  type: list
  elements: str
"""
