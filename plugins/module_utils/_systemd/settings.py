"""The settings of the role systemd_exporter, and the choices that follow from them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .._core import inputs, options, versions
from .._core.errors import InputError
from .._core.options import Table
from . import units

ROLE = "systemd_exporter"
AUTO, DAEMONSET, SIDECAR = "auto", "daemonset", "sidecar"
EXPIRY = (
    "nothing renews the client certificates of Prometheus and metrics-server, so within 30 days most platform "
    "scrapes and pod autoscaling fail"
)
UNMANAGED_COST = (
    "stops the cluster monitoring operator, is unsupported, and blocks cluster upgrades; hypershift_metrics, which "
    f"needs that operator, then refuses to change its configuration; and {EXPIRY}"
)
_OLDEST, _RENAMED_FLAGS = "0.2.0", "0.5.0"
_IMAGE = re.compile(r"[A-Za-z0-9\[][A-Za-z0-9._:/@\[\]-]{0,511}")


def _image(name: str, value: Any) -> str:
    image = inputs.text(name, value)
    if not _IMAGE.fullmatch(image) or "://" in image or re.search(r"@(?!sha[0-9]+:[0-9a-f]+$)", image):
        raise InputError(f"{name} is not an image's name. Write REGISTRY/REPOSITORY:TAG, without scheme or login.")
    return image


VARIABLES = Table(
    f"{ROLE}_",
    options.STATE,
    options.choice(
        "mode",
        "Whether the exporter runs in its own `daemonset`, or as a `sidecar` in node-exporter. `auto` chooses "
        "`sidecar` only if someone else has already made the cluster monitoring operator unmanaged.",
        *(AUTO, DAEMONSET, SIDECAR),
        default=AUTO,
    ),
    options.listing(
        "units",
        "The units to watch. The word `defaults` stands for 15 core units, as in `[defaults, ovs-vswitchd]`.",
        units.read,
        default=["defaults"],
    ),
    options.text(
        "image",
        "An image of the upstream systemd_exporter, version 0.2.0 or newer, to read systemd in place of our program.",
        _image,
    ),
    options.text(
        "image_version",
        "The version of the upstream image, which decides its flags. Without it, the role takes the version from the "
        "image's tag.",
        inputs.version,
    ),
    options.flag("alerts", "Whether to add an alert about units that keep restarting.", False),
    options.flag(
        "unmanage_cmo",
        "Whether the mode `sidecar` may make the cluster monitoring operator unmanaged, and stop it. That is "
        "unsupported, blocks cluster upgrades, and makes `hypershift_metrics` refuse to change that operator's "
        "configuration.",
        False,
    ),
)
VARIABLES = (
    VARIABLES.guarding(options.always, "image")
    .guarding(options.while_given("image"), "image_version")
    .guarding(lambda recorded, given: bool({*units.with_defaults(recorded)} - {*units.DEFAULTS}), "units")
)


def upstream_version(given: Mapping[str, Any]) -> str | None:
    """The upstream exporter's version, where the settings or the image's name tell it."""
    repository, _colon, tag = given["image"].partition("@")[0].rpartition("/")[2].partition(":")
    tagged = re.match(r"v?([0-9]+\.[0-9]+(\.[0-9]+)?)", tag)
    # The author's repository ended with 0.4.0, when the project moved.
    last_of_author = "0.4.0" if f"povilasv/{repository}" in given["image"] else None
    version = given.get("image_version") or (tagged[1] if tagged else last_of_author)
    if version and versions.key(version) < versions.key(_OLDEST):
        raise InputError(
            f"systemd_exporter_image is taken for version {version}, and the oldest that works is {_OLDEST}. "
            "Use a newer image, or set systemd_exporter_image_version if the tag is not the exporter's version."
        )
    return version


def _is_old(version: str | None) -> bool:
    """An unknown version is taken for a current one."""
    return bool(version and versions.key(version) < versions.key(_RENAMED_FLAGS))


def upstream_bus_address(version: str | None, socket: str) -> str:
    """The D-Bus library of the old versions adds the transport itself."""
    return socket if _is_old(version) else f"unix:path={socket}"


def upstream_flags(version: str | None, unit_regex: str) -> list[str]:
    if _is_old(version):
        prefix, include, exclude = "--collector", "whitelist", "blacklist"
    else:
        prefix, include, exclude = "--systemd.collector", "include", "exclude"
    return [
        f"{prefix}.unit-{include}={unit_regex}",
        f"{prefix}.unit-{exclude}=",  # the default hides devices, even listed ones
        f"{prefix}.enable-restart-count",
        "--web.disable-exporter-metrics",
        "--web.max-requests=1",  # it has no time-out, so requests would pile up on a hung bus
    ]


def choose_mode(given: Mapping[str, Any], *, stopped: bool, by_us: bool, obstacle: str) -> str:
    """`stopped`: the operator is unmanaged and scaled down. `obstacle`: why else a side-car would bring no data."""
    mode: str = VARIABLES.value(given, "mode")
    if mode == AUTO:
        return SIDECAR if stopped and not by_us and not obstacle else DAEMONSET
    instead = "Use systemd_exporter_mode=daemonset, which gives the same series"
    if mode == SIDECAR and not stopped and not given.get("unmanage_cmo"):
        raise InputError(
            "systemd_exporter_mode is sidecar, but the cluster monitoring operator reverts every edit of the DaemonSet "
            f"node-exporter, and it is not both unmanaged and scaled to 0. {instead}, or set "
            f"systemd_exporter_unmanage_cmo=true. That {UNMANAGED_COST}."
        )
    if mode == SIDECAR and obstacle:
        raise InputError(f"systemd_exporter_mode is sidecar, but {obstacle}. {instead}.")
    return mode
