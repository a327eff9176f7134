#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: role_input
short_description: Read and validate the variables of a role
description:
  - Runs on the controller and contacts no host. It refuses a mistyped name of one of our variables.
  - Without O(role), it names the cluster and chooses the roles for the whole run.
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
options:
  role:
    description: The Windows role.
    type: str
"""

EXAMPLES = r"""
- name: Read the variables
  blindspot.openshift.role_input:
    role: windows_monitoring
  register: input
"""

RETURN = r"""
run:
  description: What the playbook asks for.
  returned: always
  type: dict
cluster_roles:
  description: The selected roles that work on the cluster alone.
  returned: always
  type: list
  elements: str
windows_roles:
  description: The selected roles that work on Windows hosts.
  returned: always
  type: list
  elements: str
forgets_nodes:
  description: Whether this is an uninstall with no Windows host, which removes only the cluster's side.
  returned: always
  type: bool
host:
  description: The host's name and address, its variables without secrets as C(given), and the others' names.
  returned: with O(role)
  type: dict
"""
