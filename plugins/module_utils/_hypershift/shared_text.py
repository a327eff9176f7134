"""Edits one key of someone else's ConfigMap, and takes the edit back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable

from .._core.objects import Object, Ref, dig
from .._kube import shared
from .._kube.applier import Outcome
from .._kube.manifests import manifest
from .part import Feature


@dataclass(frozen=True)
class SharedText:
    """In the callbacks, a text of None is a missing key, and `undo` is their own record."""

    ref: Ref
    key: str
    undo_key: str
    show: Callable[[str | None], str]  # for --diff: our part alone, since the rest may hold secrets

    def text(self, item: Object | None) -> str | None:
        text: str | None = dig(item, "data", self.key)
        return text

    def change(self, feature: Feature, edit: Callable[[str | None, Any], tuple[str, Any]]) -> Outcome:
        def changed(item: Object | None) -> Object | None:
            stored = feature.remembered(self.undo_key) or {}
            text, undo = edit(self.text(item), stored.get("text"))
            if text == self.text(item):
                return item
            feature.applier.remember(
                self.undo_key, {"created": item is None or stored.get("created", False), "text": undo}
            )
            item = item or manifest("v1", "ConfigMap", self.ref.name, self.ref.namespace)
            return {**item, "data": {**item.get("data", {}), self.key: text}}

        return self._edit(feature, changed)

    def restore(self, feature: Feature, undo: Callable[[str, Any], str | None]) -> Outcome:
        stored = feature.remembered(self.undo_key)
        if stored is None:
            return Outcome()

        def restored(item: Object | None) -> Object | None:
            before = self.text(item)
            if item is None or before is None:
                return item
            if (text := undo(before, stored["text"])) is None:
                del item["data"][self.key]
            else:
                item["data"][self.key] = text
            return None if stored["created"] and not item["data"] and not item.get("binaryData") else item

        outcome = self._edit(feature, restored)
        feature.applier.remember(self.undo_key, None)
        return outcome

    def _edit(self, feature: Feature, change: Callable[[Object | None], Object | None]) -> Outcome:
        return shared.edit(feature.applier, self.ref, change, lambda item: self.show(self.text(item)))
