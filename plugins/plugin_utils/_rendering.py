"""The operation `render`, for the modules that have it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..module_utils._core.errors import InputError
from ..module_utils._lifecycle.lifecycle import Lifecycle
from ..module_utils._lifecycle.render import render
from ..module_utils._lifecycle.render_folder import RenderFolder
from . import _scratch
from ._cluster_action import ClusterAction


def into_folder(action: ClusterAction, lifecycle: Lifecycle) -> dict[str, Any]:
    if "render_dir" not in action.given:
        raise InputError("Set blindspot_render_dir to the folder that is to hold the objects.")
    root = Path(action.given["render_dir"]).expanduser()
    with _scratch.alone("render", root.resolve()):
        return render(lifecycle, RenderFolder(root, action.identity.key), action.given.get("render_merge", {}))
