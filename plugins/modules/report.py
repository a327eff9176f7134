#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: report
short_description: Print the summary or the findings that end a playbook
description:
  - Collects what the roles have registered. After C(verify), it returns what each broken host fails with.
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
options:
  planned:
    description: Print which versions are about to move, instead of what was done.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Sum up
  blindspot.openshift.report:
"""

RETURN = r"""
hops:
  description: Each hop's role, subject, name, state, detail and fix.
  returned: after C(verify)
  type: list
  elements: dict
"""
