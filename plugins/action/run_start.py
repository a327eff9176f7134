"""See modules/run_start.py."""

from __future__ import annotations

import gc
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ansible.errors import AnsibleError

from ..module_utils._core import common, options
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._core.options import Table
from ..module_utils._core.roles import CLUSTER_ROLES, ROLES
from ..module_utils._kube import identity
from ..module_utils._kube.client import Cluster, concurrently
from ..module_utils._kube.identity import Identity
from ..module_utils._lifecycle import files, selection
from ..module_utils._lifecycle.itinerary import Failure, Itinerary, Visit
from ..module_utils._lifecycle.selection import CLUSTER, CLUSTERS_GROUP, OTHER, WINDOWS, Host, Request
from ..plugin_utils import _inventory, _journal, _names, _private_api
from ..plugin_utils._action import Action

_WAY = common.VARIABLES.only("kubeconfig", "context")
_CHOICE = common.VARIABLES.only("roles", "cluster_id")


def _identify(way: str) -> Identity | str:
    """The cluster, or why it cannot be reached."""
    try:
        return identity.identify(Cluster.connect(json.loads(way)))
    except BlindspotError as error:
        return str(error)


class ActionModule(Action):
    tables = (
        Table(
            "",
            options.text("operation", "What the playbook does.", required=True),
            options.choice("role", "The only role, for a role's own playbook.", *ROLES),
        ),
        common.VARIABLES.only("windows_hosts", "batch_size", "plan_file"),
    )

    def work(self) -> dict[str, Any]:
        unread = _private_api.unread_inventories(self)
        if unread is None:
            self.warnings.append("This release cannot tell whether this Ansible has read the whole inventory.")
        _inventory.refuse_unread(unread or ())
        if refusals := _names.strangers(common.VARIABLES, self.task_vars):
            raise InputError(" ".join(refusals))
        if "plan_file" in self.given:
            files.require_writable("blindspot_plan_file", self.given["plan_file"])
        hosts = self._hosts()
        ways = sorted({host.cluster for host in hosts if host.kind != OTHER and host.in_limit})
        reached = dict(zip(ways, concurrently(_identify, ways)))
        keys = {way: one.key if isinstance(one, Identity) else way for way, one in reached.items()}
        hosts = [replace(host, cluster=keys.get(host.cluster, host.cluster)) for host in hosts]
        found = {keys[way]: one for way, one in reached.items()}
        visits = list(filter(None, (self._visit(key, one, hosts) for key, one in found.items())))
        is_limited = self.task_vars.get("ansible_limit") or "windows_hosts" in self.given
        hides_nodes = is_limited or any(problem and visit.nodes for visit, problem in visits)  # of any cluster
        operation, size = self.given["operation"], self.given.get("batch_size")
        _journal.begin(
            Itinerary(operation, [one for one, _problem in visits], self.host, size, self.check_mode, not hides_nodes),
            keeps_diffs=self.check_mode or "plan_file" in self.given,
        )
        for visit, problem in visits:
            if visit.identity:
                self.name_cluster(visit.identity)
            for host in visit.members if problem else ():
                _journal.note_failure(Failure(host, problem))
        return {}

    def _hosts(self) -> list[Host]:
        """Every host of the inventory. Its `cluster` is, for now, the way to reach it."""
        groups, playing = self.task_vars["groups"], dict.fromkeys(self.task_vars["ansible_play_hosts_all"])
        patterns = _inventory.windows_patterns(self.given.get("windows_hosts"), self.task_vars)
        kinds = dict.fromkeys(groups.get(CLUSTERS_GROUP) or ["localhost"], CLUSTER)
        kinds.update(dict.fromkeys(_inventory.matching(patterns, groups, self._loader), WINDOWS))
        inside = playing if self.task_vars.get("ansible_limit") else {*playing, *groups["all"]}
        hosts = []
        for name in dict.fromkeys([*playing, "localhost", *groups["all"]]):
            variables = _private_api.variables_of_host(self, name)
            way, choice = (self._settings(name, variables, table) for table in (_WAY, _CHOICE))
            kind = kinds.get(name, OTHER) if name in playing else OTHER
            hosts.append(Host(name, kind, json.dumps(way, sort_keys=True), {**way, **choice}, name in inside))
        return hosts

    def _settings(self, host: str, variables: Mapping[str, Any], table: Table) -> dict[str, Any]:
        given = {key: variables[table.prefix + key] for key in table.options if table.prefix + key in variables}
        try:
            templated = given and self._templar.copy_with_new_env(available_variables=dict(variables)).template(given)
            return table.read(templated).public
        except (AnsibleError, InputError) as error:
            raise InputError(f"{host}: {error}") from None

    def _visit(self, key: str, found: Identity | str, everyone: Sequence[Host]) -> tuple[Visit, str] | None:
        """With the reason why the cluster cannot be used, if there is one."""
        hosts = [host for host in everyone if host.cluster == key]
        tags = (self.task_vars.get(name, ()) for name in ("ansible_run_tags", "ansible_skip_tags"))
        members = ([host.name for host in hosts if host.kind == kind] for kind in (CLUSTER, WINDOWS))
        visit, problem = (Visit(found, *members), "") if isinstance(found, Identity) else (Visit(None, *members), found)
        try:
            choice = selection.choose(Request(self.given["operation"], self.given.get("role", ""), *tags), hosts)
            if any(selection.is_stray(host, everyone) for host in hosts if host.kind == CLUSTER):
                if not set(choice.required) & set(CLUSTER_ROLES):
                    return None
                raise InputError(
                    "localhost names no cluster, and its default one is not that of the Windows hosts. Set "
                    f"blindspot_kubeconfig for localhost too, or list each cluster in the group {CLUSTERS_GROUP}."
                )
            if choice.cluster_id and visit.identity:
                identity.require(visit.identity, choice.cluster_id)
        except BlindspotError as error:
            return visit, problem or str(error)
        return replace(visit, roles=choice.roles, required=choice.required), problem


# Ansible imports this file first. What is loaded by now lives until the end, so no collection need walk through it.
gc.freeze()
