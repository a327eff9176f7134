"""The settings of `windows_logging`, and how they combine with what the cluster offers."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from . import inputs, log_pipeline, pins, run, sources, versions
from .errors import InputError

ROLE = "windows_logging"
UPGRADE_CODE = "76DCB0B2-81AD-4A07-BF3B-1DB567594171"
PEM_SETTINGS = ("es_ca_cert", "es_client_cert", "es_client_key")
# Older ones lack options that the configuration uses, and td-agent starts its stock configuration at once.
_OLDEST_MSI, _OLDEST_GEM = "6.0.0", "1.19.0"

READERS: dict[str, inputs.Reader[Any]] = {
    "state": run.state,
    "node_name": inputs.host,
    "node_ip": inputs.ip_address,
    "package_url": sources.location,
    "version": inputs.version,
    "checksum": inputs.sha256,
    **log_pipeline.STORE_READERS,
    **dict.fromkeys(PEM_SETTINGS, inputs.text),  # PEM text or a file's name, which the node's task reads
    "runtime": inputs.choice("auto", "containerd", "docker"),
    "restart_docker": inputs.boolean,
    "event_channels": lambda name, value: list(log_pipeline.event_channels(name, value)),
    "extra_files": lambda name, value: [asdict(file) for file in log_pipeline.extra_files(name, value)],
    "buffer_limit_mib": log_pipeline.READERS["buffer_limit_mib"],
    "pod_metadata": inputs.boolean,
    "api_url": log_pipeline.api_url,
    "event_router": inputs.boolean,
    "event_router_image": inputs.text,
}


def is_gem(given: Mapping[str, Any]) -> bool:
    return sources.public(given.get("package_url", "")).lower().endswith(".gem")


def version(given: Mapping[str, Any]) -> str:
    wanted: str = given.get("version", pins.FLUENT_PACKAGE_VERSION)
    if wanted.count(".") < 2:
        return pins.FLUENT_PACKAGE_VERSION if versions.within(pins.FLUENT_PACKAGE_VERSION, wanted) else f"{wanted}.0"
    return wanted


def check_version(given: Mapping[str, Any]) -> None:
    name, oldest = ("fluentd", _OLDEST_GEM) if is_gem(given) else ("fluent-package", _OLDEST_MSI)
    if versions.key(version(given)) < versions.key(oldest):
        raise InputError(
            f"{name} {version(given)} is too old. Give {oldest} or newer in {ROLE}_package_url or _version."
        )


def source(given: Mapping[str, Any]) -> sources.Source:
    wanted = version(given)
    template = given.get("package_url", pins.FLUENT_PACKAGE_URL)
    location = template.replace("{version}", wanted).replace("{major}", wanted.partition(".")[0])
    return sources.Source(location, given.get("checksum"), ROLE)


def from_cluster(named: Collection[str], scheme: str, offer: Mapping[str, Any]) -> dict[str, Any]:
    """The part of the cluster's `offer` that fills the gaps in the settings that the user has `named`.

    `keys` maps a setting to its key in the Secret `secret`.
    """
    names_another_store = "es_host" in named and ("es_username" in named or scheme == "http")
    if not offer or names_another_store:
        return {"settings": {}, "keys": {}}
    own_login = {"es_username", "es_client_cert", "es_client_key"} & set(named)
    wanted = {"es_ca_cert"} | (set() if own_login else {"es_client_cert", "es_client_key"})
    keys = {name: key for name, key in offer["keys"].items() if name in wanted and name not in named}
    settings = {} if "es_host" in named else {"es_host": offer["host"], "es_port": offer["port"]}
    if keys or settings:
        settings["es_layout"] = offer["layout"]
    if "es_ca_cert" in keys:
        settings["es_server_name"] = log_pipeline.SERVICE_NAME
    found = {"settings": {name: value for name, value in settings.items() if name not in named}, "keys": keys}
    return {**found, "secret": offer["secret"], "cluster_only": offer["cluster_only"] and "es_host" not in named}
