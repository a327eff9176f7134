#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/win_exporter.py.
DOCUMENTATION = r"""
module: win_exporter
short_description: Install, change or remove windows_exporter on a Windows host
version_added: 0.2.0
description:
  - Installs, upgrades, downgrades, configures or removes the exporter, with its firewall rule. The installer is
    downloaded on the controller.
  - If the service does not come up healthy, the host goes back to its earlier version and configuration. An
    unchanged host costs one remote call.
  - It needs no cluster, unless O(tls_secret) or O(record_as) is set.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.changes
options:
  msi_url:
    description: The installer, as a URL or a file on the controller. In it, C({version}) is replaced
      by the version, and C({name}) by C(windows_exporter) or C(wmi_exporter). Without it, the installer
      comes from the exporter's release on GitHub.
    type: str
  version:
    description: The exporter's version, 0.9.0 or newer. A short version such as C(0.31) means the last
      release of that series. Without it, the version is that of the MSI that you name, or else the one
      that this release pins.
    type: str
  checksum:
    description: The installer's SHA-256. You need not give it for the default URL and version.
    type: str
  port:
    description: The exporter's port.
    type: int
    default: 9182
  collectors:
    description: The exporter's collectors. The word C(defaults) stands for the exporter's own defaults,
      plus C(memory) and C(container).
    type: list
    elements: str
    default:
      - defaults
  allowed_sources:
    description: The networks that the firewall admits. Without any, the port stays closed.
    type: list
    elements: str
  tls:
    description: Whether to serve HTTPS, with C(tls_cert) and C(tls_key) or with C(tls_secret).
    type: bool
    default: false
  tls_cert:
    description: The exporter's certificate, as PEM text.
    type: str
  tls_key:
    description: That certificate's key, as PEM text. It is secret, so it is never shown or recorded.
    type: str
  tls_secret:
    description: In place of those two, a TLS Secret in the cluster, as C(NAMESPACE/NAME).
    type: str
  state:
    description: C(absent) puts the host back as it was before the first run.
    type: str
    choices:
      - present
      - absent
    default: present
  verify:
    description: Whether to change nothing, and return the findings about the host as C(hops).
    type: bool
    default: false
  record_as:
    description: 'For the roles: what the role''s plan returns under this name. With it, the host changes
      only while that plan is current, and the cluster''s record follows each change at once.'
    type: dict
  lock:
    description: 'For the roles: a Lease in the cluster to hold while the host changes, so that runs take
      turns.'
    type: str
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
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Run the exporter, and let one network reach it
  blindspot.openshift.win_exporter:
    msi_url: "{{ windows_monitoring_msi_url | default(omit) }}"  # only if you have your own mirror
    allowed_sources: [192.0.2.0/24]
"""

RETURN = r"""
changes:
  description: What was done on the host.
  returned: unless O(verify=true)
  type: list
  elements: str
reboot_required:
  description: Whether the installer asks for a reboot. The module never reboots the host.
  returned: success
  type: bool
hops:
  description: The findings about the host. Each has the name of the check as C(hop), and a C(state), a C(detail) and
    a C(fix).
  returned: with O(verify=true)
  type: list
  elements: dict
left_alone:
  description: Why nothing was done.
  returned: where the Windows Machine Config Operator runs the exporter
  type: str
review:
  description: The short list of what changes, with which the diff starts.
  returned: in diff mode
  type: list
  elements: str
"""
