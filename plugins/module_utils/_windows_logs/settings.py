"""The settings of `windows_logging`, and how they combine with what the cluster offers."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from .._core import inputs, options, pins, sources, versions
from .._core.errors import InputError
from .._core.options import Option, Table
from . import pipeline, pipeline_options, readers
from .forwarder import values

ROLE = "windows_logging"
METRICS_PORT = 9183
UPGRADE_CODE = "76DCB0B2-81AD-4A07-BF3B-1DB567594171"
# Older ones lack options that the configuration uses, and td-agent starts its stock configuration at once.
_OLDEST_MSI, _OLDEST_GEM = "6.0.0", "1.19.0"
NO_GEM = f"A gem has no default URL or version. Set {ROLE}_package_url, and {ROLE}_version if that has {{version}}."

_DISCOVERED = "Without it, the role looks for the cluster's own log store."
STORE = (
    Table(f"{ROLE}_", *pipeline_options.STORE)
    .changed("es_host", description=f"{pipeline_options.STORE.options['es_host'].description} {_DISCOVERED}")
    .changed(
        "es_port",
        description="The port of Elasticsearch or OpenSearch. For the cluster's own Elasticsearch, the role finds it.",
    )
)
FORWARDER = Table(
    f"{ROLE}_",
    Option(
        "forwarder",
        "raw",
        values.recordable,
        "The ClusterLogForwarder to follow. It is `auto` for the cluster's only ready one, `NAMESPACE/NAME`, a `spec` "
        "written inline, or `none`. If you give the host of an Elasticsearch, `auto` follows no forwarder.",
        values.AUTO,
    ),
    options.listing(
        "outputs",
        "The names of the forwarder's outputs to follow, or `all`. Without it, the role follows the outputs of the "
        "type `lokiStack`, or all the outputs of an inline `spec`.",
    ),
    values.SECRETS,
)
VARIABLES = Table(
    f"{ROLE}_",
    options.STATE,
    options.NODE_NAME,
    options.text(
        "node_ip",
        "The node's address, as log records show it. Set it for each host. Without it, the role uses the Node's "
        "InternalIP.",
        inputs.ip_address,
    ),
    options.text(
        "package_url",
        "fluent-package's MSI or fluentd's gem, as a URL or a file on the controller. `{version}` in it is replaced "
        "by the version. Without it, the MSI comes from fluentd's download site.",
        sources.location,
        may_hold_login=True,
    ),
    options.text(
        "version",
        "The version of fluent-package, 6.0.0 or newer, or of the gem, 1.19.0 or newer. Without it, the version is "
        "that of the package that you name, or else the one that this release pins.",
        inputs.version,
    ),
    options.text("checksum", "The package's SHA-256.", inputs.sha256),
    *FORWARDER,
    *STORE,
    options.choice(
        "runtime",
        "The node's container runtime. `auto` takes the one that the Node reports.",
        "auto",
        "containerd",
        "docker",
        default="auto",
    ),
    options.flag(
        "restart_docker",
        "Whether to restart Docker when a change of its log driver needs that. A restart kills the node's pods.",
        False,
    ),
    options.flag(
        "discard_undelivered",
        "Whether removing the role may delete the records that the node could not deliver. Without it, the run waits "
        "for them, and leaves a node that still has some.",
        False,
    ),
    *pipeline_options.SOURCES,
    options.flag(
        "pod_metadata",
        "Whether log records get their pod's labels and their namespace's UID. For that, each node's own account may "
        "read pods and namespaces.",
        True,
    ),
    options.text(
        "api_url",
        "The URL of the API server, as the node reaches it. Without it, the role uses the cluster's internal address.",
        readers.api_url,
    ),
    options.flag(
        "metrics", "Whether fluentd serves metrics about itself to Prometheus. The role's alerts depend on them.", True
    ),
    options.number(
        "metrics_port",
        "The port for fluentd's metrics. It must be from 9000 to 9999, the range that OpenShift keeps open between "
        "nodes.",
        9000,
        9999,
        METRICS_PORT,
    ),
    options.ALLOWED_SOURCES,
    options.flag(
        "event_router",
        "Whether to deploy the event router, which turns Kubernetes events into log lines. It is left out if the "
        "cluster already has one.",
        False,
    ),
    options.text("event_router_image", "The event router's image.", default=pins.EVENT_ROUTER_IMAGE),
)
VARIABLES = (
    VARIABLES.guarding(options.always, "node_ip", "version", "runtime", "event_channels", "extra_files")
    .guarding(options.always, "masks", "record_transformer")
    .guarding(options.always, "pod_metadata", "metrics", "event_router", *FORWARDER.options)
    .guarding(options.always, *(name for name in STORE.options if name != "es_product"))
    .guarding(options.unless_off("metrics"), "metrics_port", "allowed_sources")
    .guarding(options.always, "api_url")
    .guarding(options.while_given("event_router"), "event_router_image")
)
REQUESTS = ("restart_docker", "discard_undelivered")  # each is for one run, and is no setting to record


def is_gem(given: Mapping[str, Any]) -> bool:
    """Without a URL the version tells, because fluentd counts 1.x and fluent-package is far beyond that."""
    if "package_url" in given:
        return sources.public(given["package_url"]).lower().endswith(".gem")
    return versions.within(given.get("version", ""), "1")


def names_a_file(given: Mapping[str, Any]) -> bool:
    """Whether `source` is known. A gem has neither a default URL nor a pinned version."""
    return not is_gem(given) or (
        "package_url" in given and ("version" in given or "{version}" not in given["package_url"])
    )


def lasting_gem(recorded: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The recorded variables that still hold. No release pins a gem, so its version stays until the user moves it."""
    lasting = dict(recorded)
    if any(given[name] != recorded.get(name) for name in ("version", "package_url") if name in given):
        lasting.pop("checksum", None)
        if "{version}" not in lasting.get("package_url", ""):
            lasting.pop("package_url", None)
    return lasting


