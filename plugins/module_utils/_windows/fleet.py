"""A cluster's Nodes and a role's record, arranged so that each host looks up only its own part."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core import inputs
from .._core.objects import Object
from .._core.run import PLATFORM
from . import roster
from .nodes import Directory, Node, Storage

_SUGGESTIONS = 200


@dataclass(frozen=True)
class Host:
    name: str
    node_name: str
    node: Node | None = None  # the live one
    recorded: Node | None = None  # where there is none, the one that the record has for it
    hint: str = ""  # which Node may be meant, where none matches
    given: Mapping[str, Any] = field(default_factory=dict)
    secrets: Sequence[str] = ()  # the names of the other variables
    state: roster.State = field(default_factory=dict)  # the record's, without the other nodes
    stack: str = PLATFORM


class Fleet:
    def __init__(
        self, nodes: Sequence[Node], state: roster.State, storage: Storage = dict, stack: str = PLATFORM
    ) -> None:
        self._stack = stack
        recorded = (Node(name, one["ip"], (one["ip"],), exists=False) for name, one in roster.known(state).items())
        self._live, self._recorded = Directory(nodes, storage), Directory(recorded, storage)
        self._suggestions = [node.name for node in nodes if node.windows][:_SUGGESTIONS]
        self._shared_state, own_states = roster.by_node(state)
        self._own_states: Mapping[str, Object] = storage(own_states)

    def find(self, host: str, address: str | None, given: Mapping[str, Any]) -> tuple[Node | None, str]:
        """The host's Node, or else a hint."""
        if node := self._live.find(host, address, given):
            return node, ""
        if not self._suggestions:
            return None, "The cluster has no Windows Node."
        return None, inputs.suggestion(given.get("node_name", host), self._suggestions)

    def host(
        self,
        name: str,
        address: str | None,
        found: tuple[Node | None, str],
        given: Mapping[str, Any],
        secrets: Sequence[str],
    ) -> Host:
        node, hint = found
        recorded = node or self._recorded.find(name, address, given)
        node_name = recorded.name if recorded else given.get("node_name", name.lower())
        state = {**self._shared_state, **self._own_states.get(node_name, {})}
        return Host(name, node_name, node, recorded, hint, given, secrets, state, self._stack)
