"""See modules/status_info.py."""

from __future__ import annotations

from typing import Any

from ..module_utils._core import common, inputs, options
from ..module_utils._core.options import Table
from ..module_utils._core.roles import ROLES
from ..module_utils._kube import reader, record
from ..module_utils._lifecycle import status
from ..plugin_utils._cluster_action import ClusterAction
from ..plugin_utils._features import CLUSTER_FEATURES, WINDOWS_FEATURES

_OWN = Table(
    "", options.listing("roles", "The roles to look at.", inputs.list_of(inputs.choice(*ROLES)), default=list(ROLES))
)


class ActionModule(ClusterAction):
    tables = (_OWN, common.FOR_ROLES.only("journal"))

    def work(self) -> dict[str, Any]:
        roles = {
            one.role: status.of_role(CLUSTER_FEATURES.get(one.role) or WINDOWS_FEATURES[one.role](), one)
            for one in reader.consult(self.cluster, record.others)
            if one.role in _OWN.value(self.given, "roles")
        }
        return self.noted(self.this_run, self.access.identity, "", {"roles": roles})
