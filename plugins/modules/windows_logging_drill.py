#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_logging_drill.py.
DOCUMENTATION = r"""
module: windows_logging_drill
short_description: Write a log line on a node, and find it in the store
version_added: 0.2.0
description:
  - A part of the playbook C(acceptance), for a cluster that can be spared. It cleans up afterwards.
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.changes
options:
  output:
    description: One of the outputs that C(log_outputs_info) has returned. Without one, nothing is tried.
    type: dict
  credentials:
    description: The names of the credentials that the node is to have. One that is listed but not given
      stays as the node has it, and one that is given but not listed is ignored. Without this option,
      the given ones count.
    type: list
    elements: str
  es_ca_cert:
    description: 'The CAs to trust for the store, as PEM text or a file on the controller. Without any,
      the public ones that Ruby ships with: Windows'' certificate store is not read. It is secret, so
      it is never shown or recorded.'
    type: str
  es_client_cert:
    description: The client certificate, and any chain after it, as PEM text or a file on the controller.
      It is secret, so it is never shown or recorded.
    type: str
  es_client_key:
    description: That certificate's key, without a passphrase, as PEM text or a file on the controller.
      It is secret, so it is never shown or recorded.
    type: str
  es_password:
    description: That user's password. It is secret, so it is never shown or recorded.
    type: str
  wait:
    description: Whether to wait until the workloads run and their data arrives.
    type: bool
    default: true
  wait_timeout:
    description: The seconds that one wait may take. A Windows service gets at most 120 to come up.
    type: int
    default: 300
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Run the drill
  blindspot.openshift.windows_logging_drill:
"""

RETURN = r"""
summary:
  description: The C(lines) of the summary, a C(query) to try, and why the role was C(skipped) if it was.
  returned: success
  type: dict
"""
