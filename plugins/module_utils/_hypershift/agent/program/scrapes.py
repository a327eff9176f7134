"""Turns HyperShift's monitors into the agent's: the same targets and keys, with our labels and our metrics set."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ...._core.objects import Object, dig
from ...._prometheus.relabeling import Step, keep
from ...._prometheus.selectors import CLUSTER_ID
from ... import components
from ...control_planes import dns_label, is_hypershifts, tls_files
from ...metrics_sets import MetricsSet
from ...scrape_sources import TlsFile, polled_secrets

ENDPOINTS = {"ServiceMonitor": "endpoints", "PodMonitor": "podMetricsEndpoints"}
# Whatever could read the agent's own files, such as its token, is left behind.
_COPIED = ("port", "targetPort", "path", "scheme", "params")

Material = Mapping[tuple[str, str], Mapping[str, str]]  # by kind and name: an object's keys, in Base64


class Plane(NamedTuple):
    """All that the agent needs for one control plane."""

    name: str  # short, and the name of the Secret that holds `keys`
    keys: dict[str, str]  # in Base64
    monitors: list[Object]  # each with `kind`, `name` and `spec`
    waiting: int  # endpoints whose keys are missing


def source(item: Object) -> Object | None:
    """What is kept of a monitor, if it is HyperShift's."""
    if not is_hypershifts(item):
        return None
    endpoints = []
    for endpoint in next(item["spec"][field] for field in ENDPOINTS.values() if field in item["spec"]):
        # Steps are most of a monitor's size, and only an unknown component needs them.
        is_known = components.for_monitor(item["metadata"]["name"], endpoint.get("path")).key
        fields = (*_COPIED, "tlsConfig", *([] if is_known else ["metricRelabelings"]))
        endpoints.append({field: endpoint[field] for field in fields if endpoint.get(field)})
    return {"selector": item["spec"].get("selector") or {}, "endpoints": endpoints}


def secrets_to_poll(sources: Mapping[tuple[str, str], Object]) -> list[str]:
    configs = (endpoint.get("tlsConfig", {}) for one in sources.values() for endpoint in one["endpoints"])
    return polled_secrets(TlsFile(*file) for tls in configs for file in tls_files(tls).values())


def plane(
    namespace: str,
    cluster_id: str,
    sources: Mapping[tuple[str, str], Object],
    material: Material,
    metrics_set: MetricsSet,
) -> Plane:
    """`sources` are by kind and name."""
    name = dns_label(namespace, namespace)
    keys: dict[str, str] = {}
    monitors, waiting = [], 0
    for (kind, monitor), original in sorted(sources.items()):
        endpoints = []
        for endpoint in original["endpoints"]:
            component = components.for_monitor(monitor, endpoint.get("path"))
            try:
                tls = _tls(endpoint.get("tlsConfig", {}), material, name, keys)
            except KeyError:
                waiting += 1
                continue
            steps = metrics_set.relabelings(component, endpoint.get("metricRelabelings", ()))
            endpoints.append(
                {
                    **{field: endpoint[field] for field in _COPIED if field in endpoint},
                    **({"tlsConfig": tls} if tls else {}),
                    "relabelings": _target_steps(component, cluster_id),
                    "metricRelabelings": [*steps, _constant(CLUSTER_ID, cluster_id)],
                }
            )
        spec = {"selector": original["selector"], "namespaceSelector": {"matchNames": [namespace]}}
        if endpoints:
            monitors.append({"kind": kind, "name": f"{name}-{monitor}", "spec": {**spec, ENDPOINTS[kind]: endpoints}})
    return Plane(name, keys, monitors, waiting)


def _constant(label: str, value: str) -> Step:
    return {"action": "replace", "targetLabel": label, "replacement": value}


def _target_steps(component: components.Component, cluster_id: str) -> list[Step]:
    # The OAuth API's and the package server's Services carry openshift-apiserver's labels, but are not it.
    own = [keep(["__meta_kubernetes_service_name"], component.monitor)] if component.key == "openshiftAPIServer" else []
    return [
        *own,
        *(_constant(label, value) for label, value in {**component.target_labels, CLUSTER_ID: cluster_id}.items()),
        {"action": "replace", "sourceLabels": ["pod"], "regex": "(.+)", "targetLabel": "instance"},
        # Several Services select the same pods. With equal labels, Prometheus merges their targets.
        _constant("service", component.service or component.monitor),
    ]


def _tls(given: Object, material: Material, secret: str, keys: dict[str, str]) -> Object:
    """The same configuration, reading from the plane's Secret, to whose `keys` it adds."""

    def copy(kind: str, reference: Object) -> Object:
        key = f"{kind.lower()}.{reference['name']}.{reference['key']}"
        keys[key] = material[kind, reference["name"]][reference["key"]]
        return {"name": secret, "key": key}

    tls: Object = {field: given[field] for field in ("serverName", "insecureSkipVerify") if field in given}
    for field in ("ca", "cert"):
        for spelling, kind in (("secret", "Secret"), ("configMap", "ConfigMap")):
            if reference := dig(given, field, spelling):
                tls[field] = {"secret": copy(kind, reference)}
    if given.get("keySecret"):
        tls["keySecret"] = copy("Secret", given["keySecret"])
    return tls
