"""ROSA and OpenShift Dedicated, where Red Hat owns the platform and its webhooks guard it."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress

from .._core.objects import CONFIG_MAP, Kind, Ref
from .client import ApiError, Cluster, concurrently
from .reader import Reader

_SIGNS = (
    Ref(CONFIG_MAP, "openshift-monitoring", "managed-namespaces"),
    Ref(
        Kind("admissionregistration.k8s.io", "ValidatingWebhookConfiguration"), "", "sre-clusterrolebindings-validation"
    ),
)


def is_managed(reader: Reader) -> bool:
    def has(ref: Ref) -> bool:
        with suppress(ApiError):  # an account with few rights may see only one of them
            return bool(reader.cluster.get(ref))
        return False

    return reader.once("managed", lambda: any(map(has, _SIGNS)))


def undeletable(reader: Reader, refs: Collection[Ref]) -> list[Ref]:
    """Those that only Red Hat may delete."""
    if not refs or not is_managed(reader):
        return []
    refused = concurrently(lambda ref: _refuses_deletion(reader.cluster, ref), refs)
    return sorted(ref for ref, is_refused in zip(refs, refused) if is_refused)


def _refuses_deletion(cluster: Cluster, ref: Ref) -> bool:
    try:
        path = cluster.require(ref.kind).path(ref.namespace, ref.name)
        cluster.request("DELETE", path, f"try the deletion of {ref}", body={"dryRun": ["All"]})
    except ApiError as error:
        return error.status in (400, 403, 422)
    return False
