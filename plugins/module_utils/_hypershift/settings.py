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
        "`self_managed` collects the metrics in user workload monitoring. `managed` runs an agent that sends them to "
        "Observatorium.",
        *(SELF_MANAGED, MANAGED),
        default=SELF_MANAGED,
    ),
    options.choice(
        "set",
        "Which metrics to keep. The role also gives this set to HyperShift's operator, which then restarts every "
        "control-plane operator. Without it, the role follows the cluster's current set and leaves the operator "
        "alone.",
        *(metrics_sets.TELEMETRY, metrics_sets.SRE, metrics_sets.ALL),
    ),
    options.mapping(
        "sre_metrics",
        "More metrics to keep in the set `SRE`. It maps a component to a list of metric names or RE2 patterns.",
        metrics_sets.read_extra,
    ),
    options.listing(
        "clusters",
        "The HostedClusters to collect from, each as `name` or `namespace/name`. Without it, the role collects from "
        "all.",
    ),
    options.flag(
        "silence_others",
        "Whether to opt a control plane's namespace out of user workload monitoring even if something relies on it "
        "there. That may be other people's monitors and rules, the hosted cluster version operator's queries or, in "
        "the mode `managed`, HyperShift's telemetry and the network operator's alerts.",
        False,
    ),
    options.text(
        "telemetry_url",
        "The URL to which telemetry is sent, with the cluster's token for cloud.openshift.com.",
        _telemetry_url,
        default=remote_write.DEFAULT_URL,
    ),
    options.flag("fleet", "Whether to run the exporter of HostedClusters and NodePools, with its dashboard.", True),
    options.flag("fleet_alerts", "Whether to add alerts about unavailable hosted clusters and NodePools.", False),
    options.flag(
        "guest_push",
        "Whether to push the metrics of kube-apiserver, etcd and the cluster version operator into each hosted "
        "cluster's own Prometheus.",
        False,
    ),
    options.listing(
        "guest_push_clusters",
        "The HostedClusters to push into, each as `name` or `namespace/name`. Without it, the role pushes into all "
        "that it collects from.",
    ),
    options.number("guest_push_interval", "The seconds between pushes.", 1, 3600, 30),
    options.text(
        "pushgateway_image",
        "The image of the Pushgateway in each hosted cluster. It must be version 1.5 or newer.",
        default=pins.PUSHGATEWAY_IMAGE,
    ),
    *observatorium.OPTIONS,
    options.choice(
        "agent",
        "How the agent runs in the mode `managed`. `operator` makes a PrometheusAgent, `builtin` makes Deployments, "
        "and `auto` chooses `operator` if the cluster has that resource.",
        *("auto", "operator", "builtin"),
        default="auto",
    ),
    options.number("agent_shards", "The number of agents that share the control planes.", 1, 100, 1),
    # Beyond 240, series go stale between scrapes.
    options.number("agent_interval", "The seconds between the agent's scrapes.", 1, 240, 30),
)
VARIABLES = (
    VARIABLES.guarding(options.always, "mode", "sre_metrics", "clusters", "telemetry_url", "guest_push")
    .guarding(options.while_given("guest_push"), "guest_push_clusters", "pushgateway_image")
    .guarding(lambda recorded, given: given.get("mode") == MANAGED, *(one.name for one in observatorium.OPTIONS))
)
