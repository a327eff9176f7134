"""The nodes that a role's rendered folder was made for, so that a run with --limit can keep the others."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from .._core.errors import InputError
from .._core.objects import Object
from .._kube import yaml_document
from . import roster

FILE = ".blindspot-nodes"  # without an ending that a GitOps tool would take for a manifest's
FORMAT = 1


@dataclass(frozen=True)
class RenderedNodes:
    state: roster.State = field(default_factory=dict)
    names: Collection[str] = ()  # all that a folder of release 0.2.0 tells

    @classmethod
    def read(cls, folder: Path) -> RenderedNodes:
        try:
            if not (folder / FILE).exists():
                return cls(names=[name for file in folder.glob("*/endpoints.*.yaml") for name in _targets(file)])
            content = json.loads((folder / FILE).read_bytes())
            if content["format"] > FORMAT:
                raise InputError(f"{folder} was rendered by a newer release. Use that one, or an empty folder.")
            return cls(dict(content["state"]))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{folder} is damaged ({error}). Restore it from Git, or render without --limit."
            ) from None

    def require_kept(self, state: roster.State) -> None:
        if dropped := sorted({*self.names} - {*roster.entries(state), *roster.left_out(state)}):
            raise InputError(
                f"The rendered folder has {', '.join(dropped[:10])}, but not their settings, so this run would drop "
                "them. Render once without --limit."
            )


def _targets(file: Path) -> list[str]:
    endpoints = yaml_document.read(str(file), file.read_text(encoding="utf-8")).data
    return [address["targetRef"]["name"] for subset in endpoints.get("subsets", ()) for address in subset["addresses"]]


def files(state: Object | None) -> dict[str, str]:
    content = {"format": FORMAT, "state": roster.as_rendered(state or {})}
    return {FILE: json.dumps(content, indent=1, sort_keys=True) + "\n"} if state else {}
