# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: run
short_description: The groups of hosts for the plays of the collection's playbooks
description:
  - Internal. It reads what M(blindspot.openshift.run_start) has found, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  _terms:
    description:
      - V(hosts), a role and one of its steps give that play's pattern. V(batches) in place of V(hosts) gives its sizes.
      - V(everyone), V(speaker), V(moving) and V(failed) give the patterns of the plays around those.
      - V(host) gives the host's C(cluster_id), its C(optional), C(required) and C(verified) roles, and a C(throttle).
    type: list
    elements: str
"""

RETURN = r"""
_raw:
  description: One pattern, the sizes, or one mapping.
  type: list
"""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._core.errors import InputError
from ..module_utils._core.run import VERSION_MOVES
from ..module_utils._lifecycle.selection import CLUSTERS_GROUP
from ..plugin_utils import _inventory, _journal

_TITLES = {
    "check": "check the settings and the permissions",
    "main": "change the cluster",
    "without_nodes": "follow the cluster's nodes",
    "apply": "change the nodes",
    "findings": "look at the nodes",
    "drill": "cause an event, and follow it",
}


def _pattern(hosts: Iterable[str]) -> list[str]:
    return [",".join(hosts) or "!all"]  # unlike a missing group's name, that causes no warning


def _everyone(variables: Any) -> list[str]:
    nodes = _inventory.windows_patterns(variables.get("blindspot_windows_hosts"), variables)
    clusters = CLUSTERS_GROUP if variables.get("groups", {}).get(CLUSTERS_GROUP) else "localhost"
    # A limit may leave out all of these, and then some host must say why nothing happens.
    return _pattern([clusters, *nodes, *(["all"] if variables.get("ansible_limit") else [])])


def _of_host(host: str) -> dict[str, Any]:
    try:
        itinerary = _journal.itinerary()
    except InputError as error:
        raise AnsibleError(str(error)) from None
    visit = itinerary.visit_of(host)
    return {
        "cluster_id": (visit.identity and visit.identity.id) or "",
        "optional": [role for role in visit.roles if role not in visit.required],
        "roles": list(visit.roles),
        "required": list(visit.required),
        "verified": visit.verified_alone,
        "throttle": int(any(len(one.hosts) > 1 for one in itinerary.visits)),
    }


def _batches(role: str, step: str) -> list[list[str]]:
    itinerary, failures = _journal.itinerary(), _journal.failures()
    if step != "apply":
        return [itinerary.hosts(role, step, failures)]
    contacted = {host for note in _journal.notes() if note.role == role for host in note.result.get("contacted", ())}
    return itinerary.batches(role, failures, contacted)


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[Any]:
        question, *play = terms
        if question == "title":
            return [f"{play[0]}: {_TITLES.get(play[1], play[1])}"]
        if question == "host":
            return [_of_host(variables["inventory_hostname"])]
        if question == "everyone" or not _journal.has_begun():  # as with --list-tasks
            return [] if question == "batches" else _everyone(variables)
        if question == "batches":
            return [len(batch) for batch in _batches(*play) if batch]
        if question == "hosts":
            return _pattern(chain(*_batches(*play)))
        if question == "failed":
            return _pattern(_journal.failures())
        itinerary = _journal.itinerary()
        return _pattern([itinerary.speaker] if question == "speaker" or itinerary.operation in VERSION_MOVES else [])
