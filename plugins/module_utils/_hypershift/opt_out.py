"""The label that makes user workload monitoring ignore a control plane's own namespace.

Each part keeps the labels that it has set under a key of its own. One that someone else set is neither recorded nor
removed.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Callable

from .._core.errors import ClusterError
from .._core.objects import NAMESPACE, Object, Ref, dig, labels_of
from .._kube import manifests, permissions, shared
from .._kube.applier import Applier, Outcome, SharedKeys
from .._kube.client import concurrently, poll
from .._kube.permissions import Need
from .._kube.reader import Facts, Reader
from .._kube.workloads import CANNOT_PULL
from .estate import OPT_OUT_UNDO
from .part import Part
from .user_workload import OPT_OUT, listed

Values = dict[str, "str | None"]  # the label's value, by namespace


def undo_key(part: Part) -> str:
    return OPT_OUT_UNDO + part.name


def has_any(part: Part) -> bool:
    return undo_key(part) in part.estate.context.undo


def needs(facts: Reader) -> list[Need]:
    return permissions.to(facts.cluster, "get list patch", NAMESPACE)


def missing(reader: Reader, namespaces: Collection[str]) -> Values:
    """Those that have not opted out."""
    items = reader.items(NAMESPACE) if namespaces else []
    live = {item["metadata"]["name"]: labels_of(item).get(OPT_OUT) for item in items}
    return {name: live[name] for name in namespaces if live.get(name, "false") != "false"}


@dataclass(frozen=True)
class OptIn:
    """Takes our label from every namespace but those to `keep`."""

    key: str
    keep: Collection[str] = ()

    def make(self, applier: Applier) -> Outcome:
        earlier = _earlier(applier, self.key)
        outcome = _label(applier, {name: value for name, value in earlier.items() if name not in self.keep})
        if earlier:
            applier.remember(self.key, {name: value for name, value in earlier.items() if name in self.keep} or None)
        return outcome


@dataclass(frozen=True)
class OptOut:
    """Labels each namespace once its plane's series arrive by our way."""

    key: str
    namespaces: Collection[str]
    late: Callable[[Reader, Sequence[str]], Mapping[str, str]]  # what is still wrong, by namespace
    failure: str  # completes "After N s, "
    # For those that are ready, just before their labels.
    then: Callable[[Applier, Collection[str]], Outcome] = lambda applier, namespaces: Outcome()

    def make(self, applier: Applier) -> Outcome:
        pending = missing(applier.reader, self.namespaces)
        if applier.is_external:
            return self._leave_to_owner(applier, pending)
        late: dict[str, str] = {}

        def have_arrived() -> bool:
            nonlocal late
            late = dict(self.late(Facts(applier.cluster), list(pending)))
            return not late or any(CANNOT_PULL in cause for cause in late.values())

        def waiting() -> str:
            return f"waiting for {len(late)} of {len(pending)} control planes. {min(late.values(), default='')}"

        if pending and applier.run.wait and not applier.check_mode:
            poll(waiting, have_arrived, applier.run.wait_timeout, 2)
        outcome = Outcome()
        if ready := {name: value for name, value in pending.items() if name not in late}:
            applier.remember(self.key, {**_earlier(applier, self.key), **ready})
            outcome.add(self.then(applier, ready))
            outcome.add(_label(applier, dict.fromkeys(ready, "false")))
        if late:
            causes = " ".join(sorted(set(late.values()))[:3])
            waited = "" if CANNOT_PULL in causes else f"After {applier.run.wait_timeout} s, "
            raise ClusterError(f"{waited}{len(late)} control planes {self.failure}. {causes}")
        return outcome

    def _leave_to_owner(self, applier: Applier, pending: Values) -> Outcome:
        late = self.late(applier.reader, list(pending)) if pending else {}
        if late:
            applier.postpone(f"the opt-out of {listed(sorted(late), 3)} waits until the data flows by our way")
        ready = {name: value for name, value in pending.items() if name not in late}
        ours = {**_earlier(applier, self.key), **ready}
        applier.remember(self.key, ours or None)
        _label(applier, {name: "false" for name in ours if name in self.namespaces and name not in late})
        return self.then(applier, ready) if ready else Outcome()


def _keys(live: Object, change: Callable[[Object], Object | None], is_added: bool) -> SharedKeys:
    part = manifests.partial(live, labels={OPT_OUT: "false"})
    part["metadata"]["uid"] = live["metadata"]["uid"]  # so that no apply can bring a deleted plane's namespace back
    return SharedKeys(Ref.of(live), change(copy.deepcopy(live)) != live, part if is_added else None, change)


def _earlier(applier: Applier, key: str) -> Values:
    return dict(dig(applier.record().state, "undo", key, default={}))


def _label(applier: Applier, values: Mapping[str, str | None]) -> Outcome:
    live = applier.reader.get_many(Ref(NAMESPACE, "", name) for name in values)

    def edit(name: str) -> Outcome:
        def change(item: Object | None) -> Object | None:
            if item and "false" in (values[name], labels_of(item).get(OPT_OUT)):
                labels = {**labels_of(item), OPT_OUT: values[name]}
                item["metadata"]["labels"] = {key: value for key, value in labels.items() if value is not None}
            return item

        def show(item: Object) -> str:
            return f"{OPT_OUT}: {labels_of(item)[OPT_OUT]}\n" if OPT_OUT in labels_of(item) else ""

        ref = Ref(NAMESPACE, "", name)
        if not applier.is_external:
            return shared.edit(applier, ref, change, show, live.get(ref))
        if ref in live:
            applier.leave_to_owner(_keys(live[ref], change, values[name] == "false"))
        return Outcome()

    outcome = Outcome()
    for one in concurrently(edit, values):
        outcome.add(one)
    return outcome
