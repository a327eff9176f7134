#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/health_info.py.
DOCUMENTATION = r"""
module: health_info
short_description: Follow the data of each role to its store
version_added: 0.2.0
description:
  - Checks each step, or hop, on the way from a role's data to its store. It returns the same findings as the playbook
    C(verify), but does not fail if a hop is broken.
  - For a Windows role, it checks only what is in the cluster. With O(jobs), it adds what earlier tasks found on the
    nodes.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.jobs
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
  required:
    description: The roles for which it is a fault not to be installed.
    type: list
    elements: str
    default: []
  journal:
    description: 'For our playbooks: whether to keep the result for their summary.'
    type: bool
    default: false
  objects:
    description: Who applies the cluster's objects. With C(applied), the playbooks do. With C(external),
      a GitOps tool applies what C(render) has written. If it is not given, the playbooks other than C(install)
      keep the recorded way.
    type: str
    choices:
      - applied
      - external
    default: applied
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Look at two roles
  blindspot.openshift.health_info:
    roles: [systemd_exporter, baremetal_hw]
  register: health

- name: Stop if one is broken
  ansible.builtin.fail:
    msg: "{{ health.problem }}"
  when: health.problem != ''
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
installed:
  description: For each role, the C(release) that installed it and the program's version on each node. It is empty for
    a role that is not installed.
  returned: success
  type: dict
hops:
  description: The findings, each with its C(role), C(subject), C(hop), C(state), C(detail) and C(fix).
  returned: success
  type: list
  elements: dict
problem:
  description: A message about the first broken hops. It is empty if there are none.
  returned: success
  type: str
problems:
  description: Such a message for each host of O(jobs) that a broken hop concerns.
  returned: success
  type: dict
"""
