"""The operation `render`, for the modules that have it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..module_utils._core.errors import InputError
from ..module_utils._kube.identity import Identity
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._lifecycle.render import render
from ..module_utils._lifecycle.render_folder import RenderFolder
from . import _scratch


def into_folder(given: Mapping[str, Any], cluster: Identity, lifecycle: Lifecycle) -> dict[str, Any]:
    if "render_dir" not in given:
        raise InputError("Set blindspot_render_dir to the folder that is to hold the objects.")
    root = Path(given["render_dir"]).expanduser()
    with _scratch.alone("render", root.resolve()):
        return render(
            lifecycle, RenderFolder(root, cluster.key), given.get("render_merge", {}), given.get("render_source", {})
        )
