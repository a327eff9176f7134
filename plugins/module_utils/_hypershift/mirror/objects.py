"""The objects through which user workload monitoring scrapes a control plane from another namespace."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from ..._core.objects import KEY_PREFIX, Object, unrendered
from ..._kube import manifests
from ..._kube.manifests import MONITORING, manifest, rule
from ..._kube.pod_program import PodProgram
from ..._prometheus.selectors import CLUSTER_ID
from .. import components
from ..control_planes import dns_label, in_plane
from ..metrics_sets import MetricsSet
from ..scrape_sources import OWN_NAMESPACE, Source, polled_secrets
from . import copies as mirror

PROGRAM = "control-plane-mirror"
MEMORY = "128Mi"  # enough for 500 planes, and the same for any number, so that a new plane restarts nothing
_GRANT = "blindspot-mirror"
_FROM_NOTHING = re.compile(r"\b(absent|absent_over_time|vector)\s*\(")  # what gives a result without any series


def namespace_for(plane: str, uid: str) -> str:
    """With the UID in the hash, no tenant can make the namespace ahead of us and wait for the keys."""
    return dns_label(f"metrics-{plane}", f"{plane}/{uid}")


def namespace(plane: str, uid: str, cluster: str) -> Object:
    """The plane's namespace owns it, so Kubernetes deletes the two together, and our program needs no such right."""
    annotations = {KEY_PREFIX + "hosted-cluster": cluster}
    item = manifest("v1", "Namespace", namespace_for(plane, uid), labels={mirror.LABEL: plane}, annotations=annotations)
    return _going_with(plane, uid, item)


def _going_with(plane: str, uid: str, item: Object) -> Object:
    item["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Namespace", "name": plane, "uid": uid}]
    return item


def copies(plane: str, uid: str, destination: str, account: Object) -> list[Object]:
    """The empty objects that the program fills, and its right to do so.

    A rendered namespace has no owner, so the Endpoints have one: the program follows a plane while they exist.
    """
    labels, own = {mirror.LABEL: plane}, [mirror.NAME]
    writes = [
        rule("", "endpoints", "patch", own),
        rule("", "endpoints/restricted", "create", own),  # OpenShift demands it for addresses in the pod network
        rule("", "secrets", "get patch", own),
        rule("monitoring.coreos.com", "servicemonitors", "patch", own),
    ]
    return [
        manifest("v1", "Service", mirror.NAME, destination, labels=labels, spec={"clusterIP": "None"}),
        unrendered(_going_with(plane, uid, manifest("v1", "Endpoints", mirror.NAME, destination, labels=labels))),
        manifest("v1", "Secret", mirror.NAME, destination, type="Opaque"),
        *manifests.grant(account, _GRANT, destination, writes),
    ]


def key_grant(plane: str, sources: Sequence[Source], account: Object) -> list[Object]:
    names = polled_secrets(mirror.tls_files(sources))
    return in_plane(manifests.grant(account, _GRANT, plane, [rule("", "secrets", "get", names)])) if names else []


def monitor(plane: str, destination: str, cluster_id: str, sources: Sequence[Source], chosen: MetricsSet) -> Object:
    endpoints = [_endpoint(plane, cluster_id, source, chosen) for source in sources]
    spec = {"selector": {"matchLabels": {mirror.LABEL: plane}}, "endpoints": endpoints}
    return manifest(MONITORING, "ServiceMonitor", mirror.NAME, destination, spec=spec)


def portable_rules(plane: str, rules: Sequence[Object]) -> Object:
    """Each rule object's spec by its name, in a form that is the same for all planes of one version."""
    text = json.dumps({item["metadata"]["name"]: item.get("spec") or {} for item in rules})
    for quote in ('"', '\\"'):  # a whole label value, and one in a query
        text = text.replace(f"{quote}{plane}{quote}", f"{quote}{OWN_NAMESPACE}{quote}")
    return dict(json.loads(text))


def carried_rules(destination: str, portable: Object) -> list[Object]:
    """The opt-out silences the originals, so copies go where the series now are."""
    specs = json.loads(json.dumps(portable).replace(OWN_NAMESPACE, destination))
    up = f'up{{namespace="{destination}"}}'
    scraped = f"max_over_time({up}[1h]) == 1 and on () {up}"
    for group in (group for spec in specs.values() for group in spec.get("groups") or ()):
        for one in group.get("rules") or ():
            if "alert" in one and _FROM_NOTHING.search(str(one["expr"])):
                # Without a plane that the mirror delivers, a missing series says nothing. A query may end in a comment.
                one["expr"] = f"(\n{one['expr'].strip()}\n) and on () {scraped}"
    return [manifest(MONITORING, "PrometheusRule", name, destination, spec=spec) for name, spec in specs.items()]


def _endpoint(plane: str, cluster_id: str, source: Source, chosen: MetricsSet) -> Object:
    component = components.for_monitor(source.monitor, source.scrape.get("path"))
    # On the target, not on its series, so that `up` has them too.
    labels = {CLUSTER_ID: cluster_id, "service": component.service or source.monitor, **component.target_labels}
    relabelings = [{"action": "replace", "targetLabel": name, "replacement": text} for name, text in labels.items()]
    relabelings += [manifests.target_name_as("pod"), manifests.copy_label("pod", "instance")]
    keys = {use: {"name": mirror.NAME, "key": mirror.key_of(file)} for use, file in source.tls_files.items()}
    tls: Object = {
        **{use: {"secret": keys[use]} for use in keys if use != "key"},
        "keySecret": keys.get("key"),
        "serverName": source.server_name_in(plane),
        "insecureSkipVerify": source.insecure,
    }
    fields = {
        "port": source.name,
        **source.scrape,
        "tlsConfig": manifests.without_empty(tls),
        "relabelings": relabelings,
        "metricRelabelings": chosen.relabelings(component, source.inherited),
    }
    return manifests.without_empty(fields)


def layout(program: PodProgram, digest: str, sources: Sequence[Source], planes: Mapping[str, str]) -> Object:
    """Tells the running program to mirror these sources. `planes` has each plane's namespace, by its mirror's."""
    needed = [{"name": one.name, "selectors": one.selectors, "port": one.port, "tls": one.tls} for one in sources]
    data = {mirror.LAYOUT_KEY: json.dumps({"planes": planes, "sources": needed}, sort_keys=True)}
    labels = {mirror.LAYOUT_LABEL: digest}
    return manifest("v1", "ConfigMap", f"{program.name}-{digest}", program.namespace, labels=labels, data=data)


def workload(program: PodProgram, sources: Iterable[Source]) -> list[Object]:
    """One watch serves all planes, so its right holds in every namespace. For keys, it holds only for their names."""
    files = [file for file in mirror.tls_files(sources) if file.is_watched]
    reads = [rule("", "endpoints pods", "list watch")]
    for kind in ("ConfigMap", "Secret"):
        if names := sorted({file.name for file in files if file.kind == kind}):
            reads.append(rule("", f"{kind.lower()}s", "list watch", names))
    return [
        *program.deployment(),
        *program.monitor(),
        *manifests.grant(program.account, f"blindspot-{program.name}", "", reads),
        *manifests.grant(program.account, _GRANT, program.namespace, [rule("", "configmaps", "list watch")]),
    ]
