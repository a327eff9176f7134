"""Merges the fluentd log driver into Docker's daemon.json, and takes it out again."""

from __future__ import annotations

import json
from typing import Any

from .._core import versions
from .._core.errors import NodeError
from .config import DOCKER_LOG_OPTIONS
from .settings import ROLE

PATH = r"C:\ProgramData\docker\config\daemon.json"
_OURS = ("log-driver", "log-opts")
_ONLY_ON_DISK = ("json-file", "local")
# Docker refuses to start with an option that the driver does not know, such as json-file's max-size.
_FOR_ANY_DRIVER = ("mode", "max-buffer-size", "labels", "env", "cache-")


def _parse(text: str | None) -> dict[str, Any]:
    try:
        settings = json.loads((text or "").strip() or "{}")
    except json.JSONDecodeError as error:
        raise NodeError(
            f"{PATH} is not valid JSON at line {error.lineno}, so nothing was changed. Repair it."
        ) from None
    if not isinstance(settings, dict) or not isinstance(settings.get("log-opts", {}), dict):
        raise NodeError(f"{PATH} and its log-opts must be JSON objects, so nothing was changed. Repair it.")
    return settings


def _text(settings: dict[str, Any]) -> str:
    return json.dumps(settings, indent=2) + "\n"


def _refuse_another_destination(settings: dict[str, Any]) -> None:
    """Docker has one driver. Ours would cut off the admin's store, or send what they meant to discard."""
    driver, address = settings.get("log-driver") or "json-file", settings.get("log-opts", {}).get("fluentd-address")
    is_ours = driver == "fluentd" and address == DOCKER_LOG_OPTIONS["fluentd-address"]
    if driver not in _ONLY_ON_DISK and not is_ours:
        raise NodeError(
            f"{PATH} sets the log driver {driver}, whose place ours would take, so nothing was changed. Take "
            f"log-driver and log-opts out of that file. Or set {ROLE}_runtime: containerd to leave Docker and its "
            "pods' logs alone."
        )


def with_fluentd(text: str | None, docker_version: str) -> str:
    """A file that already agrees is returned as it is."""
    settings = _parse(text)
    _refuse_another_destination(settings)
    options = {key: value for key, value in settings.get("log-opts", {}).items() if key.startswith(_FOR_ANY_DRIVER)}
    options.update(DOCKER_LOG_OPTIONS)
    if docker_version and versions.key(docker_version) < versions.key("20.10"):
        options["fluentd-async-connect"] = options.pop("fluentd-async")
    wanted = {**settings, "log-driver": "fluentd", "log-opts": options}
    return text if text and wanted == settings else _text(wanted)


def restored(text: str | None, original: str | None) -> str | None:
    """The file with its `original` log settings. None stands for no file."""
    settings, earlier = _parse(text), _parse(original)
    if settings.get("log-driver") != "fluentd":  # someone has chosen another driver since
        return text
    others = {key: value for key, value in settings.items() if key not in _OURS}
    wanted = {**others, **{key: earlier[key] for key in _OURS if key in earlier}}
    return original if wanted == earlier else _text(wanted)
