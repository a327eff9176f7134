"""Decides whether a node's logs follow a forwarder, go to the store of the es_ settings, or both."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._core.errors import InputError
from .._core.objects import Object
from .._windows.planning import Ask
from . import discover
from .forwarder.translation import ALL, Translation
from .forwarder.values import AUTO, NONE
from .settings import ROLE, VARIABLES


class NowhereError(InputError):
    """The cluster has no place for logs, which is a reason to skip a role that nobody asked for by name."""


@dataclass(frozen=True)
class Choice:
    has_store: bool
    translation: Translation | None = None
    place: str = NONE  # NAMESPACE/NAME; empty for an inline forwarder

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
    asks_api = VARIABLES.value(given, "pod_metadata")

    def translated(forwarder: Object) -> Choice:
        title = f"ClusterLogForwarder {forwarder['place']}"
        return Choice(
            has_host, Translation(title, forwarder["spec"], given.get("outputs"), asks_api), forwarder["place"]
        )

    if isinstance(setting, dict):
        return _usable(
            Choice(has_host, Translation(f"{ROLE}_forwarder", setting, given.get("outputs", [ALL]), asks_api), "")
        )
    if setting not in (AUTO, NONE):
        return _usable(translated(discover.ready_forwarder(ask("forwarders", discover.forwarders), setting)))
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
        return _usable(translated(ready[0]), NowhereError)
    if has_offer:
        return Choice(True)
    if forwarders:
        raise NowhereError(f"ClusterLogForwarder {forwarders[0]['place']} is not ready: {forwarders[0]['reason']}.")
    raise NowhereError(f"{discover.NO_STORE}.")


def _has_stack(forwarder: Object) -> bool:
    return any(output.get("type") == "lokiStack" for output in forwarder["spec"].get("outputs", []))


def _usable(choice: Choice, error: type[InputError] = InputError) -> Choice:
    found = choice.translation
    if not found or found.routes:
        return choice
    if found.others and "lokiStack" not in found.types.values():
        raise error(f"{found.title} has no lokiStack output, but {_how_to_add(found)}.")
    raise error(found.why_nothing())
