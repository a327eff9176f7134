"""The label that makes user workload monitoring ignore a control plane's own namespace."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from .._core.objects import NAMESPACE, Object, Ref, labels_of
from .._kube import permissions, shared
from .._kube.applier import Outcome
from .._kube.client import concurrently
from .._kube.permissions import Need
from .estate import OPT_OUT_UNDO
from .part import Feature
from .user_workload import OPT_OUT


class OptOuts:
    """The labels that one feature has set. A label that someone else set is neither recorded nor removed."""

    def __init__(self, feature: Feature) -> None:
        self._feature, self._key = feature, OPT_OUT_UNDO + feature.name

    def earlier(self) -> dict[str, str | None]:
        """The label's value before ours, by namespace."""
        return dict(self._feature.remembered(self._key) or {})

    def needs(self) -> list[Need]:
        return permissions.to(self._feature.cluster, "get list patch", NAMESPACE)

    def missing(self, namespaces: Collection[str]) -> dict[str, str | None]:
        """The label's value in each of these that has not opted out."""
        live = {
            item["metadata"]["name"]: labels_of(item).get(OPT_OUT) for item in self._feature.reader.items(NAMESPACE)
        }
        return {name: live[name] for name in namespaces if live.get(name, "false") != "false"}

    def add(self, namespaces: Collection[str]) -> Outcome:
        missing = self.missing(namespaces) if namespaces else {}
        if missing:
            self._feature.applier.remember(self._key, {**self.earlier(), **missing})
        return self._label(dict.fromkeys(missing, "false"))

    def restore(self, keep: Collection[str] = ()) -> Outcome:
        earlier = self.earlier()
        outcome = self._label({name: value for name, value in earlier.items() if name not in keep})
        if kept := {name: value for name, value in earlier.items() if name in keep}:
            self._feature.applier.remember(self._key, kept)
        elif earlier:
            self._feature.applier.remember(self._key, None)
        return outcome

    def _label(self, values: Mapping[str, str | None]) -> Outcome:
        live = self._feature.reader.get_many(Ref(NAMESPACE, "", name) for name in values)

        def edit(name: str) -> Outcome:
            def change(item: Object | None) -> Object | None:
                if item and "false" in (values[name], labels_of(item).get(OPT_OUT)):
                    labels = {**labels_of(item), OPT_OUT: values[name]}
                    item["metadata"]["labels"] = {key: value for key, value in labels.items() if value is not None}
                return item

            def show(item: Object) -> str:
                return f"{OPT_OUT}: {labels_of(item)[OPT_OUT]}\n" if OPT_OUT in labels_of(item) else ""

            ref = Ref(NAMESPACE, "", name)
            return shared.edit(self._feature.applier, ref, change, show, live.get(ref))

        outcome = Outcome()
        for one in concurrently(edit, values):
            outcome.add(one)
        return outcome
