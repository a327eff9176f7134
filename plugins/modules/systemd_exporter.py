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
  - blindspot.openshift.cluster.changes
options:
  state:
    description: Whether to install the role or to remove it.
    type: str
    choices:
      - present
      - absent
    default: present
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
  operation:
    description: C(install) resets the settings that are not given, and refuses to if they are guarded.
      C(upgrade) and C(downgrade) keep them as they were installed, and each refuses the other's direction.
      C(reconcile) goes by the recorded settings and versions alone. C(render) decides as C(install) does,
      but writes files and only reads the cluster.
    type: str
    choices:
      - install
      - upgrade
      - downgrade
      - reconcile
      - uninstall
      - render
    default: install
  validate_only:
    description: Whether to stop after checking the input and the permissions.
    type: bool
    default: false
  required:
    description: Whether to fail, instead of skipping, where the role does not apply.
    type: bool
    default: true
  tools_image:
    description: The image with Python 3.9 or newer that our pods run on. Without it, they use the cluster's
      C(openshift/tools), which is new enough from OpenShift 4.16.
    type: str
  wait:
    description: Whether to wait until the workloads run and their data arrives.
    type: bool
    default: true
  wait_timeout:
    description: The seconds that one wait may take. A Windows service gets at most 120 to come up.
    type: int
    default: 300
  objects:
    description: Who applies the cluster's objects. With C(applied), the playbooks do. With C(external),
      a GitOps tool applies what C(render) has written. If it is not given, the playbooks other than C(install)
      keep the recorded way. Its reset is guarded.
    type: str
    choices:
      - applied
      - external
    default: applied
  reset:
    description: The guarded settings that this run may return to their defaults, as the names of their
      variables, or C(all).
    type: list
    elements: str
  render_dir:
    description: The folder on the controller into which C(render) writes. Each cluster needs its own.
    type: str
  render_merge:
    description: Your own file for each shared ConfigMap, by the ConfigMap's name. C(render) merges our
      keys into it.
    type: dict
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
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
