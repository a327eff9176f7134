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
  - blindspot.openshift.options.plan
  - blindspot.openshift.cluster.reads
  - blindspot.openshift.options.role
  - blindspot.openshift.options.waiting
options:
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
    description: The installer's SHA-256. You need not give it for the version that this release pins.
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
  flags:
    description: More flags for the exporter, such as C(--collector.process.include=w3wp). Its reset is
      guarded.
    type: list
    elements: str
  tls:
    description: Whether to serve HTTPS, with a certificate from the service CA, and to ask for a generated
      password. Without it, an exporter before 0.16 and a node that is only registered are scraped over
      plain HTTP. Its reset is guarded.
    type: bool
    default: true
  alerts:
    description: Whether to add alerts about the disks and the memory of all Windows nodes.
    type: bool
    default: false
  install:
    description: Whether to install the exporter on the node. With C(false), the role only adds or removes
      the node's target in Prometheus, and never contacts the node. Its reset is guarded.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Decide the job
  blindspot.openshift.windows_monitoring_plan:
    operation: upgrade
  register: plan
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
job:
  description: The value for the option C(job) of the later steps. It holds no secret, and lasts for this run.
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
  description: The value for the option C(record_as) of the module that works on the host. It is null for a known node.
  returned: success
  type: dict
scratch_dir:
  description: A private folder on the controller for this host, which is deleted when the run ends.
  returned: success
  type: str
"""
