#!/usr/bin/python
# Copyright (c) The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: telemetry_filter
short_description: Filter a telemetry allow-list to what hosted control planes produce
version_added: 0.1.0
description:
  - Gives the control planes' part of an allow-list, the relabeling that sends it, and the recording rules behind it.
  - Contacts no cluster and changes nothing.
author: The blindspot.openshift maintainers (!UNKNOWN)
requirements: [promql-parser, PyYAML]
attributes:
  check_mode:
    description: Gives the same result in check mode.
    support: full
  diff_mode:
    description: Changes nothing, so has no difference to show.
    support: none
options:
  allow_list:
    description:
      - The text of C(metrics.yaml) in C(openshift-monitoring/telemetry-config), or of that whole ConfigMap.
      - Give this or O(selectors).
    type: str
  selectors:
    description: A list of up to 5,000 PromQL selectors, or a single one.
    type: raw
  prometheus_rules:
    description:
      - The cluster's PrometheusRule objects. Those in C(openshift-*) namespaces override the built-in rules.
    type: list
    elements: dict
    default: []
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
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hypershift.telemetry import allow_list as telemetry_allow_list
from ..module_utils._hypershift.telemetry import remote_write, rules
from ..module_utils._module import run


def filtered(allow_list: str | None, selectors: Any, prometheus_rules: Any) -> dict[str, Any]:
    given = list(telemetry_allow_list.parse(selectors)) if allow_list is None else telemetry_allow_list.read(allow_list)
    telemetry = rules.derive(given, prometheus_rules)
    return {
        "changed": False,
        "selectors": list(telemetry.selectors),
        "dropped": [selector for selector in given if selector not in telemetry.selectors],
        "write_relabel_configs": remote_write.write_relabel_configs(telemetry.selectors),
        "rule_groups": telemetry.groups(),
        "required_metrics": telemetry.required,
        "unusable_rules": telemetry.unusable,
        "warnings": list(telemetry.unreadable),
    }


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "allow_list": {"type": "str"},
            "selectors": {"type": "raw"},  # as a list, Ansible would split one selector at its commas
            "prometheus_rules": {"type": "list", "elements": "dict", "default": []},
        },
        mutually_exclusive=[("allow_list", "selectors")],
        required_one_of=[("allow_list", "selectors")],
        supports_check_mode=True,
    )
    run(module, lambda: filtered(**module.params))


if __name__ == "__main__":
    main()
