"""Our objects inside the guests. Each guest holds a record of its own, so the usual applier serves it.

A guest belongs to a customer, and may be down or refuse anything. Such trouble is a warning about that guest alone.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from ..._core.errors import BlindspotError, ClusterError
from ..._core.objects import SECRET, Object, Ref, dig
from ..._core.run import PLATFORM
from ..._kube.applier import Applier, Change, Outcome
from ..._kube.client import concurrently, poll
from ..._kube.reader import Reader
from ..._lifecycle.feature import Edit
from . import access, objects
from .access import Guest
from .names import NAMESPACE, PUSHER

ROLE = "hypershift_guest_push"  # a guest may be a management cluster too, with a record of this role
TOUCHED = "guests"  # in `undo`: the planes whose guest may hold our objects
_TOKEN = Ref(SECRET, NAMESPACE, PUSHER)


def reach(facts: Reader, namespace: str) -> Guest | str | None:
    """The guest of a plane; or why it cannot be reached; or None while the plane has published no way to it."""

    def connect() -> Guest | str | None:
        try:
            return access.connect(facts, namespace)
        except ClusterError as error:
            return str(error)

    return facts.once(("guest", namespace), connect)


def record_state(state: Object, namespace: str) -> Object:
    """What one guest's record holds: nothing about any other."""
    return {"image": state["image"], "interval": state["interval"], "isolate": state["planes"][namespace]["isolate"]}


def token(guest: Guest) -> str | None:
    """Empty while there is none, and None if the guest does not tell."""
    with suppress(ClusterError):
        return str(dig(guest.cluster.get(_TOKEN), "data", "token", default=""))
    return None


def left_as_it_was(namespace: str, trouble: str) -> str:
    return f"The guest of {namespace} is left as it was. {trouble}"


@dataclass(frozen=True)
class ConvergeGuests(Edit):
    facts: Reader
    state: Object | None  # None takes our objects out of every guest

    def make(self, applier: Applier) -> Outcome:
        wanted, outcome = self.state["planes"] if self.state else {}, Outcome()
        namespaces = sorted({*dig(applier.record().state, "undo", TOUCHED, default=[]), *wanted})
        if not namespaces:
            return outcome
        applier.remember(TOUCHED, namespaces)
        results = concurrently(lambda name: self._converge(applier, name, name in wanted), namespaces)
        for part, _trouble in results:
            outcome.add(part)
        left = [name for name, (_part, trouble) in zip(namespaces, results) if name in wanted or trouble]
        applier.remember(TOUCHED, left or None)
        return outcome

    def _converge(self, outer: Applier, namespace: str, is_wanted: bool) -> tuple[Outcome, str]:
        guest, outcome = reach(self.facts, namespace), Outcome()
        trouble = guest if isinstance(guest, str) else ""
        if isinstance(guest, Guest):
            own = record_state(self.state, namespace) if is_wanted and self.state else None
            try:
                _apply(
                    Applier(guest.cluster, ROLE, replace(outer.run, stack=PLATFORM), outer.check_mode, outer.show_diff),
                    own,
                    outcome,
                )
            except BlindspotError as error:
                trouble = str(error)
        place = f"in the guest of {namespace}"
        outcome.changes = [Change.of(one.verb, one.subject, f"{one} {place}") for one in outcome.changes]
        for diff in outcome.diff:
            diff.update({side: f"{diff[side]} {place}" for side in ("before_header", "after_header")})
        if trouble and is_wanted:
            outcome.warnings.append(left_as_it_was(namespace, trouble))
        elif trouble:
            outcome.warnings.append(
                f"Our objects stay {place}. {trouble.rstrip('.')}. To remove them, delete its "
                f"namespace {NAMESPACE} and its ConfigMap openshift-config/blindspot-hypershift-guest-push."
            )
        return outcome, trouble


def _apply(applier: Applier, own: Object | None, outcome: Outcome) -> None:
    # Kubernetes deletes a token's Secret that it sees before its account, so one pass may not do.
    for _attempt in range(3):
        outcome.add(applier.converge(lambda _old: own, lambda stored: objects.in_guest(**stored)))
        if (
            not own
            or applier.check_mode
            or poll(
                f"waiting for {_TOKEN} in a guest", lambda: dig(applier.cluster.get(_TOKEN), "data", "token"), 10, 0.3
            )
        ):
            return
    raise ClusterError(f"The guest's controller manager puts no token into {_TOKEN}")
