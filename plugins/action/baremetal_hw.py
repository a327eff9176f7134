"""See modules/baremetal_hw.py."""

from __future__ import annotations

from ..module_utils._baremetal.feature import BareMetalHardware
from ..plugin_utils._role_action import RoleAction, tables_of


class ActionModule(RoleAction):
    role = "baremetal_hw"
    tables = tables_of(role)

    def feature(self) -> BareMetalHardware:
        return BareMetalHardware()
