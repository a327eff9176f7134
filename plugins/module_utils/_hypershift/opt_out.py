"""The label that makes user workload monitoring ignore a control plane's own namespace.

Each part keeps the labels that it has set under a key of its own. One that someone else set is neither recorded nor
removed.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Callable

from .._core import health
from .._core.errors import ClusterError
from .._core.objects import NAMESPACE, Object, Ref, dig, labels_of
from .._kube import permissions, shared
from .._kube.applier import Applier, Outcome
from .._kube.client import concurrently, poll
from .._kube.collector import ManifestCollector
from .._kube.permissions import Need
from .._kube.reader import Facts, Reader
from .._lifecycle.feature import Edit
from .._lifecycle.user_workload import OPT_OUT, listed
from .estate import OPT_OUT_UNDO
from .part import Part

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
class OptIn(Edit):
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
class OptOut(Edit):
    """Labels each namespace once its plane's series arrive by our way."""

    key: str
    namespaces: Collection[str]
    late: Callable[[Reader, Sequence[str]], Mapping[str, Object]]  # the broken hop, by namespace
    failure: str  # completes "After N s, "
    # For those that are ready, just before their labels.
    then: Callable[[Applier, Collection[str]], Outcome] = lambda applier, namespaces: Outcome()

    def make(self, applier: Applier) -> Outcome:
        pending = missing(applier.reader, self.namespaces)
        late: dict[str, str] = {}
        is_final = False

        def have_arrived() -> bool:
            nonlocal late, is_final
            rows = self.late(Facts(applier.cluster), list(pending))
            late, is_final = (
                {name: health.sentence(row) for name, row in rows.items()},
                any(row.get("is_final") for row in rows.values()),
            )
            return not late or is_final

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
            waited = "" if is_final else f"After {applier.run.wait_timeout} s, "
            raise ClusterError(f"{waited}{len(late)} control planes {self.failure}. {causes}")
        return outcome

    def collect(self, applier: ManifestCollector) -> Outcome:
        """A plane's namespace comes and goes, so no manifest may name it, and the playbooks set the label.

        They do so once the applied record has its earlier value. The rendered objects follow that, in place of `then`.
        """
        noted, pending = _earlier(applier, self.key), missing(applier.reader, self.namespaces)
        late = self.late(applier.reader, list(pending)) if pending else {}
        if late:
            applier.postpone(f"the opt-out of {listed(sorted(late), 3)} waits until the data flows by our way")
        ready = {name: value for name, value in pending.items() if name not in late}
        applier.remember(self.key, {**noted, **ready} or None)
        return _label(applier, {name: "false" for name in ready if name in noted or applier.run.renders})


def _earlier(applier: Applier, key: str) -> Values:
    return dict(dig(applier.record().state, "undo", key, default={}))


def _labelled(value: str | None, item: Object | None) -> Object | None:
    if item and "false" in (value, labels_of(item).get(OPT_OUT)):
        item["metadata"]["labels"] = {
            key: one for key, one in {**labels_of(item), OPT_OUT: value}.items() if one is not None
        }
    return item


def _label(applier: Applier, values: Mapping[str, str | None]) -> Outcome:
    refs = [Ref(NAMESPACE, "", name) for name in values]
    live, outcome = applier.reader.get_many(refs), Outcome()

    def show(item: Object) -> str:
        return f"{OPT_OUT}: {labels_of(item)[OPT_OUT]}\n" if OPT_OUT in labels_of(item) else ""

    for one in concurrently(
        lambda ref: shared.edit(applier, ref, partial(_labelled, values[ref.name]), show, live.get(ref)), refs
    ):
        outcome.add(one)
    return outcome
