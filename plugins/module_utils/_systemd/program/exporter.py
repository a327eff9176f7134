"""Exports the restarts, states and start times of systemd units, over HTTPS or through a textfile."""

from __future__ import annotations

import logging
import time
from pathlib import Path

from ..._core.objects import Object
from ..._pod import serving
from ..._pod.kube import Api
from .bus import Bus
from .collection import Collection
from .units import Units
from .upstream import Upstream

_INTERVAL = 5  # node_exporter is scraped every 15 s
log = logging.getLogger(__name__)


def write_whole(path: Path, text: bytes) -> None:
    """node_exporter ignores the draft, whose name does not end in .prom, and reads as `nobody`."""
    draft = path.with_suffix(".draft")
    draft.write_bytes(text)
    draft.chmod(0o644)
    draft.replace(path)


def _keep_writing(collection: Collection, path: Path) -> None:
    try:
        while True:
            try:
                write_whole(path, collection.text())
            except OSError as error:  # such as a full disk; ending would make node_exporter's pod unready
                log.warning("Cannot write %s: %s", path, error)
                path.unlink(missing_ok=True)
            time.sleep(_INTERVAL)
    finally:
        path.unlink(missing_ok=True)  # node_exporter would serve it for ever


def main(config: Object) -> None:
    if "upstream" in config:
        collection = Collection(Upstream(config["upstream"], config["units"]).read)
    else:
        collection = Collection(Units(Bus(config["bus"]), config["units"]).read)
    if "textfile" in config:
        _keep_writing(collection, Path(config["textfile"]))
    else:
        serving.Endpoint(collection.text, serving.gate(Api.in_cluster())).serve_forever()
