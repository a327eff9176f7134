"""Which records go where, in the terms of our Ruby. A forwarder and the es_ settings both come down to this."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core.objects import Object

# Each kind of credential, and how its file's name ends.
CREDENTIALS = {
    "ca": "ca.crt",
    "cert": "client.crt",
    "key": "client.key",
    **{kind: kind for kind in ("passphrase", "username", "password", "token", "query", "headers", "proxy")},
}
STORE_NAME = "elasticsearch"  # of the output that the es_ settings describe
NODE_LOGS, AUDIT_LOGS = {"source": "node"}, {"source": "auditd"}
ALL_PODS = {"source": "container", "includes": ["*/*/*"], "excludes": [], "selector": []}


@dataclass(frozen=True)
class Route:
    """One pipeline. fluentd/records/blindspot_pipeline.rb reads the inputs and the filters."""

    name: str
    inputs: Sequence[Object]
    filters: Sequence[Object]
    outputs: Sequence[str]
    layout: str = ""  # for the records of Logging 4 and 5

    @property
    def asks_api(self) -> bool:
        """Whether it takes more than a pod's name to decide on its lines."""
        pods = [one for one in self.inputs if one["source"] == "container"]
        return any(one["selector"] or any(step.get("asks_api") for step in self.filters) for one in pods)


@dataclass(frozen=True)
class Output:
    name: str
    kind: str  # fluentd/delivery/blindspot_to_KIND.rb delivers it, and reads `settings`
    url: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    connection: Mapping[str, Any] = field(default_factory=dict)  # the options of blindspot_server.rb
    credentials: Mapping[str, str | None] = field(default_factory=dict, repr=False)  # None: only the node has it
    drops: bool = False  # when its buffer is full
    threads: int = 3
    retry_seconds: tuple[int, int] = (1, 10)
    is_writer: bool = False  # it sends the token of the node's own account for writing
    is_store: bool = False  # that of the es_ settings, whose files stay where release 0.1.0 finds them

    def file(self, kind: str) -> str:
        return f"credentials/store-{'' if self.is_store else f'{self.name}.'}{CREDENTIALS[kind]}"

    @property
    def routing_fields(self) -> set[str]:
        """Those at the top of a record that decide its tenant or index."""
        parts = (part for name in ("tenant", "index") for part in self.settings.get("templates", {}).get(name, ()))
        return {path[0] for part in parts if isinstance(part, dict) for path in part.get("paths", ())}

    @property
    def buffer(self) -> str:
        """Its folder changes with whatever a buffered line depends on. fluentd then routes the old lines anew."""
        shape = [self.kind, *map(self.settings.get, ("gateway", "templates", "labels"))]
        digest = hashlib.sha256(json.dumps(shape, sort_keys=True).encode()).hexdigest()[:8]
        return "buffer" if self.is_store else f"outputs/{self.name}.{digest}"


@dataclass(frozen=True)
class Routing:
    routes: Sequence[Route] = ()
    outputs: Sequence[Output] = ()
