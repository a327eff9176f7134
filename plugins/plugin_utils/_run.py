"""What the first task of our playbooks has found, for their later plays."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Any

from ..module_utils._core.errors import InputError
from . import _scratch

Variables = Mapping[str, Any]


def started(variables: Variables) -> Any:
    if "clusters" not in variables.get("__blindspot_run", {}):
        raise InputError(
            "This playbook cannot start in the middle, because its first tasks choose the cluster and check all input. "
            "Leave out --start-at-task: a rerun changes only what is still missing, and --tags ROLE runs one role."
        )
    return variables["__blindspot_run"]


def keep(name: str, value: Any) -> None:
    """For the `hosts` and `serial` of a later play, which cannot come from a host's variables."""
    _scratch.path("run", name).write_text(json.dumps(value))


def kept(name: str) -> Any:
    """None where no task has run, as with --list-tasks."""
    file = _scratch.path("run", name)
    return json.loads(file.read_text()) if file.exists() else None


def follows_failure(host: str, cluster: Mapping[str, Any], failed: Collection[str]) -> bool:
    """Whether a node of this cluster has failed in a batch before this host's."""
    stopped = set(failed).intersection(cluster["nodes"]) if failed and not cluster["reconciles"] else set()
    stopped -= {name for name, noted in noted_failures().items() if noted["spares_others"]} if stopped else set()
    earlier = takewhile(lambda batch: host not in batch, kept("batches") or ()) if stopped else ()
    return any(stopped.intersection(batch) for batch in earlier)


def note_failure(host: str, result: Mapping[str, Any]) -> None:
    """One that `spares_others` is no sign that the change is bad, and the later batches need the same change."""
    flags = {key: bool(result.get(key)) for key in ("is_unreachable", "spares_others")}
    _scratch.append("failures", [host, {"msg": str(result.get("msg", "")), **flags}])


def noted_failures() -> dict[str, Any]:
    """By host, those that Ansible is told of only after the summary."""
    return dict(_scratch.entries("failures"))


def failed_hosts(variables: Variables) -> set[str]:
    """Those of this play that have failed, in it or in an earlier one."""
    everyone, active = variables.get("ansible_play_hosts_all", ()), variables.get("ansible_play_hosts", ())
    return {*noted_failures(), *(() if len(everyone) == len(active) else set(everyone) - set(active))}


def is_stopped(cluster: Mapping[str, Any], failed: Collection[str]) -> bool:
    """One host's failure stops the later changes in its own cluster, and in no other. `reconcile` always goes on."""
    members = (*cluster["hosts"], *cluster["nodes"]) if failed and not cluster["reconciles"] else ()
    return any(host in failed for host in members)
