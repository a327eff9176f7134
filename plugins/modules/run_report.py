#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/run_report.py.
DOCUMENTATION = r"""
module: run_report
short_description: Gather the summary or the findings of one of our playbooks
version_added: 0.2.0
description:
  - Collects, by cluster, the results of the roles' steps.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster.reads
options:
  planned:
    description: Whether to list the versions that are about to move, instead of what was done.
    type: bool
    default: false
  verify_json:
    description: A file to which C(verify) also writes its findings, as JSON.
    type: str
  verify_html:
    description: A file to which C(verify) also writes its findings, as one HTML page.
    type: str
  verify_show:
    description: Which findings C(verify) prints. The files have all.
    type: str
    choices:
      - all
      - problems
    default: all
  status_json:
    description: A file to which C(status) also writes its findings, as JSON.
    type: str
  plan_file:
    description: A Markdown file to which a run writes what it changes, or in check mode would change.
    type: str
"""

EXAMPLES = r"""
- name: Sum up
  blindspot.openshift.run_report:
"""

RETURN = r"""
lines:
  description: The text for people.
  returned: success
  type: list
  elements: str
clusters:
  description: What RV(lines) says, as data for each cluster.
  returned: unless O(planned=true)
  type: list
  elements: dict
"""
