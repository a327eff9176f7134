"""What `verify` says about telemetry. Each function compares with `derive` of the cluster's present list and rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..._prometheus import re2
from ..._prometheus.selectors import NAME
from . import allow_list, remote_write
from .rules import Telemetry

# A healthy cluster has none of these until something is down, installed, built or customised.
OFTEN_EMPTY = frozenset(
    (
        "cluster:kube_persistentvolume_plugin_type_counts:sum",
        "cluster_version_available_updates",
        "count:up0",
        "csv_abnormal",
        "csv_succeeded",
        "nto_custom_profiles:count",
        "olm_resolution_duration_seconds",
        "openshift:build_by_strategy:sum",
        "subscription_sync_total",
    )
)


def allow_list_drift(
    wanted: Telemetry, installed_entry: Mapping[str, Any] | None, cluster_ids: Sequence[str] | None = None
) -> list[str]:
    if installed_entry is None:
        return [f"The remote write {remote_write.ENTRY_NAME} is missing."]
    steps = remote_write.write_relabel_configs(wanted.selectors, cluster_ids)
    installed = installed_entry.get("writeRelabelConfigs") or []
    if installed == steps:
        return []
    now, before = _names(steps), _names(installed)
    details = _listed("not sent", now - before) + _listed("no longer allowed", before - now)
    detail = "; ".join(details) or "the conditions on labels differ"
    return [f"The remote write differs from the cluster's allow-list ({detail})."]


def rule_drift(wanted: Telemetry, installed_rule: Mapping[str, Any] | None) -> list[str]:
    """`installed_rule` is one plane's PrometheusRule."""
    groups = ((installed_rule or {}).get("spec") or {}).get("groups") or []
    if groups == wanted.groups():
        return []
    now, before = _by_record(wanted.groups()), _by_record(groups)
    details = (
        _listed("missing", now.keys() - before.keys())
        + _listed("no longer needed", before.keys() - now.keys())
        + _listed("changed", {name for name in now.keys() & before.keys() if now[name] != before[name]})
    )
    detail = "; ".join(details) or "their order or grouping differs"
    return [f"The recording rules differ from the cluster's ({detail})."]


def unproduced(wanted: Telemetry, present_names: Iterable[str]) -> dict[str, str]:
    """The allow-listed control-plane series that are not among one plane's metric names, each with the reason.

    Those in OFTEN_EMPTY are no fault.
    """
    present = set(present_names)
    records = sorted({rule.record for rule in wanted.rules})
    missing = dict(wanted.unusable)
    for text, selector in allow_list.parse(wanted.selectors).items():
        recorded = [name for name in records if selector.accepts(NAME, name)]
        missing.update({name: "Its rule gives no result." for name in recorded if name not in present})
        if not recorded and not any(selector.accepts(NAME, name) for name in present):
            missing[selector.name or text] = "No component serves it."
    return missing


def _names(steps: Sequence[Mapping[str, Any]]) -> set[str]:
    """The names in the step that keeps by name. A pattern's parts are left out."""
    by_name = (step for step in steps if step.get("action") == "keep" and step.get("sourceLabels") == [NAME])
    return {name for step in by_name for name in str(step.get("regex", "")).split("|") if re2.is_name(name)}


def _by_record(groups: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    rules: dict[str, list[Any]] = {}
    for group in groups:
        for rule in group.get("rules") or ():
            rules.setdefault(str(rule.get("record") or rule.get("alert")), []).append(rule)
    return rules


def _listed(what: str, names: set[str]) -> list[str]:
    return [f"{what}: {', '.join(sorted(names))}"] if names else []
