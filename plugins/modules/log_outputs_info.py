#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/log_outputs_info.py.
DOCUMENTATION = r"""
module: log_outputs_info
short_description: Find where the logs of Windows nodes should go
version_added: 0.2.0
description:
  - Finds the ClusterLogForwarder whose outputs Windows nodes should send to. If the logs go to the cluster's
    Elasticsearch instead, it finds the settings that you did not give. It checks what it can from the controller,
    such as certificates, logins and write aliases.
  - It returns no secret. If the cluster holds a credential, it returns only where that is.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.options.store
  - blindspot.openshift.cluster.reads
options:
  es_host:
    description: The name or address of Elasticsearch or OpenSearch, as the node reaches it. Without it,
      the role looks for the cluster's own log store.
    type: str
  es_port:
    description: The port of Elasticsearch or OpenSearch. For the cluster's own Elasticsearch, the role
      finds it.
    type: int
    default: 9200
  forwarder:
    description: The ClusterLogForwarder to follow. It is C(auto) for the cluster's only ready one, C(NAMESPACE/NAME),
      a C(spec) written inline, or C(none). If you give the host of an Elasticsearch, C(auto) follows
      no forwarder.
    type: raw
    default: auto
  outputs:
    description: The names of the forwarder's outputs to follow, or C(all). Without it, the role follows
      the outputs of the type C(lokiStack), or all the outputs of an inline C(spec).
    type: list
    elements: str
  pod_metadata:
    description: Whether log records get their pod's labels and their namespace's UID. For that, each
      node's own account may read pods and namespaces.
    type: bool
    default: true
  verify:
    description: Whether to return a fault of the store as one of C(hops), instead of failing.
    type: bool
    default: false
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Find the store of the cluster
  blindspot.openshift.log_outputs_info:
  register: found

- name: Show the outputs
  ansible.builtin.debug:
    msg: "{{ found.outputs }}"
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
outputs:
  description: The C(name) and C(type) of each output. An output of a forwarder also has its C(url).
  returned: success
  type: list
  elements: dict
forwarder:
  description: The value for the option C(forwarder) of M(blindspot.openshift.fluentd_config), which is
    C(NAMESPACE/NAME) or C(none). It is empty for an inline forwarder.
  returned: unless the store is broken
  type: str
followed:
  description: The names of the forwarder's outputs that are followed, for the option C(outputs) of
    M(blindspot.openshift.fluentd_config).
  returned: success
  type: list
  elements: str
store:
  description: This is empty unless the logs go to an Elasticsearch that is not one of a forwarder's outputs. Then it
    has the settings for M(blindspot.openshift.fluentd_config), which are C(host), C(port), C(scheme), C(layout),
    C(product), C(server_name), C(username) and C(from_secrets). C(cluster_only) is true if only a ClusterIP leads to
    the store, and C(hint) says what to try if a node cannot deliver.
  returned: success
  type: dict
status:
  description: What the check found. It does not count as a fault if the controller cannot reach the store.
  returned: unless the store is broken
  type: str
hops:
  description: What the check found, in the form of the findings of M(blindspot.openshift.health_info).
  returned: success
  type: list
  elements: dict
"""
