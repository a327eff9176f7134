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
  - It needs no cluster, unless O(job), O(lock), O(tls_secret) or O(record_as) is set.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.job
  - blindspot.openshift.options.node
  - blindspot.openshift.cluster.changes
  - blindspot.openshift.options.waiting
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
    description: The installer's SHA-256. You need not give it for the version that this release pins.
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
  flags:
    description: More flags for the exporter, such as C(--collector.process.include=w3wp).
    type: list
    elements: str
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
  state:
    description: C(absent) puts the host back as it was before the first run.
    type: str
    choices:
      - present
      - absent
    default: present
"""

EXAMPLES = r"""
- name: Run the exporter, and let one network reach it
  blindspot.openshift.win_exporter:
    msi_url: "{{ windows_monitoring_msi_url | default(omit) }}"  # only if you have your own mirror
    allowed_sources: [192.0.2.0/24]
"""

RETURN = r"""
job:
  description: The finished job, for M(blindspot.openshift.windows_register) or M(blindspot.openshift.health_info).
  returned: with O(job)
  type: dict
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
