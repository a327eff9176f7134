"""Puts the side-car into the DaemonSet node-exporter and takes it out. Its parts are known by their names alone."""

from __future__ import annotations

import json
from collections.abc import Mapping

from .._core.objects import Object, dig
from .._kube.compare import covers
from .objects import SIDECAR, TEXTFILE_VOLUME

_LISTS = ("containers", "volumes")
Parts = Mapping[str, list[Object]]


def _entries(daemon_set: Object | None, key: str) -> list[Object]:
    return list(dig(daemon_set, "spec", "template", "spec", key, default=[]))


def parts_in(daemon_set: Object | None) -> Parts:
    return {key: [one for one in _entries(daemon_set, key) if one["name"].startswith(SIDECAR)] for key in _LISTS}


def is_present(daemon_set: Object | None) -> bool:
    return any(parts_in(daemon_set).values())


def runs_in(pod: Object) -> bool:
    return any(container["name"].startswith(SIDECAR) for container in pod["spec"]["containers"])


def has_textfile_volume(daemon_set: Object | None) -> bool:
    return any(volume["name"] == TEXTFILE_VOLUME for volume in _entries(daemon_set, "volumes"))


def holds(daemon_set: Object | None, parts: Parts) -> bool:
    return covers(parts_in(daemon_set), parts)


def with_parts(daemon_set: Object | None, parts: Parts) -> Object | None:
    """Changes its argument. No parts means no side-car."""
    parts = {key: parts.get(key, []) for key in _LISTS}
    if daemon_set and not holds(daemon_set, parts):
        for key in _LISTS:
            others = [one for one in _entries(daemon_set, key) if not one["name"].startswith(SIDECAR)]
            daemon_set["spec"]["template"]["spec"][key] = [*others, *parts[key]]
    return daemon_set


def show(daemon_set: Object) -> str:
    return json.dumps(parts_in(daemon_set), indent=1, sort_keys=True) + "\n"
