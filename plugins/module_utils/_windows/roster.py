"""The state in a Windows role's record. A run changes only the entries of its own hosts.

It is {"nodes": {NAME: entry}}, and these keys where they have content:
- "unregistered": the nodes that may hold our software without an entry, so that `uninstall` contacts those too;
- "awaited": what the nodes that a run is about to change need of the cluster, beyond what their entries provide;
- "departed": the entries of the latest nodes that have left the cluster, oldest first, for when they come back;
- "left_out": the nodes that are not to have the role, each with who said so;
- "model": the entry for a new node, once all its peers have gone.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Callable

from .._core.objects import Object
from .._core.run import PLATFORM
from .._lifecycle.feature import STACK
from . import jobs, provenance
from .jobs import Job

_UNREGISTERED, _DEPARTED, _LEFT_OUT, _MODEL = "unregistered", "departed", "left_out", "model"
_AWAITED = "awaited"
_INSTALLERS = "installers"  # only in what `by_node` gives each node
_NOTES = (_UNREGISTERED, _DEPARTED, _LEFT_OUT)  # none of them needs an object in the cluster
_MOST_DEPARTED = 200  # autoscaling never uses a name twice
_PERSONAL = ("node_name", "node_ip")  # the variables that differ for each node
_CHOSEN = ("given", "secrets", "version", "forwarder")  # the rest of an entry follows from the cluster
State = Mapping[str, Any]
OwnKeys = Callable[[Job], Object]  # what the role adds to a node's entry


def entries(state: State) -> dict[str, Object]:
    return dict(state.get("nodes", {}))


def stack_of(entry: Mapping[str, Any]) -> str:
    """The one that the node has its certificate and its accounts from. During a move, it is not yet the role's."""
    return str(entry.get("stack", PLATFORM))


def known(state: State) -> dict[str, Object]:
    """Every node that may hold our software and has not left, each with at least its `ip`."""
    return {**state.get(_UNREGISTERED, {}), **entries(state)}


def departed(state: State) -> dict[str, Object]:
    return dict(state.get(_DEPARTED, ()))


def abandoned(state: State) -> dict[str, Object]:
    """The entries of the departed nodes whose machines may still run our software."""
    gone = departed(state).items()
    return {name: one for name, one in gone if one["given"].get("install", True) and not one.get("has_machine")}


def forgetting(state: State, names: Collection[str]) -> Object:
    kept = [[name, entry] for name, entry in departed(state).items() if not {name, "all"} & {*names}]
    return _tidied({**state, _DEPARTED: kept})


def awaited(state: State) -> dict[str, Object]:
    """Each with `needs` and `has_node`."""
    return dict(state.get(_AWAITED, {}))


def awaiting(state: State, more: Mapping[str, Object]) -> Object:
    return _tidied({**state, _AWAITED: {**awaited(state), **more}})


def without_provided(state: State, provides: Callable[[Object], set[str]], stack: str) -> Object:
    provided = {name: provides(entry) for name, entry in entries(state).items() if stack_of(entry) == stack}
    lacking = {name: one for name, one in awaited(state).items() if not {*one["needs"]} <= provided.get(name, set())}
    return _tidied({**state, _AWAITED: lacking})


def installers(state: State) -> list[Object]:
    """Those that the nodes were installed from."""
    own = [*entries(state).values(), *departed(state).values(), *filter(None, [state.get(_MODEL)])]
    return [*provenance.recorded_installers(own), *state.get(_INSTALLERS, ())]


def left_out(state: State) -> dict[str, str]:
    return dict(state.get(_LEFT_OUT, {}))


def model(state: State) -> Object | None:
    """The entry for a new node: the one that most of its peers have."""
    peers = Counter(
        json.dumps({**entry, "ip": "", "has_node": True, "given": _shared(entry["given"]), "held": {}}, sort_keys=True)
        for _name, entry in sorted(entries(state).items())
    )
    found: Object | None = json.loads(peers.most_common(1)[0][0]) if peers else state.get(_MODEL)
    return found


def _shared(given: Mapping[str, Any]) -> Object:
    return {name: value for name, value in given.items() if name not in _PERSONAL}


def own_entry(state: State, name: str) -> Object | None:
    """Also of a node that has left."""
    found: Object | None = state.get("nodes", {}).get(name) or departed(state).get(name)
    return found


def entry_to_follow(state: State, name: str) -> Object | None:
    """What `reconcile` gives this node: its own settings, or else those of its peers."""
    return own_entry(state, name) or (None if left_out(state).get(name) == jobs.BY_ADMIN else model(state))


def by_node(state: State) -> tuple[Object, dict[str, Object]]:
    """What every node's plan needs of the state, and what only its own does."""
    own: dict[str, Object] = defaultdict(dict)
    for key in ("nodes", _UNREGISTERED, _LEFT_OUT):
        for name, value in state.get(key, {}).items():
            own[name][key] = {name: value}
    for name, entry in departed(state).items():
        own[name][_DEPARTED] = [[name, entry]]
    return _tidied({_MODEL: model(state), _INSTALLERS: installers(state)}), dict(own)


def chosen(entry: Object | None) -> Object:
    """The part of an entry that an admin decides."""
    return {key: entry[key] for key in _CHOSEN if key in entry} if entry else {}


def entry_of(job: Job, own_keys: OwnKeys) -> Object | None:
    """Once the job is done."""
    common = {"ip": job.ip, "has_node": job.has_node, "given": job.given, "secrets": job.secrets}
    held = job.held if job.action == jobs.INSTALL else None
    notes: Object = {"has_machine": job.has_machine, "installer": job.installer, "held": held}
    notes["stack"] = job.stack != PLATFORM and job.stack
    return {**common, **{key: note for key, note in notes.items() if note}, **own_keys(job)} if job.adds_node else None


