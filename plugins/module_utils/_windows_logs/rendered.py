"""Reads a folder that `fluentd_config` has written, and moves its configuration to where a node will have it."""

from __future__ import annotations

import re
from pathlib import Path

from .._core.errors import InputError
from . import config
from .pipeline import Pipeline


class Rendered:
    def __init__(self, folder: Path) -> None:
        try:
            found = (path.relative_to(folder).as_posix() for path in sorted(folder.glob("*/*")))
            names = [*filter(config.is_ours, found), config.CONFIG]
            self._files = {name: (folder / name).read_bytes() for name in names}
        except OSError as error:
            raise InputError(
                f"Cannot read {error.filename}: {error.strerror}. Set src to the dest of fluentd_config."
            ) from None
        self._text = self._files[config.CONFIG].decode()
        place = re.search(r"^  config_dir ('.*)'$", self._text, re.M)
        if not place or config.quoted(f"{Pipeline.state_dir}/status.json") not in self._text:
            raise InputError(f"{folder} is not for this service. Write it with fluentd_config, leaving out state_dir.")
        self._place = place[1]

    def files(self, config_dir: str) -> dict[str, bytes | None]:
        """None stands for a credential that the configuration names and the folder lacks: it stays on the node."""
        start = re.escape(self._place)
        kept = dict.fromkeys(re.findall(rf"_file {start}/(credentials/[\w.-]+)'$", self._text, re.M))
        moved = re.sub(
            rf"^(  (?:config_dir|\w+_file) ){start}(?=/credentials/|'$)",
            lambda found: found[1] + config.quoted(config_dir)[:-1],
            self._text,
            flags=re.M,
        )
        return {**kept, **self._files, config.CONFIG: moved.encode()}
