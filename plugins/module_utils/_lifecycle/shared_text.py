"""Edits one key of someone else's ConfigMap, and takes the edit back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable

from .._core.objects import Object, Ref, dig
from .._kube.manifests import manifest
from .edits import SharedEdit
from .feature import Context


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

    def change(self, edit: Callable[[str | None, Any], tuple[str, Any]], warning: str = "") -> SharedEdit:
        def changed(item: Object | None, stored: Object | None) -> tuple[Object | None, Object | None]:
            text, undo = edit(self.text(item), dig(stored, "text"))
            if text == self.text(item):
                return item, stored
            noted = {"created": item is None or dig(stored, "created", default=False), "text": undo}
            item = item or manifest("v1", "ConfigMap", self.ref.name, self.ref.namespace)
            return {**item, "data": {**item.get("data", {}), self.key: text}}, noted

        def part(item: Object) -> Object | None:
            """The same edit of an empty text. The cluster's own text may hold secrets."""
            return changed(None, None)[0]

        return SharedEdit(self.ref, changed, self._shown, self.undo_key, warning, part, self.key)

    def restore(self, context: Context, undo: Callable[[str, Any], str | None], warning: str = "") -> list[SharedEdit]:
        """No edit, unless the record has one to take back."""

        def restored(item: Object | None, stored: Object | None) -> tuple[Object | None, None]:
            before = self.text(item)
            if item is None or before is None or stored is None:
                return item, None
            if (text := undo(before, stored["text"])) is None:
                del item["data"][self.key]
            else:
                item["data"][self.key] = text
            return None if stored["created"] and not item["data"] and not item.get("binaryData") else item, None

        return (
            [SharedEdit(self.ref, restored, self._shown, self.undo_key, warning, key=self.key)]
            if self.undo_key in context.undo
            else []
        )

    def _shown(self, item: Object) -> str:
        return self.show(self.text(item))
