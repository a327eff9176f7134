# Copyright (c) The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: control_plane_selectors
short_description: Keep the selectors that a hosted control plane has series for
version_added: 0.1.0
description:
  - Keeps a selector if a component of a hosted control plane serves a matching metric, or if a recording rule makes
    one from such metrics alone.
requirements: [promql-parser]
options:
  _input:
    description: Up to 5,000 PromQL selectors.
    type: list
    elements: str
    required: true
  prometheus_rules:
    description:
      - The cluster's PrometheusRule objects. Those in C(openshift-*) namespaces override the built-in rules.
    type: list
    elements: dict
    default: []
"""

EXAMPLES = r"""
- name: Leave out what only worker nodes produce
  ansible.builtin.set_fact:
    kept: "{{ ['cluster_version', 'cluster:cpu_usage_cores:sum'] | blindspot.openshift.control_plane_selectors }}"
"""

RETURN = r"""
_value:
  description: The remaining selectors, as written.
  type: list
  elements: str
"""

from typing import Any, Callable

from ansible.errors import AnsibleFilterError

from ..module_utils._core.errors import BlindspotError
from ..module_utils._hypershift.telemetry import rules


def control_plane_selectors(selectors: Any, prometheus_rules: Any = ()) -> list[str]:
    try:
        return list(rules.derive(selectors, prometheus_rules).selectors)
    except BlindspotError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"control_plane_selectors": control_plane_selectors}
