"""What `fluentd_config` leaves beside its files for `win_fluentd`: the configuration for each of a node's two slots."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from .._core.errors import InputError
from .._windows.program import ROOT, SLOTS
from . import config
from .pipeline import Pipeline
from .settings import ROLE

FILE = "win_fluentd.json"
PLACES = [f"{ROOT}/{ROLE}/{slot}".replace("\\", "/") for slot in SLOTS]


def text_of(pipeline: Pipeline, files: Mapping[str, str], kept: Collection[str]) -> str:
    """`files` are those in the folder, and `kept` the credentials that stay as the node has them."""
    fits = pipeline.state_dir == Pipeline.state_dir
    content = {
        "configurations": {
            place: config.configuration(replace(pipeline, config_dir=place)) for place in PLACES if fits
        },
        "digest": hashlib.sha256(files[config.CONFIG].encode()).hexdigest(),
        "files": sorted(files),
        "kept": sorted(kept),
    }
    return json.dumps(content, indent=1) + "\n"


class Bundle:
    def __init__(self, folder: Path) -> None:
        try:
            content = json.loads((folder / FILE).read_bytes())
            files = {name: (folder / name).read_bytes() for name in content["files"]}
        except OSError as error:
            raise InputError(
                f"Cannot read {error.filename}: {error.strerror}. Set src to the dest of fluentd_config."
            ) from None
        if not content["configurations"]:
            raise InputError(f"{folder} is not for this service. Write it with fluentd_config, leaving out state_dir.")
        if hashlib.sha256(files[config.CONFIG]).hexdigest() != content["digest"]:
            raise InputError(f"{folder / config.CONFIG} was changed after fluentd_config wrote it. Write it again.")
        self._files: dict[str, bytes | None] = {**dict.fromkeys(content["kept"]), **files}
        self._configurations: dict[str, str] = content["configurations"]

    def files(self, config_dir: str) -> dict[str, bytes | None]:
        """None stands for a credential that stays on the node."""
        return {**self._files, config.CONFIG: self._configurations[config_dir].encode()}
