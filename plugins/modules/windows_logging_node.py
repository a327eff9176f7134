#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: windows_logging_node
short_description: The node's side of the role windows_logging
description:
  - Installs, configures, probes or removes fluentd. If a change does not come up healthy, it is undone.
  - Internal. Use the role, whose variables are the stable interface.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.run
  - blindspot.openshift.windows
options:
  step:
    description:
      - V(job) carries out the job.
      - V(preflight) only checks the certificates and the store, from the controller.
      - V(acceptance) writes a log line on the node, finds it in the store, and removes the file.
    type: str
    choices: [job, preflight, acceptance]
    default: job
"""

EXAMPLES = r"""
- name: Read the variables
  blindspot.openshift.role_input:
    role: windows_logging
  register: input

- name: Ask the cluster what is to be done
  blindspot.openshift.windows_logging_cluster:
    step: plan
    run: "{{ input.run }}"
    hosts: ["{{ input.host }}"]
  delegate_to: localhost
  register: plan

- name: Carry out this host's job
  blindspot.openshift.windows_logging_node:
    run: "{{ input.run }}"
    job: "{{ plan.jobs[inventory_hostname] }}"
"""

RETURN = r"""
job:
  description: The job, with its changes or findings.
  returned: success
  type: dict
"""