def is_current(state: State, job: Job, own_keys: OwnKeys) -> bool:
    """Whether the record still says what the job was planned from, or says already what the job will make it say."""
    follows = job.run.reconciles and job.action in (jobs.INSTALL, jobs.REGISTER, jobs.STOP)
    now = chosen((entry_to_follow if follows else own_entry)(state, job.node))
    return now == job.basis or (job.action != jobs.STOP and now == chosen(entry_of(job, own_keys)))


def _tidied(state: State) -> Object:
    return {"nodes": {}, **{key: value for key, value in state.items() if value}}


def without_gone(state: State, live: Collection[str]) -> Object:
    registered = _still_there(entries(state), live)
    gone = [[name, entry] for name, entry in sorted(entries(state).items()) if name not in registered]
    return {**state, "nodes": registered, _DEPARTED: [*state.get(_DEPARTED, ()), *gone][-_MOST_DEPARTED:]}


def following(state: State, addresses: Mapping[str, str | None]) -> Object:
    """Without the nodes that have gone, and with the others' present addresses. `addresses` has every Node."""
    staying = without_gone(state, addresses)
    registered = {
        name: entry if "node_ip" in entry["given"] else {**entry, "ip": addresses.get(name) or entry["ip"]}
        for name, entry in entries(staying).items()
    }
    return _tidied({**staying, "nodes": registered, _MODEL: None if registered else model(state)})


def needs_objects(state: State) -> bool:
    return any(value for key, value in state.items() if key not in (*_NOTES, STACK, "undo"))


def with_unregistered(state: State, name: str, ip: str, has_node: bool) -> Object:
    """For before the first change to a node, because its entry is written only after the last."""
    noted = {**state.get(_UNREGISTERED, {}), name: {"ip": ip, "has_node": has_node}}
    return _tidied({**state, _UNREGISTERED: noted})


def _still_there(some: Mapping[str, Object], live: Collection[str]) -> Object:
    return {name: entry for name, entry in some.items() if not live or name in live or not entry["has_node"]}


def with_jobs(state: State, finished: Sequence[Job], own_keys: OwnKeys) -> Object:
    """With what these jobs have made of their own nodes."""
    registered, unregistered = entries(state), dict(state.get(_UNREGISTERED, {}))
    gone, absent, pending = departed(state), left_out(state), awaited(state)
    for job in finished:
        if job.action in (jobs.SKIP, jobs.STOP):
            continue
        # `reconcile` leaves what an admin's run may have prepared, until `without_provided` finds it in the entry.
        for some in (registered, unregistered, gone, {} if job.run.reconciles and job.adds_node else pending):
            some.pop(job.node, None)
        if entry := entry_of(job, own_keys):
            registered[job.node] = entry
            absent.pop(job.node, None)
        elif job.left_out and absent.get(job.node) != jobs.BY_ADMIN:
            absent[job.node] = job.left_out
    notes = {_UNREGISTERED: unregistered, _DEPARTED: list(map(list, gone.items())), _LEFT_OUT: absent}
    return _tidied({**state, "nodes": registered, _AWAITED: pending, **notes})


def after(
    state: State, finished: Sequence[Job], live: Collection[str], limited: bool, own_keys: OwnKeys
) -> Object | None:
    """The state once these jobs are done, where `live` are the cluster's Nodes. None when no node is left."""
    if not limited:
        state = {**without_gone(state, live), _UNREGISTERED: _still_there(state.get(_UNREGISTERED, {}), live)}
    state = with_jobs(state, finished, own_keys)
    # A machine that has been renamed must not stay under its old name too.
    holders = {job.ip: job.node for job in finished if job.adds_node}
    registered = {
        name: entry for name, entry in entries(state).items() if name in live or holders.get(entry["ip"], name) == name
    }
    kept = {"nodes": registered, **{key: state.get(key) for key in _NOTES}}
    kept[_AWAITED] = awaited(state) if limited else {}  # another run may have yet to finish those
    if all(job.run.reconciles for job in finished) and not registered and (_MODEL in state or kept[_AWAITED]):
        return _tidied({**kept, _MODEL: state.get(_MODEL)})
    return _tidied(kept) if known(_tidied(kept)) else None


def without_nodes(state: State, live: Collection[str]) -> Object | None:
    """The state once the cluster's side has gone for all nodes, which keep their software."""
    installed = {
        name: {"ip": entry["ip"], "has_node": entry["has_node"]}
        for name, entry in entries(state).items()
        if entry["given"].get("install", True)
    }
    unregistered = _still_there({**state.get(_UNREGISTERED, {}), **installed}, live)
    return {"nodes": {}, _UNREGISTERED: unregistered} if unregistered else None


def as_rendered(state: State) -> Object:
    """What a rendered folder keeps, as the record learns of its nodes only when they are installed."""
    return _tidied({"nodes": entries(state), _LEFT_OUT: left_out(state)})


def with_rendered(state: State, rendered: State) -> Object:
    """With each node as a folder has it, where it does."""
    registered = {name: entry for name, entry in entries(state).items() if name not in left_out(rendered)}
    absent = {name: by for name, by in left_out(state).items() if name not in entries(rendered)}
    return _tidied({**state, "nodes": {**registered, **entries(rendered)}, _LEFT_OUT: {**absent, **left_out(rendered)}})
