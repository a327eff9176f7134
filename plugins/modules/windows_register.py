#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/windows_register.py.
DOCUMENTATION = r"""
module: windows_register
short_description: Register Windows nodes in the cluster
version_added: 0.2.0
description:
  - This is the last step of a Windows role. For the hosts whose jobs have succeeded, it updates the role's objects in
    the cluster and its record, which is the ConfigMap that lists what is installed. Then it waits for their data.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.jobs
  - blindspot.openshift.cluster.changes
  - blindspot.openshift.options.waiting
options:
  role:
    description: The role whose record and objects change.
    type: str
    choices:
      - windows_monitoring
      - windows_logging
    required: true
  state:
    description: C(present) registers or unregisters each host as its job says, or renders the objects
      if that is the jobs' operation. The other two take no jobs. C(absent) removes the cluster's side
      for all nodes, which keep their software. C(current) drops the nodes that have left the cluster,
      and follows the others' addresses.
    type: str
    choices:
      - present
      - absent
      - current
    default: present
  prepared:
    description: The C(changes_by_cluster) that C(windows_prepare) has returned, for the summary.
    type: dict
  is_last_batch:
    description: Whether no more hosts follow, so that the objects should now be complete.
    type: bool
    default: true
  journal:
    description: 'For our playbooks: whether to keep the result for their summary.'
    type: bool
    default: false
  objects:
    description: Who applies the cluster's objects. With C(applied), the playbooks do. With C(external),
      a GitOps tool applies what C(render) has written. If it is not given, the playbooks other than C(install)
      keep the recorded way.
    type: str
    choices:
      - applied
      - external
    default: applied
  render_dir:
    description: The folder on the controller into which C(render) writes. Each cluster needs its own.
    type: str
  render_merge:
    description: Your own file for each shared ConfigMap, by the ConfigMap's name. C(render) merges our
      keys into it.
    type: dict
  render_source:
    description: 'Where Argo CD finds the rendered folder: the repository''s C(url), and optionally the
      C(path) in it and the C(revision). Without them, they are the folder''s path in its Git checkout,
      and C(HEAD).'
    type: dict
  forget_nodes:
    description: The Windows nodes that have left the cluster and whose machines are destroyed, or C(all).
      No run then warns of what we had put on them.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Decide the job
  blindspot.openshift.windows_monitoring_plan:
    install: false
  register: plan

- name: Have Prometheus scrape an exporter that runs already
  blindspot.openshift.windows_register:
    role: windows_monitoring
    jobs: "{{ query('blindspot.openshift.jobs', 'plan') }}"
  run_once: true
"""

RETURN = r"""
cluster:
  description: The cluster that was reached. C(server) is its API address, and C(id) is its ID.
  returned: success
  type: dict
changes:
  description: What was changed in the cluster.
  returned: success
  type: list
  elements: str
summary:
  description: The summary for people. C(lines) has its text, and C(query) has a query to try. If the role was
    skipped, C(skipped) says why.
  returned: success
  type: dict
review:
  description: The short list of what changes, with which the diff starts.
  returned: in diff mode
  type: list
  elements: str
render_again:
  description: Whether the cluster differs from what C(render) would write now. It is false unless a GitOps tool applies
    the objects.
  returned: after a change, or a check for one
  type: bool
secrets:
  description: The Secrets that the rendered objects need, each with its C(namespace), C(name) and C(keys).
  returned: after rendering
  type: list
  elements: dict
"""
