#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/systemd_exporter.py.
DOCUMENTATION = r"""
module: systemd_exporter
short_description: Show restarts of systemd units in cluster monitoring
version_added: 0.2.0
description:
  - Runs an exporter on every Linux node, in its own DaemonSet or as a side-car of node-exporter, and waits for its
    data.
  - The options are the variables of the role C(systemd_exporter), without that prefix. Error messages use the full
    names of the variables.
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
  mode:
    description: Whether the exporter runs in its own C(daemonset), or as a C(sidecar) in node-exporter.
      C(auto) chooses C(sidecar) only if someone else has already made the cluster monitoring operator
      unmanaged.
    type: str
    choices:
      - auto
      - daemonset
      - sidecar
    default: auto
  units:
    description: The units to watch. The word C(defaults) stands for 15 core units, as in C([defaults,
      ovs-vswitchd]). Its reset is guarded.
    type: list
    elements: str
    default:
      - defaults
  image:
    description: An image of the upstream systemd_exporter, version 0.2.0 or newer, to read systemd in
      place of our program. Its reset is guarded.
    type: str
  image_version:
    description: The version of the upstream image, which decides its flags. Without it, the role takes
      the version from the image's tag. Its reset is guarded.
    type: str
  alerts:
    description: Whether to add an alert about units that keep restarting.
    type: bool
    default: false
  unmanage_cmo:
    description: Whether the mode C(sidecar) may make the cluster monitoring operator unmanaged, and stop
      it. That is unsupported, blocks cluster upgrades, and makes C(hypershift_metrics) refuse to change
      that operator's configuration.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Watch the usual units and Open vSwitch
  blindspot.openshift.systemd_exporter:
    units: [defaults, ovs-vswitchd]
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
