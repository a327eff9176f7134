"""See modules/baremetal_hw.py."""

from __future__ import annotations

from ..plugin_utils._role_action import RoleAction, tables_of


class ActionModule(RoleAction):
    role = "baremetal_hw"
    tables = tables_of(role)
