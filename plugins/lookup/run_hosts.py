# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: run_hosts
short_description: The hosts of the plays in the collection's playbooks
description:
  - Internal. It may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  _terms:
    description:
      - V(everyone) gives the pattern of the hosts that stand for clusters and of the Windows nodes.
      - V(clusters) gives the first of those, with one node of each cluster. It fails whenever a node's check does.
      - V(next) gives the pattern, and V(sizes) the sizes, of the batches of M(blindspot.openshift.run_batches).
      - V(failed) gives the pattern of the hosts whose failure M(blindspot.openshift.run_failure) has noted.
    type: list
    elements: str
"""

RETURN = r"""
_raw:
  description: One pattern, or the sizes.
  type: list
"""

from itertools import chain
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils._lifecycle.selection import CLUSTERS_GROUP
from ..plugin_utils import _inventory, _run

_NO_HOST = "!all"  # unlike a missing group's name, it causes no warning


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[Any]:
        nodes = _inventory.windows_patterns(variables.get("blindspot_windows_hosts"), variables)
        clusters = CLUSTERS_GROUP if variables.get("groups", {}).get(CLUSTERS_GROUP) else "localhost"
        if terms == ["everyone"]:
            # A limit may leave out all of these, and then some host must say why nothing happens.
            return [",".join([clusters, *nodes, *(["all"] if variables.get("ansible_limit") else [])])]
        if terms == ["clusters"]:
            return [",".join(_run.kept("clusters") or [clusters])]
        if terms == ["failed"]:
            return [",".join(_run.noted_failures()) or _NO_HOST]
        batches = _run.kept("batches")
        if terms == ["sizes"]:
            return [len(batch) for batch in batches or ()]
        return [",".join(nodes if batches is None else chain(*batches)) or _NO_HOST]
