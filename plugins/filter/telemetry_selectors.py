# Copyright (c) The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: telemetry_selectors
short_description: Read the selectors of a telemetry allow-list
version_added: 0.1.0
description:
  - OpenShift sends Red Hat only the series that match its telemetry allow-list. This filter checks each selector of
    such a list, and returns the selectors in order and without repeats.
requirements: [promql-parser]
options:
  _input:
    description:
      - The text of C(metrics.yaml) in C(openshift-monitoring/telemetry-config), or of that whole ConfigMap.
      - It may have at most 1 MiB and 5,000 selectors.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Read an allow-list
  ansible.builtin.set_fact:
    selectors: "{{ allow_list | blindspot.openshift.telemetry_selectors }}"
  vars:
    allow_list: |
      matches:
        - '{__name__="cluster_version"}'
"""

RETURN = r"""
_value:
  description: The PromQL selectors, as written.
  type: list
  elements: str
"""

from typing import Any, Callable

from ansible.errors import AnsibleFilterError

from ..module_utils._core.errors import BlindspotError
from ..module_utils._hypershift.telemetry import allow_list


def telemetry_selectors(text: Any) -> list[str]:
    try:
        return allow_list.read(text)
    except BlindspotError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"telemetry_selectors": telemetry_selectors}