def check_package(given: Mapping[str, Any], has_url: bool, installed: str | None) -> None:
    """Refuse variables that name no package with which the `installed` version could be replaced."""
    had_gem = is_gem({"version": installed or ""})
    if installed and had_gem != is_gem(given):
        raise InputError(other_kind(had_gem))
    if is_gem(given) and ("version" not in given or not (has_url or version(given) == installed)):
        raise InputError(NO_GEM)


def other_kind(has_gem: bool) -> str:
    return (
        f"The node has fluentd from {'a gem' if has_gem else 'an MSI'}. Give such a package in {ROLE}_package_url, "
        f"or first run: ansible-playbook blindspot.openshift.uninstall -e blindspot_roles={ROLE}"
    )


def version(given: Mapping[str, Any]) -> str:
    wanted: str = given.get("version", pins.FLUENT_PACKAGE_VERSION)
    if wanted.count(".") < 2:
        return pins.FLUENT_PACKAGE_VERSION if versions.within(pins.FLUENT_PACKAGE_VERSION, wanted) else f"{wanted}.0"
    return wanted


def check_version(given: Mapping[str, Any]) -> None:
    name, oldest = ("fluentd", _OLDEST_GEM) if is_gem(given) else ("fluent-package", _OLDEST_MSI)
    if versions.key(version(given)) < versions.key(oldest):
        raise InputError(
            f"{name} {version(given)} is too old. Give {oldest} or newer in {ROLE}_package_url or {ROLE}_version."
        )


def source(given: Mapping[str, Any]) -> sources.Source:
    wanted = version(given)
    template = given.get("package_url", pins.FLUENT_PACKAGE_URL)
    location = template.replace("{version}", wanted).replace("{major}", wanted.partition(".")[0])
    return sources.Source(location, given.get("checksum"), ROLE)


def _is_another_store(named: Collection[str], given: Mapping[str, Any], offer: Mapping[str, Any]) -> bool:
    """An address without a login of its own is a way to the cluster's store that we could not discover."""
    if "es_host" not in named:
        return False
    if "es_username" in named or given.get("es_scheme") == "http":
        return True
    address = (given["es_host"].lower(), given.get("es_port", pipeline.Store.port))
    is_the_clusters = (
        list(address) in map(list, offer["addresses"]) or given.get("es_server_name") in pipeline.SERVICE_NAMES
    )
    return "es_client_cert" in named and not is_the_clusters


def from_cluster(named: Collection[str], given: Mapping[str, Any], offer: Mapping[str, Any]) -> dict[str, Any]:
    """The part of the cluster's `offer` that fills the gaps in the settings that the user has `named`.

    `given` has the values of those that are no secrets. `keys` maps a setting to its key in the Secret `secret`.
    """
    if not offer or _is_another_store(named, given, offer):
        return {"settings": {}, "keys": {}}
    own_login = {"es_username", "es_client_cert", "es_client_key"} & set(named)
    wanted = {"es_ca_cert"} | (set() if own_login else {"es_client_cert", "es_client_key"})
    keys = {name: key for name, key in offer["keys"].items() if name in wanted and name not in named}
    settings = {} if "es_host" in named else {"es_host": offer["host"], "es_port": offer["port"]}
    if keys or settings:
        settings["es_layout"] = offer["layout"]
    if "es_ca_cert" in keys:
        settings["es_server_name"] = pipeline.SERVICE_NAME
    found = {"settings": {name: value for name, value in settings.items() if name not in named}, "keys": keys}
    return {**found, "secret": offer["secret"], "cluster_only": offer["cluster_only"] and "es_host" not in named}
