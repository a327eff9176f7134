"""What an admin applies once so that Argo CD can sync the rendered folder: its rights, and an Application."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from .._core.objects import Kind, Object, Ref
from .._kube import manifests
from .._kube.client import Cluster
from .._kube.manifests import RBAC, manifest

NAMESPACE = "openshift-gitops"
NO_URL = "REPOSITORY_URL"
_CONTROLLER = manifests.account("openshift-gitops-argocd-application-controller", NAMESPACE)
_ROLES = (Kind(RBAC, "Role"), Kind(RBAC, "ClusterRole"))


def rights(cluster: Cluster, role: str, objects: Iterable[Object], to_prune: Iterable[Ref]) -> list[Object]:
    """For these objects' names alone. A server-side apply names even the object that it creates."""
    written: dict[Kind, set[str]] = defaultdict(set)
    bound: dict[Kind, set[str]] = defaultdict(set)
    for item in objects:
        written[Ref.of(item).kind].add(item["metadata"]["name"])
        if "roleRef" in item:
            bound[Kind(RBAC, item["roleRef"]["kind"])].add(item["roleRef"]["name"])
    pruned: dict[Kind, set[str]] = defaultdict(set)
    for ref in to_prune:
        pruned[ref.kind] |= {ref.name} - written.get(ref.kind, set())
    rules = [
        manifests.rule(kind.group, cluster.require(kind).plural, verbs, sorted(names[kind]))
        for names, verbs in (
            (written, "get create patch delete"),
            (pruned, "get delete"),
            ({kind: written.get(kind, set()) for kind in _ROLES}, "escalate"),
            (bound, "bind"),
        )
        for kind in sorted(names)
        if names[kind]
    ]
    return manifests.grant(_CONTROLLER, f"blindspot-gitops-{role.replace('_', '-')}", "", rules) if rules else []


def application(root: Path, given: Mapping[str, str]) -> Object:
    folder = root.resolve()
    checkout = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    source = {
        "repoURL": given.get("url", NO_URL),
        "path": given.get("path", folder.relative_to(checkout).as_posix()),
        "targetRevision": given.get("revision", "HEAD"),
    }
    spec = {
        "project": "default",
        "source": source,
        "destination": {"server": "https://kubernetes.default.svc"},
        "syncPolicy": {"automated": {"prune": True, "selfHeal": True}},
    }
    return manifest("argoproj.io/v1alpha1", "Application", "blindspot", NAMESPACE, spec=spec)
