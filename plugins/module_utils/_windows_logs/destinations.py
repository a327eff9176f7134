"""Where a node's logs go, with the credentials. It is resolved once, so what is checked is what is installed."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .._core import health
from .._core.objects import Object
from .._kube.client import Cluster
from .._windows.planning import Ask
from . import credentials, discover, settings, store
from .choice import Choice
from .forwarder.references import Get, References
from .gateway_probe import GatewayProbe
from .pipeline import Store, reads_audit
from .routing import Routing
from .store_probe import OutOfReachError, StoreProbe

_LOGINS = {
    "key": "client key",
    "password": "password",
    "token": "token",
    "headers": "headers",
    "query": "URL's query",
    "proxy": "proxy's URL",
}


@dataclass(frozen=True)
class Destinations:
    store: Store | None = None  # the Elasticsearch that the es_ variables name, or the cluster's
    forwarded: Routing = field(default_factory=Routing)
    kept_files: Sequence[str] = ()  # the store's credentials that only the node has
    described_store: Object = field(default_factory=dict)
    described: Sequence[Object] = ()  # each output, without secrets

    @classmethod
    def of(
        cls,
        chosen: Choice,
        given: Mapping[str, Any],
        listed: Collection[str] | None,
        get: Get,
        ask: Ask,
    ) -> Destinations:
        """`given` has the secret settings too. `listed` names those that the node is to have, if not the given ones."""
        found = cls()
        if chosen.has_store:
            own = {name: value for name, value in given.items() if name in settings.STORE.options}
            public = {name: value for name, value in own.items() if name not in credentials.STORE_FILES}
            named = [*public, *(own if listed is None else listed)]
            filled = store.find(public, named, ask("offer", discover.offer))
            gathered = credentials.gather(
                settings.STORE.prefix, {**own, **filled.settings}, listed, filled.from_secrets, get
            )
            checked = credentials.store_of(settings.STORE.prefix, gathered)
            checked = replace(checked, takes_audit=reads_audit(given))
            found = cls(checked, Routing(), gathered.kept_files, filled.described(checked), [filled.described(checked)])
        if not chosen.translation:
            return found
        references = References(
            get,
            chosen.place.partition("/")[0],
            credentials.inline_secrets(given, listed),
            f"{settings.ROLE}_secrets",
            uses_cluster_proxy=True,
        )
        forwarded, types = chosen.translation.routing(references), chosen.translation.types
        described = [{"name": one.name, "type": types[one.name], "url": one.url} for one in forwarded.outputs]
        return replace(found, forwarded=forwarded, described=[*found.described, *described])

    @property
    def credentials(self) -> list[str]:
        """Those that a node gets and that we cannot revoke, in words."""
        outputs = [*(self.store.routing.outputs if self.store else ()), *self.forwarded.outputs]
        return [
            f"the {title} for {output.name}"
            for output in outputs
            for kind, title in _LOGINS.items()
            if kind in output.credentials
        ]

    def store_probe(self, scratch: Path, cluster: Cluster) -> StoreProbe:
        if not self.store or self.kept_files:
            raise OutOfReachError("only the node has the credentials")
        return StoreProbe(self.store, scratch, cluster if self.described_store["cluster_only"] else None)

    def check(self, scratch: Path, cluster: Cluster) -> health.Hop:
        """Raises for a fault. To be out of reach is none: the node's own delivery decides."""
        checks = [lambda: self.store_probe(scratch, cluster).check()] if self.store else []
        checks += [GatewayProbe(one).check for one in self.forwarded.outputs if one.settings.get("gateway")]
        statuses = []
        for check in checks:
            try:
                statuses.append(check())
            except OutOfReachError as error:
                statuses.append(f"not checked from the controller: {error}")
        return health.Hop("store", health.OK, "; ".join(statuses) or "only the node can check these outputs")
