#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_monitoring_plan.py.
DOCUMENTATION = r"""
module: windows_monitoring_plan
short_description: Decide what the role windows_monitoring does with one host
version_added: 0.2.0
description:
  - Checks the variables of the role C(windows_monitoring), whose names without the prefix are its options. For an
    upgrade, a downgrade or a check, it adds the settings that the host was installed with.
  - It fetches an installer that is named, so that a wrong one is refused before anything changes. It does not
    contact the host.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.reads
options:
  state:
    description: Whether to install the role or to remove it.
    type: str
    choices:
      - present
      - absent
    default: present
  node_name:
    description: The host's Node. Without it, the one that matches the host's name or address.
    type: str
  node_ip:
    description: The address to scrape, set for each host. Without it, the Node's InternalIP.
    type: str
  msi_url:
    description: The installer, as a URL or a file on the controller. C({version}) and C({name}) (C(windows_exporter)
      or C(wmi_exporter)) are filled in. Without it, the exporter's release on GitHub.
    type: str
  version:
    description: The exporter's version, from 0.9.0. A line such as C(0.31) means its last release. Without
      it, the MSI's own, or else the one that this release pins.
    type: str
  checksum:
    description: The installer's SHA-256. For the default URL and version, this release knows it.
    type: str
  port:
    description: The exporter's port.
    type: int
    default: 9182
  collectors:
    description: The exporter's collectors. The word C(defaults) stands for the exporter's own, with C(memory)
      and C(container).
    type: list
    elements: str
    default:
      - defaults
  allowed_sources:
    description: The networks that the firewall admits. Without it, the cluster's node and pod networks.
    type: list
    elements: str
  tls:
    description: Whether to serve HTTPS, with a certificate from the service CA.
    type: bool
    default: false
  alerts:
    description: Whether to add alerts about the disks and the memory of all Windows nodes.
    type: bool
    default: false
  install:
    description: C(false) only registers or unregisters the node, and never contacts it.
    type: bool
    default: true
  node_info:
    description: What C(windows_node_info) has returned for this host.
    type: dict
    required: true
  operation:
    description: C(install) resets the settings that are not given. C(upgrade) and C(downgrade) keep them
      as they were installed, and each refuses the other's direction. C(reconcile) goes by the recorded
      settings and versions alone. C(render) decides as C(install) does, but writes files and only reads
      the cluster.
    type: str
    choices:
      - install
      - upgrade
      - downgrade
      - reconcile
      - uninstall
      - render
      - verify
    default: install
  required:
    description: Whether to fail, instead of skipping, where the role does not apply.
    type: bool
    default: true
  limited:
    description: Whether the run has only some of the nodes, and so must leave the others alone.
    type: bool
    default: false
  wait:
    description: Whether to wait until the workloads run and their data arrives.
    type: bool
    default: true
  wait_timeout:
    description: The seconds that one wait may take. A Windows service gets at most 120 to come up.
    type: int
    default: 300
  cache_dir:
    description: Where installers with a checksum are kept.
    type: str
    default: ~/.cache/blindspot.openshift
  installers_dir:
    description: A folder whose files are used in place of URLs that end in their names.
    type: str
  objects:
    description: Who applies the cluster's objects. With C(applied), the playbooks do. With C(external),
      a GitOps tool applies what C(render) has written. If it is not given, only C(install) takes the
      default, and the other playbooks keep the recorded way.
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
- name: Find the Node
  blindspot.openshift.windows_node_info:
  register: node

- name: Decide the job
  blindspot.openshift.windows_monitoring_plan:
    node_info: "{{ node }}"
    operation: upgrade
  register: plan
"""

RETURN = r"""
cluster:
  description: The API address of the cluster as C(server), and its C(id).
  returned: success
  type: dict
job:
  description: What the later steps need to know about this host.
  returned: success
  type: dict
settings:
  description: The settings in force, without secrets. Null stands for the default.
  returned: success
  type: dict
contacts_node:
  description: Whether there is anything to do or to look at on the host.
  returned: success
  type: bool
configures_node:
  description: Whether that needs the settings, which a removal does not.
  returned: success
  type: bool
needs_preparing:
  description: Whether M(blindspot.openshift.windows_prepare) has to make something first.
  returned: success
  type: bool
state:
  description: The option of that name for the module that works on the host.
  returned: success
  type: str
verify:
  description: Likewise.
  returned: success
  type: bool
record_as:
  description: Likewise. Null for a node that the record knows.
  returned: success
  type: dict
scratch_dir:
  description: A private folder on the controller for this host, which goes when the run ends.
  returned: success
  type: str
"""
