# Copyright (c) The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: telemetry_relabel_configs
short_description: Turn PromQL selectors into the relabeling of a remote write
version_added: 0.1.0
description:
  - Gives C(writeRelabelConfigs) that keep exactly the series that match a selector, with their labels unchanged.
  - With an empty list of selectors, they keep nothing. Labels that start with C(__tmp_blindspot_) are reserved,
    because the relabeling steps use them.
requirements: [promql-parser]
options:
  _input:
    description: Up to 5,000 PromQL selectors.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Describe a remote write for firing alerts and the cluster's version
  ansible.builtin.set_fact:
    remote_write:
      url: https://metrics.example.com/api/v1/write
      writeRelabelConfigs: "{{ selectors | blindspot.openshift.telemetry_relabel_configs }}"
  vars:
    selectors:
      - '{__name__="ALERTS", alertstate="firing", severity!="info"}'
      - cluster_version
"""

RETURN = r"""
_value:
  description: Relabeling steps, as prometheus-operator spells them.
  type: list
  elements: dict
"""

from typing import Any, Callable

from ansible.errors import AnsibleFilterError

from ..module_utils._core.errors import BlindspotError
from ..module_utils._hypershift.telemetry import remote_write


def telemetry_relabel_configs(selectors: Any) -> list[dict[str, Any]]:
    try:
        return remote_write.telemetry_relabel_configs(selectors)
    except BlindspotError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"telemetry_relabel_configs": telemetry_relabel_configs}
