#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/baremetal_hw_accept.py.
DOCUMENTATION = r"""
module: baremetal_hw_accept
short_description: Accept hardware changes, which ends their alerts
version_added: 0.2.0
description:
  - The role C(baremetal_hw) alerts about each hardware change until the alert expires. This module ends such alerts
    early, by taking the changes out of the stored baseline. It also works while the collector is down.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.changes
options:
  hosts:
    description: The BareMetalHosts whose changes you accept, each as C(NAME) or C(NAMESPACE/NAME), or
      C(all).
    type: list
    elements: str
  components:
    description: The components whose changes are accepted.
    type: list
    elements: str
    default:
      - system
      - bios
      - cpu
      - memory
      - nic
      - disk
  reset:
    description: Whether to empty those parts of the baseline that cannot be read.
    type: bool
    default: false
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
- name: Accept a new disk
  blindspot.openshift.baremetal_hw_accept:
    hosts: [worker-0]
    components: [disk]
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
changes:
  description: The accepted changes, and the parts of the baseline that were reset.
  returned: success
  type: list
  elements: str
"""
