"""Decides whether a node's logs follow a forwarder, go to the store of the es_ settings, or both."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._core.errors import InputError
from .._core.objects import Object, digest_of
from .._windows.jobs import Job
from .._windows.planning import Ask
from . import discover
from .forwarder.translation import ALL, Translation
from .forwarder.values import AUTO, NONE
from .pipeline import reads_audit
from .settings import ROLE, VARIABLES

_CHOOSE_AGAIN = f"To choose again, run blindspot.openshift.{ROLE} with -e blindspot_reset={ROLE}_forwarder"


class NowhereError(InputError):
    """The cluster has no place for logs, which is a reason to skip a role that nobody asked for by name."""


class UnfollowableError(InputError):
    """The forwarder is ready, so Linux nodes do as it says, but Windows nodes cannot."""


@dataclass(frozen=True)
class Choice:
    has_store: bool
    translation: Translation | None = None
    place: str = NONE  # NAMESPACE/NAME; empty for an inline forwarder
    digest: str = ""  # of the spec, if it is in the cluster

    @property
    def notes(self) -> list[str]:
        """For the summary."""
        if not (found := self.translation):
            return []
        notes = [f"follows {', '.join(found.followed)} of {found.title}"]
        return [*notes, f"not followed: {_how_to_add(found)}"] if found.others else notes


def _how_to_add(found: Translation) -> str:
    others = ", ".join(f"{name} ({found.types[name]})" for name in found.others)
    listed = ",".join([*found.followed, *found.others])
    return f"{others}; to follow them, with their credentials on each node, set {ROLE}_outputs={listed}"


def choose(given: Mapping[str, Any], named: Collection[str], ask: Ask) -> Choice:
    """`named` also has the names of the secret settings."""
    setting, has_host = VARIABLES.value(given, "forwarder"), "es_host" in named
    abilities = VARIABLES.value(given, "pod_metadata"), reads_audit(given)

    def translated(forwarder: Object) -> Choice:
        place, spec = forwarder["place"], forwarder["spec"]
        try:
            found = Translation(f"ClusterLogForwarder {place}", spec, given.get("outputs"), *abilities)
        except InputError as error:
            raise UnfollowableError(str(error)) from None
        return _usable(
            Choice(has_host, found, place, digest_of(spec)), NowhereError if setting == AUTO else UnfollowableError
        )

    if isinstance(setting, dict):
        return _usable(
            Choice(has_host, Translation(f"{ROLE}_forwarder", setting, given.get("outputs", [ALL]), *abilities), "")
        )
    if setting not in (AUTO, NONE):
        return translated(discover.ready_forwarder(ask("forwarders", discover.forwarders), setting))
    if has_host:
        return Choice(True)
    has_offer = bool(ask("offer", discover.offer))
    insists = setting == NONE or (has_offer and any(name.startswith("es_") for name in named))
    forwarders = [] if insists else ask("forwarders", discover.forwarders)
    # Beside the operator's Elasticsearch, a forwarder counts only once it leads somewhere that we would follow.
    ready = [one for one in forwarders if one["ready"] and (not has_offer or "outputs" in given or _has_stack(one))]
    if len(ready) > 1:
        places = ", ".join(one["place"] for one in ready)
        raise InputError(f"The cluster has several ClusterLogForwarders. Set {ROLE}_forwarder to one of: {places}.")
    if ready:
        return translated(ready[0])
    if has_offer:
        return Choice(True)
    if forwarders:
        raise NowhereError(f"ClusterLogForwarder {forwarders[0]['place']} is not ready: {forwarders[0]['reason']}.")
    raise NowhereError(f"{discover.NO_STORE}.")


def is_automatic(given: Mapping[str, Any]) -> bool:
    """Whether the cluster decides where the logs go."""
    return bool(VARIABLES.value(given, "forwarder") == AUTO and "es_host" not in given)


def lasting(job: Job, earlier: Object | None, ask: Ask) -> str:
    """What `auto` has chosen for the `earlier` entry, if that still holds for this job. Otherwise `auto`.

    It holds whatever state the cluster is in, so that logs never move because something is briefly not ready.
    """
    if not earlier or not is_automatic(earlier["given"]):
        return AUTO
    added = {*job.given, *job.secrets} - {*earlier["given"], *earlier["secrets"]}
    installs = job.run.operation == "install"
    if any(name.startswith("es_") for name in added) or (installs and job.run.may_reset(f"{ROLE}_forwarder")):
        return AUTO
    place = earlier.get("forwarder") or _unrecorded(earlier, ask)
    if place == NONE and (installs or "outputs" in added):  # an admin may be moving on to Logging 6
        return AUTO
    if place not in (AUTO, NONE) and place not in [one["place"] for one in ask("forwarders", discover.forwarders)]:
        raise InputError(f"The nodes follow ClusterLogForwarder {place}, which is gone. Bring it back. {_CHOOSE_AGAIN}")
    return str(place)


def _unrecorded(entry: Object, ask: Ask) -> str:
    """Releases up to 0.2.0 did not record their choice, but the entry shows whether it was a forwarder."""
    names_outputs = "outputs" in entry["given"]
    if not entry.get("writer") and (not names_outputs or any(name.startswith("es_") for name in entry["given"])):
        return AUTO
    found = [one for one in ask("forwarders", discover.forwarders) if names_outputs or _has_stack(one)]
    if len(found) > 1:
        places = ", ".join(one["place"] for one in found)
        raise InputError(f"The nodes follow one of several ClusterLogForwarders. Set {ROLE}_forwarder to it: {places}.")
    if not found and entry.get("writer"):
        raise InputError(f"The ClusterLogForwarder that the nodes follow is gone. Bring it back. {_CHOOSE_AGAIN}")
    return str(found[0]["place"]) if found else AUTO


def _has_stack(forwarder: Object) -> bool:
    return any(output.get("type") == "lokiStack" for output in forwarder["spec"].get("outputs", []))


def _usable(choice: Choice, error: type[InputError] = InputError) -> Choice:
    found = choice.translation
    if not found or found.routes:
        return choice
    if found.others and "lokiStack" not in found.types.values():
        raise error(f"{found.title} has no lokiStack output, but {_how_to_add(found)}.")
    raise error(found.why_nothing())
