# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: this_host
short_description: The current host's part in one of the collection's playbooks
description:
  - Internal. It reads what M(blindspot.openshift.run_start) has returned, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
"""

RETURN = r"""
_raw:
  description:
    - C(node_roles) and C(cluster_roles) are the roles that this host runs, and C(optional) those that may be skipped.
    - C(without_nodes) and C(verified) are the roles that it changes or verifies on behalf of its cluster.
    - C(cluster_id) is its cluster's ID, C(problem) why it cannot start, and C(stopped) whether its cluster has failed.
    - C(follows_failure) tells whether a node of its cluster has failed in an earlier batch.
    - C(checks_first) tells whether a role has to be checked before an earlier one writes.
  type: list
  elements: dict
"""

from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._core.errors import InputError
from ..module_utils._core.run import CLUSTER_ROLES, VERSION_MOVES, WINDOWS_ROLES
from ..plugin_utils import _run

_NO_CLUSTER: dict[str, Any] = {
    "id": None,
    "hosts": [],
    "nodes": [],
    "roles": [],
    "required": [],
    "problem": "",
    "reconciles": False,
}


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[dict[str, Any]]:
        try:
            started, host = _run.started(variables), variables["inventory_hostname"]
        except InputError as error:
            raise AnsibleError(str(error)) from None
        number = started["cluster_of"].get(host)
        cluster = _NO_CLUSTER if number is None else started["clusters"][number]
        roles, is_cluster_host = list(cluster["roles"]), host in cluster["hosts"]
        failed = _run.failed_hosts(variables)
        for_nodes = [role for role in roles if role in WINDOWS_ROLES]
        for_cluster = [role for role in roles if role in CLUSTER_ROLES]
        speaks_for_cluster = host in (cluster["hosts"] or cluster["nodes"])[:1]
        return [
            {
                "node_roles": [] if is_cluster_host else for_nodes,
                "cluster_roles": for_cluster if is_cluster_host else [],
                "optional": [role for role in roles if role not in cluster["required"]],
                "required": list(cluster["required"]),
                "without_nodes": for_nodes
                if is_cluster_host and (cluster["forgets_nodes"] or cluster["reconciles"])
                else [],
                "verified": (for_cluster if cluster["nodes"] else roles) if speaks_for_cluster else [],
                "cluster_id": cluster["id"] or "",
                "problem": cluster["problem"],
                "stopped": _run.is_stopped(cluster, failed),
                "follows_failure": _run.follows_failure(host, cluster, failed),
                "checks_first": len(for_cluster) > 1 or variables.get("__blindspot_operation") in VERSION_MOVES,
            }
        ]
