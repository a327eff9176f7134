"""The variables of the role hypershift_metrics."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from .._core import inputs, options, pins, sources
from .._core.errors import InputError
from .._core.options import Table
from . import metrics_sets
from .agent import observatorium
from .telemetry import remote_write

ROLE = "hypershift_metrics"
PREFIX = f"{ROLE}_"
SELF_MANAGED, MANAGED = "self_managed", "managed"


def _telemetry_url(name: str, value: Any) -> str:
    url = inputs.text(name, value)
    if not sources.is_url(url) or not urlsplit(sources.location(name, url)).hostname or sources.public(url) != url:
        raise InputError(f"{name} must be an http or https URL without a user, a password or a query. Correct it.")
    return url


VARIABLES = Table(
    PREFIX,
    options.STATE,
    options.choice(
        "mode",
        "`self_managed` uses user workload monitoring, and `managed` an agent that sends to Observatorium.",
        *(SELF_MANAGED, MANAGED),
        default=SELF_MANAGED,
    ),
    options.choice(
        "set",
        "Which metrics to keep. It is also given to HyperShift's operator, which then restarts every control-plane "
        "operator. Without it, the role follows the cluster's current set and leaves the operator alone.",
        *(metrics_sets.TELEMETRY, metrics_sets.SRE, metrics_sets.ALL),
    ),
    options.mapping(
        "sre_metrics", "Additions to `SRE`: metric names or RE2 patterns, by component.", metrics_sets.read_extra
    ),
    options.listing(
        "clusters", "The HostedClusters to collect from, each as `name` or `namespace/name`. Without it, all."
    ),
    options.flag(
        "silence_others",
        "Whether to opt a plane's namespace out of user workload monitoring even if something relies on it there: "
        "other people's monitors and rules, the hosted cluster version operator's queries or, in the mode `managed`, "
        "HyperShift's telemetry.",
        False,
    ),
    options.text(
        "telemetry_url",
        "Where telemetry goes, with the cluster's cloud.openshift.com token.",
        _telemetry_url,
        default=remote_write.DEFAULT_URL,
    ),
    options.flag("fleet", "Whether to run the exporter of HostedClusters and NodePools, with its dashboard.", True),
    options.flag("fleet_alerts", "Whether to add alerts about unavailable hosted clusters and NodePools.", False),
    options.flag(
        "guest_push",
        "Whether to push the metrics of kube-apiserver, etcd and the cluster version operator into each guest.",
        False,
    ),
    options.listing(
        "guest_push_clusters",
        "The HostedClusters to push into, each as `name` or `namespace/name`. Without it, all that are collected from.",
    ),
    options.number("guest_push_interval", "The seconds between pushes.", 1, 3600, 30),
    options.text(
        "pushgateway_image", "The image of the guests' Pushgateway, 1.5 or newer.", default=pins.PUSHGATEWAY_IMAGE
    ),
    *observatorium.OPTIONS,
    options.choice(
        "agent",
        "Who runs the agent: `operator` makes a PrometheusAgent, `builtin` makes Deployments, and `auto` takes "
        "`operator` where the cluster has that resource.",
        *("auto", "operator", "builtin"),
        default="auto",
    ),
    options.number("agent_shards", "The number of agents that share the control planes.", 1, 100, 1),
    # Beyond 240, series go stale between scrapes.
    options.number("agent_interval", "The seconds between the agent's scrapes.", 1, 240, 30),
)
