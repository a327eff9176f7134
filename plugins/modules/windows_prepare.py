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
  - Otherwise it also makes the certificate or the token that the nodes are about to be given.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.jobs
  - blindspot.openshift.cluster.changes
options:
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
- name: Decide the job
  blindspot.openshift.windows_monitoring_plan:
    install: false
  register: plan

- name: Check the jobs of all hosts
  blindspot.openshift.windows_prepare:
    jobs: "{{ query('blindspot.openshift.jobs', 'plan') }}"
    validate_only: true
  run_once: true
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
contacts_nodes:
  description: Whether any of the jobs has work on its node.
  returned: success, without O(validate_only)
  type: bool
moves:
  description: The versions that this run changes.
  returned: success
  type: list
  elements: str
"""
