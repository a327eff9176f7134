# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: jobs
short_description: The jobs of the Windows hosts in the play's present batch
version_added: 0.3.0
description:
  - Gives the option C(jobs) of the modules that work for all hosts at once.
  - It includes the job of a host whose plan has failed, so that the other hosts of that cluster are refused too.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  _terms:
    description: The variables in which the hosts have registered their steps. The first one that has a job counts.
    type: list
    elements: str
"""

RETURN = r"""
_raw:
  description: One job for each host that has one.
  type: list
  elements: dict
"""

from typing import Any

from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[Any]:
        failed = sorted({*variables["ansible_play_hosts_all"]} - {*variables["ansible_play_hosts"]})
        jobs = []
        for host in [*variables["ansible_play_batch"], *failed]:
            own = variables["hostvars"][host]
            result = next((found for name in terms if "job" in (found := own.get(name, {}))), None)
            if result and (host not in failed or result.get("failed")):
                jobs.append(result["job"])
        return jobs
