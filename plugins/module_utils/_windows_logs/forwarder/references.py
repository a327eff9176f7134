"""What a forwarder's outputs refer to: Secrets, ConfigMaps and other objects of the cluster."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Callable, Optional

from ..._core import inputs
from ..._core.errors import ClusterError, InputError
from ..._core.objects import CONFIG_MAP, SECRET, Object, Ref, dig
from .parts import Part

Get = Callable[[Ref], Optional[Object]]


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
    writer_token: str = field(default="", repr=False)  # in place of the one that a node requests for itself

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
