"""The objects that make Prometheus scrape Windows nodes, and the console show them."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.objects import Object
from .._kube import alerts as alerting
from .._kube.stacks import Site
from .._windows import roster
from . import alerts, dashboard, rules
from .series import JOB


def objects(site: Site, state: roster.State, recorded_elsewhere: Mapping[str, str], console: str) -> list[Object]:
    is_requested = any(node["given"].get("alerts") for node in roster.entries(state).values())
    chosen = [*alerts.always(site, roster.left_out(state)), *(alerts.ON_REQUEST if is_requested else ())]
    return [
        *rules.objects(site, recorded_elsewhere),
        *alerting.objects(JOB, site, chosen, console),
        dashboard.CONFIG_MAP,
    ]
