#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/baremetal_hw.py.
DOCUMENTATION = r"""
module: baremetal_hw
short_description: Report bare-metal hardware, and alert when it changes
version_added: 0.2.0
description:
  - Reports the hardware of each BareMetalHost in Prometheus. It runs a collector that reads the hosts' inspection
    data, and on each node a daemon that reads the live hardware.
  - The options are the variables of the role C(baremetal_hw), without that prefix. Error messages use the full names
    of the variables.
  - It checks all input and permissions before its first write. It runs once for each cluster, however many hosts of
    the play belong to it.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.options.cluster_role
  - blindspot.openshift.cluster.changes
  - blindspot.openshift.options.role
  - blindspot.openshift.options.waiting
options:
  daemon:
    description: Whether to run C(metal3-daemon), which reads the live hardware, on every Linux node.
      Its reset is guarded.
    type: bool
    default: true
  daemon_port:
    description: The port on each node where Prometheus checks on the daemon. Its reset is guarded.
    type: int
    default: 9769
  update_hosts:
    description: Whether to write the live hardware into each running BareMetalHost's inspection data.
      That also disables the host's inspection. Its reset is guarded.
    type: bool
    default: false
  alert_duration:
    description: How long the alert about a change fires, unless you accept the change. Give a unit, as
      in C(90m) or C(7d).
    type: str
    default: 24h
  ignored_addresses:
    description: Addresses or networks that the daemon leaves out, besides the virtual IPs that it recognises.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Alert for a week about each hardware change
  blindspot.openshift.baremetal_hw:
    alert_duration: 7d
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
changes:
  description: What was changed in the cluster.
  returned: unless the role is skipped or only validated
  type: list
  elements: str
moves:
  description: The versions that this run changes.
  returned: success
  type: list
  elements: str
summary:
  description: The summary for people. C(lines) has its text, and C(query) has a query to try. If the role was
    skipped, C(skipped) says why.
  returned: unless only validated
  type: dict
review:
  description: The short list of what changes, with which the diff starts.
  returned: in diff mode
  type: list
  elements: str
render_again:
  description: Whether the cluster differs from what C(render) would write now. It is false unless a GitOps tool applies
    the objects.
  returned: after a change, or a check for one
  type: bool
secrets:
  description: The Secrets that the rendered objects need, each with its C(namespace), C(name) and C(keys).
  returned: after rendering
  type: list
  elements: dict
"""
