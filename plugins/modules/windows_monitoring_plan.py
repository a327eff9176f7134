#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_monitoring_plan.py.
DOCUMENTATION = r"""
module: windows_monitoring_plan
short_description: Decide what the role windows_monitoring does with one host
version_added: 0.2.0
description:
  - This step of the role C(windows_monitoring) checks the role's variables, and decides the host's job, such as to
    install, to remove or to skip. The options are those variables without their prefix. For C(upgrade), C(downgrade)
    and C(verify), it adds the settings that the host was installed with.
  - If you name an installer, it downloads it, so that a wrong one is refused before anything changes. It does not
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
    description: The address that Prometheus scrapes. Set it for each host. Without it, the role uses
      the Node's InternalIP. Its reset is guarded.
    type: str
  msi_url:
    description: The installer, as a URL or a file on the controller. In it, C({version}) is replaced
      by the version, and C({name}) by C(windows_exporter) or C(wmi_exporter). Without it, the installer
      comes from the exporter's release on GitHub.
    type: str
  version:
    description: The exporter's version, 0.9.0 or newer. A short version such as C(0.31) means the last
      release of that series. Without it, the version is that of the MSI that you name, or else the one
      that this release pins. Its reset is guarded.
    type: str
  checksum:
    description: The installer's SHA-256. You need not give it for the default URL and version.
    type: str
  port:
    description: The exporter's port. Its reset is guarded.
    type: int
    default: 9182
  collectors:
    description: The exporter's collectors. The word C(defaults) stands for the exporter's own defaults,
      plus C(memory) and C(container). Its reset is guarded.
    type: list
    elements: str
    default:
      - defaults
  allowed_sources:
    description: The networks that the firewall admits. Without it, the cluster's node and pod networks.
      Its reset is guarded.
    type: list
    elements: str
  tls:
    description: Whether to serve HTTPS, with a certificate from the service CA. Its reset is guarded.
    type: bool
    default: false
  alerts:
    description: Whether to add alerts about the disks and the memory of all Windows nodes.
    type: bool
    default: false
  install:
    description: Whether to install the exporter on the node. With C(false), the role only adds or removes
      the node's target in Prometheus, and never contacts the node. Its reset is guarded.
    type: bool
    default: true
  node_info:
    description: What C(windows_node_info) has returned for this host.
    type: dict
    required: true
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
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
job:
  description: What the later steps need to know about this host.
  returned: success
  type: dict
settings:
  description: The settings that apply to the host, without secrets. A null value stands for the default.
  returned: success
  type: dict
contacts_node:
  description: Whether there is anything to do or to look at on the host.
  returned: success
  type: bool
configures_node:
  description: Whether the work on the host needs RV(settings). A removal does not.
  returned: success
  type: bool
needs_preparing:
  description: Whether M(blindspot.openshift.windows_prepare) has to make something first.
  returned: success
  type: bool
state:
  description: The value for the option C(state) of the module that works on the host.
  returned: success
  type: str
verify:
  description: The value for the option C(verify) of the module that works on the host.
  returned: success
  type: bool
record_as:
  description: The value for the option C(record_as) of the module that works on the host.
  returned: success
  type: dict
scratch_dir:
  description: A private folder on the controller for this host, which is deleted when the run ends.
  returned: success
  type: str
"""
