"""The state in a Windows role's record. A run changes only the entries of its own hosts.

It is {"nodes": {NAME: entry}}. Under "unregistered" it also has the nodes that may hold our software without an entry,
so that `uninstall` contacts those too. Under "model" it has the entry of a node that has gone, if that was the last.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Callable

from .._core.objects import Object
from . import jobs
from .jobs import Job

_UNREGISTERED, _MODEL = "unregistered", "model"
_PERSONAL = ("node_name", "node_ip")  # the variables that differ for each node
State = Mapping[str, Any]


def entries(state: State) -> dict[str, Object]:
    return dict(state.get("nodes", {}))


def known(state: State) -> dict[str, Object]:
    """Every node that the record has, each with at least its `ip`."""
    return {**state.get(_UNREGISTERED, {}), **entries(state)}


def model(state: State) -> Object | None:
    """The entry for a new node: the one that most of its peers have."""
    peers = Counter(
        json.dumps({**entry, "ip": "", "has_node": True, "given": _shared(entry["given"])}, sort_keys=True)
        for _name, entry in sorted(entries(state).items())
    )
    found: Object | None = json.loads(peers.most_common(1)[0][0]) if peers else state.get(_MODEL)
    return found


def _shared(given: Mapping[str, Any]) -> Object:
    return {name: value for name, value in given.items() if name not in _PERSONAL}


def following(state: State, addresses: Mapping[str, str | None]) -> Object:
    """Without the nodes that have gone, and with the others' present addresses. `addresses` has every Node."""
    registered = {
        name: entry if "node_ip" in entry["given"] else {**entry, "ip": addresses.get(name) or entry["ip"]}
        for name, entry in _still_there(entries(state), addresses).items()
    }
    remembered = {} if registered or not model(state) else {_MODEL: model(state)}
    return {**state, "nodes": registered, **remembered}


def needs_objects(state: State) -> bool:
    return any(value for key, value in state.items() if key != _UNREGISTERED)


def with_unregistered(state: State, name: str, ip: str, has_node: bool) -> Object:
    """For before the first change to a node, because its entry is written only after the last."""
    noted = {**state.get(_UNREGISTERED, {}), name: {"ip": ip, "has_node": has_node}}
    return {"nodes": {}, **state, _UNREGISTERED: noted}


def _state(registered: Object, unregistered: Object) -> Object | None:
    if unregistered:
        return {"nodes": registered, _UNREGISTERED: unregistered}
    return {"nodes": registered} if registered else None


def _still_there(some: Mapping[str, Object], live: Collection[str]) -> Object:
    return {name: entry for name, entry in some.items() if not live or name in live or not entry["has_node"]}


def after(
    state: State, finished: Sequence[Job], live: Collection[str], limited: bool, own_keys: Callable[[Job], Object]
) -> Object | None:
    """The state once these jobs are done, where `live` are the cluster's Nodes. None when no node is left."""
    registered, unregistered = (
        _still_there(state.get(key, {}), () if limited else live) for key in ("nodes", _UNREGISTERED)
    )
    for job in finished:
        if job.action != jobs.SKIP:
            unregistered.pop(job.node, None)
        if job.adds_node:
            # A machine that has been renamed must not stay under its old name too.
            for name in [name for name, entry in registered.items() if entry["ip"] == job.ip and name not in live]:
                del registered[name]
            common = {"ip": job.ip, "has_node": job.has_node, "given": job.given, "secrets": job.secrets}
            registered[job.node] = {**common, **own_keys(job)}
        elif job.action in (jobs.REMOVE, jobs.UNREGISTER):
            registered.pop(job.node, None)
    if not registered and _MODEL in state and all(job.run.reconciles for job in finished):
        return {**(_state({}, unregistered) or {"nodes": {}}), _MODEL: state[_MODEL]}
    return _state(registered, unregistered)


def without_nodes(state: State, live: Collection[str]) -> Object | None:
    """The state once the cluster's side has gone for all nodes, which keep their software."""
    installed = {
        name: {"ip": entry["ip"], "has_node": entry["has_node"]}
        for name, entry in entries(state).items()
        if entry["given"].get("install", True)
    }
    return _state({}, _still_there({**state.get(_UNREGISTERED, {}), **installed}, live))
