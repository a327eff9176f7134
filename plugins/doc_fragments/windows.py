# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    # For the task that works on one node.
    DOCUMENTATION = r"""
options:
  job:
    description: This host's job, from the step V(plan) of the role's cluster module.
    type: dict
    required: true
"""

    FLEET = r"""
options:
  step:
    description:
      - V(plan) validates input and permissions, and returns a job for each host.
      - V(prepare) makes what the nodes need from the cluster, such as a certificate.
      - V(record) applies the objects for the jobs that succeeded.
      - V(forget) removes the cluster's side for all nodes.
      - V(verify) follows the data from the nodes to the store.
    type: str
    required: true
    choices: [plan, prepare, record, forget, verify]
  hosts:
    description: For V(plan), each host as M(blindspot.openshift.role_input) returns it.
    type: list
    elements: dict
    default: []
  jobs:
    description: For the other steps, the jobs.
    type: list
    elements: dict
    default: []
"""
