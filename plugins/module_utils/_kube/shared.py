"""Edits objects that belong to others: only our keys, never applied or pruned, and never over someone's write."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Callable

from .._core.errors import ClusterError
from .._core.objects import Object, Ref, annotations_of, dig, labels_of
from . import diff
from .applier import Applier, Change, Outcome
from .client import ApiError

_ATTEMPTS = 10
_GITOPS = {
    "Argo CD": ("argocd.argoproj.io/", "argocd-controller"),
    "ACM": ("open-cluster-management.io/", "config-policy-controller"),
}


def merge_patch(before: Any, after: Any) -> Any:
    """The JSON merge patch that turns one value into the other. Lists are replaced whole."""
    if not isinstance(before, Mapping) or not isinstance(after, Mapping):
        return after
    changed = {key: merge_patch(before.get(key), value) for key, value in after.items() if before.get(key) != value}
    return {**dict.fromkeys(before.keys() - after.keys()), **changed}


def _managed_by(item: Object | None) -> list[str]:
    keys = [*labels_of(item), *annotations_of(item)]
    managers = [entry["manager"] for entry in dig(item, "metadata", "managedFields", default=[])]
    return [
        tool for tool, (mark, manager) in _GITOPS.items() if manager in managers or any(mark in key for key in keys)
    ]


def edit(
    applier: Applier,
    ref: Ref,
    change: Callable[[Object | None], Object | None],
    show: Callable[[Object], str],
    listed: Object | None = None,
) -> Outcome:
    """Make an object what `change` returns for a copy of it; None stands for a missing one.

    After a conflict `change` is called again with the fresh object, so it is the place to call
    `Applier.remember` with the earlier value. `show` gives the part for `--diff`, without secrets.
    `listed`, a recent copy, saves the first read.
    """
    cluster = applier.cluster
    for attempt in range(_ATTEMPTS):
        live = listed if listed and not attempt else cluster.get(ref)
        wanted = change(copy.deepcopy(live))
        if wanted == live:
            return Outcome()
        outcome = Outcome([Change.of("create" if live is None else "delete" if wanted is None else "edit", ref)])
        outcome.warnings = [
            f"{tool} manages {ref} and may undo our change. Make it there too." for tool in _managed_by(live)
        ]
        outcome.foreign = list(outcome.changes)
        if dig(live, "spec", "template") != dig(wanted, "spec", "template"):
            outcome.restarts = [str(ref)]
        if applier.show_diff:
            outcome.diff = [diff.of_texts(ref, show(live) if live else "", show(wanted) if wanted else "")]
        try:
            if not applier.check_mode:
                _write(applier, ref, live, wanted)
            return outcome
        except ApiError as error:
            if error.status != 409 and not (error.status == 404 and live):
                raise
    raise ClusterError(f"Something keeps changing {ref}, so our change was not made. Run again when it has stopped.")


def _write(applier: Applier, ref: Ref, live: Object | None, wanted: Object | None) -> None:
    if live is None:
        applier.cluster.create(wanted or {})
    elif wanted is None:
        applier.cluster.delete(ref, live["metadata"]["resourceVersion"])
    else:
        patch = merge_patch(live, wanted)
        patch.setdefault("metadata", {})["resourceVersion"] = live["metadata"]["resourceVersion"]
        applier.cluster.patch(ref, patch)
