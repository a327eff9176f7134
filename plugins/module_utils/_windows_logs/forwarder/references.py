"""What a forwarder's outputs refer to: Secrets, ConfigMaps and other objects of the cluster."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Callable

from ..._core import inputs
from ..._core.errors import ClusterError, InputError
from ..._core.objects import CONFIG_MAP, SECRET, Object, Ref, dig
from ..objects import WRITER_TOKEN
from ..routing import Routing
from .parts import Part

_NOT_YET_MADE = "not-yet-made"
Get = Callable[[Ref], "Object | None"]


def value_in(get: Get, ref: Ref, key: str) -> str | None:
    text: str | None = dig(get(ref), "data", key)
    return base64.b64decode(text).decode(errors="replace") if text and ref.kind == SECRET else text


@dataclass(frozen=True)
class References:
    get: Get
    namespace: str = ""  # the forwarder's; an inline one has `secrets` instead
    secrets: Mapping[str, Mapping[str, str]] | None = field(default_factory=dict, repr=False)  # None: on the node
    secrets_name: str = "secrets"  # for errors
    uses_cluster_proxy: bool = False
    awaits_token: bool = False  # the writer's token has yet to be made

    def value(self, part: Part, name_key: str = "secretName") -> str | None:
        """None if only the node has it."""
        map_name, key = part.get("configMapName", inputs.text), part.need("key", inputs.text)
        name = map_name or part.need(name_key, inputs.text)
        if self.namespace:
            ref = Ref(CONFIG_MAP if map_name else SECRET, self.namespace, name)
            if text := value_in(self.get, ref, key):
                return text
            raise ClusterError(f"{part.where} needs the key {key} of {ref}. Create it, and run again.")
        if self.secrets is None:
            return None
        if not self.secrets.get(name, {}).get(key):
            raise InputError(f"{part.where} needs a secret. Add {{{name}: {{{key}: VALUE}}}} to {self.secrets_name}.")
        return self.secrets[name][key]

    def writer_token(self) -> str:
        token = value_in(self.get, WRITER_TOKEN, "token")
        if not token and not self.awaits_token:
            raise ClusterError(f"{WRITER_TOKEN} has no token. Run blindspot.openshift.windows_logging, which makes it.")
        return token or _NOT_YET_MADE

    def with_token(self, routing: Routing) -> Routing:
        """For outputs that were read before the writer's token was made."""
        outputs = [
            replace(one, credentials={**one.credentials, "token": self.writer_token()})
            if one.credentials.get("token") == _NOT_YET_MADE
            else one
            for one in routing.outputs
        ]
        return replace(routing, outputs=outputs)
