#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_node_info.py.
DOCUMENTATION = r"""
module: windows_node_info
short_description: Find the Node that a Windows host stands for
version_added: 0.2.0
description:
  - Compares the name of the host and the address of its connection with the names and addresses of the Nodes. It
    does not contact the host.
  - It fails if more than one Node matches.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.reads
options:
  node_name:
    description: The Node's name. With it, nothing else is compared.
    type: str
  node_ip:
    description: An address of the Node, beside the host's name and the connection's address.
    type: str
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Find the Node
  blindspot.openshift.windows_node_info:
  register: found

- name: Show its address
  ansible.builtin.debug:
    msg: "{{ found.node.ip }}"
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
node:
  description: The Node's C(name), C(ip), C(aliases), C(runtime) and C(runtime_version). C(windows) says whether it
    runs Windows, and C(wmco) whether the Windows Machine Config Operator manages it. It is null if no Node matches.
  returned: success
  type: dict
address:
  description: The address of the connection, where that is not the name of the host.
  returned: success
  type: str
hint:
  description: If no Node matches, a sentence that says which one you may have meant.
  returned: success
  type: str
"""
