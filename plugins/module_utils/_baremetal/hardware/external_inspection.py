"""The operator's route for hardware data from outside, as merge patches for a host, and the way back.

What undoes our writes is an annotation on the host itself, set in the same request as the first of them.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..._core.objects import KEY_PREFIX, Object, annotations_of, dig
from ..._core.stored import Keys
from . import inventory

INSPECT = "inspect.metal3.io"
DETAILS = "inspect.metal3.io/hardwaredetails"
PAUSED = "baremetalhost.metal3.io/paused"
UNDO = KEY_PREFIX + "hardware-undo"
_DETACHED = "baremetalhost.metal3.io/detached"
_DISABLED = "disabled"
_FORMAT = 1
_SETTLED_STATES = ("provisioned", "externally provisioned", "unmanaged")
_DIGESTS_KEPT = 8


_STORED = Keys(disabled="disabled", mode="mode", status="status", data="data", written="written", live="live")


class Undo(NamedTuple):
    disabled: bool = False  # we disabled inspection
    mode: str = ""  # spec.inspectionMode before that
    status: Object | None = None  # the records before ours
    data: Object | None = None
    written: tuple[str, ...] = ()  # digests of our records, the newest last
    live: str = ""  # digest of the report behind the newest

    @classmethod
    def of(cls, host: Object) -> Undo | None:
        """Raises ValueError if the annotation is damaged or of a newer format."""
        text = annotations_of(host).get(UNDO)
        if text is None:
            return None
        try:
            stored = json.loads(text)
            if stored["format"] != _FORMAT:
                raise ValueError(f"it has format {stored['format']}")
            undo = cls(**_STORED.load(stored, complete=True))
            return undo._replace(written=tuple(undo.written))
        except (KeyError, TypeError) as error:
            raise ValueError(repr(error)) from None

    def text(self) -> str:
        return inventory.compact({"format": _FORMAT, **_STORED.dump(self)})

    def wrote(self, record: Object | None) -> bool:
        return bool(record) and inventory.digest(record) in self.written


def is_disabled(host: Object) -> bool:
    return _DISABLED in (annotations_of(host).get(INSPECT), dig(host, "spec", "inspectionMode"))


def is_settled(host: Object) -> bool:
    """Whether the host runs its system, and nobody has asked the operator to inspect it or to leave it alone."""
    annotations = annotations_of(host)
    return (
        dig(host, "status", "provisioning", "state") in _SETTLED_STATES
        and annotations.get(INSPECT, _DISABLED) == _DISABLED
        and not {PAUSED, _DETACHED} & set(annotations)
        and not dig(host, "metadata", "deletionTimestamp")
    )


def annotate(host: Object, annotations: Mapping[str, str | None]) -> Object:
    return {"metadata": {"resourceVersion": host["metadata"]["resourceVersion"], "annotations": dict(annotations)}}


def replacement(old: Any, new: Any) -> Any:
    """The part of a merge patch that leaves exactly `new`."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return {**dict.fromkeys(old), **{key: replacement(old.get(key), value) for key, value in new.items()}}


def take(host: Object, data: Object | None, record: Object, live: str) -> Object:
    """Disable inspection, and note what `record` is about to replace in the host and in its HardwareData."""
    undo, digest = Undo.of(host) or Undo(), inventory.digest(record)
    earlier = {"status": dig(host, "status", "hardware"), "data": data}
    originals = {copy: one for copy, one in earlier.items() if not undo.wrote(one)}
    # A copy that the operator has not caught up with must stay known as ours, however many writes follow.
    present = [inventory.digest(one) for one in earlier.values() if undo.wrote(one)]
    written = list(dict.fromkeys([digest, *present, *reversed(undo.written)]))[:_DIGESTS_KEPT]
    undo = undo._replace(**originals, written=tuple(reversed(written)), live=live)
    if is_disabled(host):
        return annotate(host, {UNDO: undo.text()})
    # The operator's webhook refuses an annotation that contradicts the field.
    mode = dig(host, "spec", "inspectionMode", default="")
    text = undo._replace(disabled=True, mode=mode).text()
    if mode:
        return {**annotate(host, {UNDO: text}), "spec": {"inspectionMode": _DISABLED}}
    return annotate(host, {UNDO: text, INSPECT: _DISABLED})


def give_back(host: Object, undo: Undo) -> Object:
    """Restore the inspection setting, unless someone has changed it since, and withdraw a record not yet taken."""
    annotations = annotations_of(host)
    changes: dict[str, str | None] = {UNDO: undo._replace(disabled=False, mode="").text()}
    try:
        if undo.wrote(json.loads(annotations.get(DETAILS, "null"))):
            changes[DETAILS] = None
    except ValueError:
        pass  # not ours
    if undo.disabled and not undo.mode and annotations.get(INSPECT) == _DISABLED:
        changes[INSPECT] = None
    if undo.mode and dig(host, "spec", "inspectionMode") == _DISABLED:
        return {**annotate(host, changes), "spec": {"inspectionMode": undo.mode}}
    return annotate(host, changes)
