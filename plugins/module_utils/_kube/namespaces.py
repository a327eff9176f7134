"""Deleting a namespace deletes all that is in it, so first look for what others have put there."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from .._core.objects import Kind, Object, Ref, annotations_of, labels_of
from .client import ApiError, Cluster, concurrently
from .record import PART_OF

# What the platform puts into every namespace.
_FURNITURE = {
    "Endpoints": r".+",  # they have no owner, and their Service is judged itself
    "ServiceAccount": r"default|builder|deployer|pipeline",
    "ConfigMap": r"kube-root-ca\.crt|openshift-service-ca\.crt|config-(trusted|service)-cabundle",
    "RoleBinding": r"system:(image-pullers|image-builders|deployers)|pipelines-scc-rolebinding|"
    r"openshift-pipelines-edit",
}
_GENERATED_SECRET = ("kubernetes.io/service-account.name", "openshift.io/internal-registry-auth-token.service-account")
_FEW_NAMESPACES = 3  # beyond this, one list over the whole cluster is cheaper than one for each


def _is_foreign(item: Object, applyset: str) -> bool:
    return not (
        labels_of(item).get(PART_OF) == applyset
        or item["metadata"].get("ownerReferences")
        or item["metadata"].get("deletionTimestamp")
        or "olm.copiedFrom" in labels_of(item)
        or any(key in annotations_of(item) for key in _GENERATED_SECRET)
        or re.fullmatch(_FURNITURE.get(item["kind"], ""), item["metadata"]["name"])
    )


def foreign_content(cluster: Cluster, names: Collection[str], applyset: str) -> dict[str, list[str]]:
    """For each of these namespaces that must stay: what in it is not ours, or cannot be seen."""
    found: dict[str, list[str]] = {}

    def kinds_of(api_version: str) -> list[Kind]:
        try:
            resources = cluster.resources(api_version, patient=False)
        except ApiError:  # an extension server that is down; the namespace could not finish deleting either
            for name in names:
                found.setdefault(name, []).append(f"the API {api_version} does not answer")
            return []
        stored = [
            resource for resource in resources if resource.namespaced and {"list", "delete"} <= set(resource.verbs)
        ]
        return [resource.kind for resource in stored if resource.kind.name != "Event"]

    def look(where: tuple[Kind, str]) -> None:
        try:
            items = cluster.items(*where, metadata_only=True)
        except ApiError:
            for name in [where[1]] if where[1] else names:
                found.setdefault(name, []).append(f"{where[0]} cannot be listed")
            return
        for item in items:
            ref = Ref.of(item)
            if ref.namespace in names and _is_foreign(item, applyset):
                found.setdefault(ref.namespace, []).append(f"{ref.kind.name} {ref.name}")

    if names:
        versions = [version for served in cluster.api_versions().values() for version in served]
        kinds = {kind for some in concurrently(kinds_of, versions) for kind in some}
        scopes = names if len(names) <= _FEW_NAMESPACES else [""]
        concurrently(look, [(kind, scope) for kind in kinds for scope in scopes])
    return {name: sorted(content) for name, content in found.items()}


def why_it_stays(name: str, content: Sequence[str]) -> str:
    more = f" and {len(content) - 5} more" if len(content) > 5 else ""
    return (
        f"The namespace {name} stays, because it may hold what is not ours: {', '.join(content[:5])}{more}. "
        "Delete it yourself when nothing needs it."
    )
