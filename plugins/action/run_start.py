"""See modules/run_start.py."""

from __future__ import annotations

import gc
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ansible.errors import AnsibleError

from ..module_utils._core import options, run
from ..module_utils._core.errors import BlindspotError, InputError
from ..module_utils._core.options import Table
from ..module_utils._kube import identity
from ..module_utils._kube.client import Cluster, concurrently
from ..module_utils._kube.identity import Identity
from ..module_utils._lifecycle import selection
from ..module_utils._lifecycle.selection import CLUSTER, CLUSTERS_GROUP, OTHER, WINDOWS, Host, Request
from ..plugin_utils import _inventory, _names, _run, _scratch
from ..plugin_utils._action import Action

_WAY = run.VARIABLES.only("kubeconfig", "context")
_CHOICE = run.VARIABLES.only("roles", "cluster_id")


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
            options.choice("role", "The only role, for a role's own playbook.", *run.ROLES),
        ),
        run.VARIABLES.only("windows_hosts", "batch_size"),
    )

    def work(self) -> dict[str, Any]:
        self._manager = self._task.get_variable_manager()
        _inventory.require_all_sources(self._manager._inventory)
        if refusals := _names.strangers(run.VARIABLES, self.task_vars):
            raise InputError(" ".join(refusals))
        hosts = self._hosts()
        ways = sorted({host.cluster for host in hosts if host.kind != OTHER and host.in_limit})
        reached = dict(zip(ways, concurrently(_identify, ways)))
        keys = {way: one.key if isinstance(one, Identity) else way for way, one in reached.items()}
        found = {keys[way]: one for way, one in reached.items()}
        hosts = [replace(host, cluster=keys.get(host.cluster, host.cluster)) for host in hosts]
        clusters = list(filter(None, (self._cluster(key, one, hosts) for key, one in found.items())))
        if any(cluster["problem"] and cluster["nodes"] for cluster in clusters):  # they may belong to any of these
            clusters = [{**cluster, "forgets_nodes": False} for cluster in clusters]
        named = [Identity(cluster["server"], cluster["id"]) for cluster in clusters if cluster["server"]]
        for one in named:
            _scratch.is_first("named", one)
        _run.keep("clusters", [host for one in clusters for host in (*one["hosts"], *one["nodes"][:1])])
        return {
            "clusters": clusters,
            "cluster_of": {
                host: number for number, one in enumerate(clusters) for host in (*one["hosts"], *one["nodes"])
            },
            "lines": [f"Cluster: {one}" for one in named],
            "batch_size": self.given.get("batch_size"),
        }

    def _hosts(self) -> list[Host]:
        """Every host of the inventory. Its `cluster` is, for now, the way to reach it."""
        inventory, playing = self._manager._inventory, set(self.task_vars["ansible_play_hosts_all"])
        nodes = _inventory.names(
            inventory, _inventory.windows_patterns(self.given.get("windows_hosts"), self.task_vars)
        )
        for_clusters = set(self.task_vars["groups"].get(CLUSTERS_GROUP) or ["localhost"])
        within_limit = _inventory.names(inventory, ["all"], limited=True)
        hosts = []
        for name in dict.fromkeys([*self.task_vars["ansible_play_hosts_all"], "localhost", *inventory.hosts]):
            if name in playing and name in nodes:
                kind = WINDOWS
            elif name in playing and name in for_clusters:
                kind = CLUSTER
            else:
                kind = OTHER
            variables = self._manager.get_vars(self._task.get_play(), inventory.get_host(name), self._task)
            way, choice = (self._settings(name, variables, table) for table in (_WAY, _CHOICE))
            is_inside = name in playing or name in within_limit
            hosts.append(Host(name, kind, json.dumps(way, sort_keys=True), {**way, **choice}, is_inside))
        return hosts

    def _settings(self, host: str, variables: dict[str, Any], table: Table) -> dict[str, Any]:
        given = {key: variables[table.prefix + key] for key in table.options if table.prefix + key in variables}
        try:
            templated = given and self._templar.copy_with_new_env(available_variables=variables).template(given)
            return table.read(templated).public
        except (AnsibleError, InputError) as error:
            raise InputError(f"{host}: {error}") from None

    def _cluster(self, key: str, found: Identity | str, everyone: Sequence[Host]) -> dict[str, Any] | None:
        hosts = [host for host in everyone if host.cluster == key]
        tags = {
            "tags": self.task_vars.get("ansible_run_tags", ()),
            "skip_tags": self.task_vars.get("ansible_skip_tags", ()),
        }
        request = Request(self.given["operation"], self.given.get("role", ""), **tags)
        nodes = [host.name for host in hosts if host.kind == WINDOWS]
        is_limited = bool(self.task_vars.get("ansible_limit") or "windows_hosts" in self.given)
        cluster = {
            **(found._asdict() if isinstance(found, Identity) else {"server": "", "id": None}),
            "hosts": [host.name for host in hosts if host.kind == CLUSTER],
            "nodes": nodes,
            "roles": [],
            "required": [],
            "forgets_nodes": request.operation == "uninstall" and not nodes and not is_limited,
            "reconciles": request.operation == run.RECONCILE,
            "problem": "" if isinstance(found, Identity) else found,
        }
        try:
            choice = selection.choose(request, hosts)
            if any(selection.is_stray(host, everyone) for host in hosts if host.kind == CLUSTER):
                if not set(choice.required) & set(run.CLUSTER_ROLES):
                    return None
                raise InputError(
                    "localhost names no cluster, and its default one is not that of the Windows hosts. Set "
                    f"blindspot_kubeconfig for localhost too, or list each cluster in the group {CLUSTERS_GROUP}."
                )
            if choice.cluster_id and isinstance(found, Identity):
                identity.require(found, choice.cluster_id)
        except BlindspotError as error:
            return {**cluster, "problem": cluster["problem"] or str(error)}
        return {**cluster, "roles": choice.roles, "required": choice.required}


# Ansible imports this file first. What is loaded by now lives until the end, so no collection need walk through it.
gc.freeze()
