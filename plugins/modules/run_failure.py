#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
# `make docs` writes the options, from the tables in action/run_failure.py.

DOCUMENTATION = r"""
module: run_failure
short_description: Keep a host's failure until the summary is out
version_added: 0.2.0
description:
  - Ansible ends a playbook when all hosts of a batch have failed, which would skip the summary. So our playbooks rescue
    a failed node, note its failure with this module, and report that failure as their last step.
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster.reads
options:
  result:
    description: The failed result to note. Without it, the host now fails.
    type: dict
"""

EXAMPLES = r"""
- name: Fail with what was noted earlier
  blindspot.openshift.run_failure:
"""

RETURN = r"""
unreachable:
  description: Whether the failure was that the host could not be reached.
  returned: without O(result)
  type: bool
"""
