#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: windows_inspect
short_description: Read all that a Windows role needs to know, in one remote call
description:
  - Reads the registry and files only, so it needs neither CIM nor gathered facts.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  upgrade_code:
    description: The UpgradeCode of the products to report, packed as the registry has it.
    type: str
    required: true
  services:
    description: The services to report.
    type: list
    elements: str
    required: true
  folder:
    description: The folder whose files to hash, apart from its sub-folder C(state), and whose readers to list.
    type: str
    required: true
  read:
    description: Text files to return.
    type: list
    elements: str
    default: []
  sizes:
    description: Whether to return the size of each file in the sub-folder C(state).
    type: bool
    default: false
  programs:
    description: Programs to look for on the path.
    type: list
    elements: str
    default: []
  firewall:
    description: A regular expression for the firewall rules to return. The enabled inbound ones come with them.
    type: str
  owned_by_admins:
    description: Folders whose owner to report, unless that is the system, the administrators or the user who logs in.
    type: list
    elements: str
    default: []
  probe:
    description: Fetch C(/metrics) from the node's loopback address.
    type: dict
    suboptions:
      port:
        description: The port.
        type: int
        required: true
      tls:
        description: Whether it speaks TLS.
        type: bool
        default: false
      authorization:
        description: The value of that header.
        type: str
      lines:
        description: A regular expression for the lines to return.
        type: str
        required: true
"""

EXAMPLES = r"""
- name: Look at the exporter
  blindspot.openshift.windows_inspect:
    upgrade_code: B5BE6A662CF141B43A26C5EE6C143380
    services: [windows_exporter]
    folder: C:\Program Files\blindspot\windows_monitoring
"""

RETURN = r"""
services:
  description: The status and the registry values of each service that exists.
  returned: always
  type: dict
"""
