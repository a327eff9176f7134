"""The settings of HyperShift's operator that matter to metrics, in its Deployment and in MCE's install flags."""

from __future__ import annotations

import re

from .._core.objects import DEPLOYMENT, Object, Ref, dig
from . import metrics_sets

OPERATOR = Ref(DEPLOYMENT, "hypershift", "operator")
VARIABLE = "METRICS_SET"
TELEMETRY_FLAG = "--enable-uwm-telemetry-remote-write"
QUERY_VARIABLE = "ENABLE_CVO_MANAGEMENT_CLUSTER_METRICS_ACCESS"

_SET_FLAG = re.compile(r"(?<!\S)--metrics-set[= ]+(\S+)")


def container(deployment: Object | None) -> Object:
    containers = dig(deployment, "spec", "template", "spec", "containers", default=[{}])
    found: Object = next((one for one in containers if one.get("name") == "operator"), containers[0])
    return found


def variable(deployment: Object | None) -> Object | None:
    return next((entry for entry in container(deployment).get("env") or () if entry["name"] == VARIABLE), None)


def set_variable(deployment: Object, entry: Object | None) -> None:
    """In place, keeping its position. None removes it."""
    operator, old = container(deployment), variable(deployment)
    entries = [entry if one is old else one for one in operator.pop("env", None) or ()] + ([] if old else [entry])
    if any(entries):
        operator["env"] = [one for one in entries if one]


def current_set(deployment: Object | None) -> str:
    value = dig(variable(deployment), "value") or metrics_sets.TELEMETRY
    return metrics_sets.read_name(f"{VARIABLE} of {OPERATOR}", value)


def writes_telemetry(deployment: Object | None) -> bool:
    words = [*container(deployment).get("command", ()), *container(deployment).get("args", ())]
    values = [value for flag, _equals, value in (word.partition("=") for word in words) if flag == TELEMETRY_FLAG]
    return bool(values) and values[-1].lower() in ("", "true", "t", "1")


def _environment(deployment: Object | None) -> Object:
    return {entry["name"]: entry.get("value") for entry in container(deployment).get("env") or ()}


def lets_version_operators_query(deployment: Object | None) -> bool:
    """Whether each hosted cluster version operator reads its own namespace's series. HyperShift takes only "1"."""
    return _environment(deployment).get(QUERY_VARIABLE) == "1"


def why_set_cannot_last(engine: Object, deployment: Object | None) -> str:
    """Why this MultiClusterEngine would take a set of ours back, if so."""
    parts = dig(engine, "spec", "overrides", "components", default=[])
    if any(part.get("name") == "local-cluster" and not part.get("enabled") for part in parts):
        return "MCE has no local cluster, so it takes its install flags from a hub"
    uses_rhobs = _environment(deployment).get("RHOBS_MONITORING") in ("1", "true")
    return "with RHOBS_MONITORING, MCE always chooses SRE" if uses_rhobs else ""


def flagged_set(flags: str) -> str | None:
    """The set that MCE's `installFlagsToAdd` names."""
    found = _SET_FLAG.findall(flags)
    return str(found[-1]) if found else None


def with_flagged_set(flags: str, name: str | None) -> str:
    """The other flags stay as written. None removes ours."""
    if flagged_set(flags) is None:
        return f"{flags} --metrics-set {name}".lstrip() if name else flags
    if name is None:
        return re.sub(f" ?{_SET_FLAG.pattern}", "", flags).lstrip()
    return _SET_FLAG.sub(lambda match: match[0].removesuffix(match[1]) + name, flags)
