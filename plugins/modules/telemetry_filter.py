#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

# `make docs` writes the options, from the tables in action/telemetry_filter.py.
DOCUMENTATION = r"""
module: telemetry_filter
short_description: Filter a telemetry allow-list to what hosted control planes produce
version_added: 0.1.0
description:
  - OpenShift sends Red Hat only the series that match its telemetry allow-list. This module returns the part of such
    a list that hosted control planes have series for, the relabeling with which a remote write sends that part, and
    the recording rules that it needs.
  - Give one of O(allow_list), O(selectors) and O(from_cluster). Only the last contacts a cluster.
  - It needs the Python libraries promql-parser and google-re2 on the controller.
author: The blindspot.openshift maintainers (!UNKNOWN)
extends_documentation_fragment:
  - blindspot.openshift.cluster
  - blindspot.openshift.cluster.reads
options:
  allow_list:
    description: The text of C(metrics.yaml) in C(openshift-monitoring/telemetry-config), or of that whole
      ConfigMap.
    type: str
  selectors:
    description: A list of up to 5,000 PromQL selectors, or a single one.
    type: raw
  prometheus_rules:
    description: The cluster's PrometheusRule objects. Those in C(openshift-*) namespaces override the
      built-in rules.
    type: list
    elements: dict
    default: []
  from_cluster:
    description: Whether to read the allow-list and the PrometheusRules from the cluster.
    type: bool
    default: false
  cluster_id:
    description: The ID that the cluster must have, which is C(spec.clusterID) of its ClusterVersion.
      Any other is refused.
    type: str
"""

EXAMPLES = r"""
- name: Filter an allow-list
  blindspot.openshift.telemetry_filter:
    allow_list: |
      matches:
        - '{__name__="cluster_version"}'
        - '{__name__="code:apiserver_request_total:rate:sum"}'
        - '{__name__="cluster:cpu_usage_cores:sum"}'
  register: telemetry
"""

RETURN = r"""
selectors:
  description: The selectors that a control plane has series for.
  returned: success
  type: list
  elements: str
dropped:
  description: The other selectors.
  returned: success
  type: list
  elements: str
write_relabel_configs:
  description: Relabeling that keeps the series that match RV(selectors) and have an C(_id).
  returned: success
  type: list
  elements: dict
rule_groups:
  description: The recording rules, evaluated per C(_id), as the C(groups) of a PrometheusRule or a rule file.
  returned: success
  type: list
  elements: dict
required_metrics:
  description: The names or patterns that must be scraped, by component.
  returned: success
  type: dict
unusable_rules:
  description: Why an allow-listed series that reads control-plane metrics has no rule, by its name.
  returned: success
  type: dict
unreadable_rules:
  description: A sentence for each needed rule that cannot be parsed.
  returned: success
  type: list
  elements: str
"""
